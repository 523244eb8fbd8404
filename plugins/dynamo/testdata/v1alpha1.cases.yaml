scalable: [DynamoGraphDeploymentScalingAdapter.nvidia.com]
objects:
- apiVersion: nvidia.com/v1alpha1
  kind: DynamoGraphDeployment
  metadata: {name: chat}
  spec:
    services:
      Worker:
        componentType: worker
        replicas: 2
        scalingAdapter: {enabled: true}
        multinode: {nodeCount: 2}
        resources: {limits: {gpu: "4"}}
        extraPodSpec: {nodeSelector: {pool: gpu}, mainContainer: {image: engine}}
  status:
    services:
      Worker: {componentKind: LeaderWorkerSet, componentName: chat-worker, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
- apiVersion: nvidia.com/v1alpha1
  kind: DynamoGraphDeploymentScalingAdapter
  metadata: {name: any-name}
  spec: {replicas: 2, dgdRef: {name: chat, serviceName: Worker}}
- apiVersion: v1
  kind: Node
  metadata: {name: gpus, labels: {pool: gpu}}
  status: {allocatable: {cpu: "64", memory: 256Gi, pods: "110", nvidia.com/gpu: "12"}, conditions: [{type: Ready, status: "True"}]}
cases:
- name: a service with an adapter and no observed generation
  target: DynamoGraphDeployment/chat
  quiet: true
  says: [any-name owns the count, 8 GPUs for each instance, LeaderWorkerSet chat-worker]
  progress: {count: 2, done: true}
- name: an empty scalingAdapter is no opt-in
  target: DynamoGraphDeployment/chat
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {services: {Worker: {scalingAdapter: {enabled: null}}}}}]
  says: [has no scaling adapter]
- {name: one more instance fits, target: DynamoGraphDeployment/chat, request: {count: 3}, quiet: true}
- {name: two more do not, target: DynamoGraphDeployment/chat, request: {count: 4}, raises: [INSUFFICIENT_CAPACITY]}
- {name: adapters that cannot be read, target: DynamoGraphDeployment/chat, denied: [DynamoGraphDeploymentScalingAdapter], raises: [NOT_CHECKED], verdict: UNKNOWN}
