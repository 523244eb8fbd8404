objects:
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata: {name: train}
  spec:
    workerGroupSpecs: [{groupName: gpu, replicas: 2, minReplicas: 1, maxReplicas: 4, numOfHosts: 2}]
runs:
- {kind: Pod, name: train-gpu, replicas: 4, labels: {ray.io/cluster: train, ray.io/group: gpu}}
cases:
- {name: settled, component: gpu, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, component: gpu, progress: {count: 4}}
- {name: inside the bounds, request: {count: 4}, quiet: true}
- {name: above the maximum, request: {count: 5}, raises: ["OPERATOR_RULE:error"], says: ['runs 4 in place of 5']}
- name: a count that is left to the minimum
  set: {spec: {workerGroupSpecs: [{groupName: gpu, replicas: 0, minReplicas: 1, maxReplicas: 4, numOfHosts: 2}]}}
  quiet: true
  raises: ["OPERATOR_RULE:info"]
- name: under the autoscaler
  set: {spec: {enableInTreeAutoscaling: true}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:warning"]
  verdict: AUTOSCALED
  source: AUTOSCALER
- {name: a shrink under the autoscaler, set: {spec: {enableInTreeAutoscaling: true}}, request: {count: 1}, raises: ["OPERATOR_RULE:error"]}
- {name: suspended, set: {spec: {suspend: true}}, request: {count: 3}, raises: ["OPERATOR_RULE:error"], progress: {count: 3, deadEnd: true}}
- name: a suspended group
  set: {spec: {workerGroupSpecs: [{groupName: gpu, replicas: 2, minReplicas: 1, maxReplicas: 4, numOfHosts: 2, suspend: true}]}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
