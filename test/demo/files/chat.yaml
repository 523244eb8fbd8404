# A model too large for one machine: each instance of "decode" spans four nodes.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata: {name: chat}
spec:
  components:
  - {name: frontend, type: frontend, replicas: 1}
  - name: decode
    type: worker
    replicas: 2
    scalingAdapter: {}
    multinode: {nodeCount: 4}
