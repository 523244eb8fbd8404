scalable: [Kibana.kibana.k8s.elastic.co]
objects:
- apiVersion: kibana.k8s.elastic.co/v1
  kind: Kibana
  metadata: {name: ui}
  spec: {count: 1}
runs:
- {kind: Deployment, name: ui-own, replicas: 1}
cases:
- {name: settled, quiet: true, progress: {count: 1, done: true}}
- {name: not reached yet, progress: {count: 3}}
- name: its child keeps a count for a while
  target: Deployment/ui-own
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:warning"]
  verdict: UNTIL_NEXT_DEPLOY
- name: unmanaged
  set: {metadata: {annotations: {eck.k8s.elastic.co/managed: "false"}}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: paused
  set: {metadata: {annotations: {eck.k8s.elastic.co/pause-orchestration: "true"}}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: the pod of another Deployment with the same labels is no surplus
  with:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: debug}, spec: {replicas: 1, selector: {matchLabels: {debug: "yes"}}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: debug-5f7-x
      labels: {workload: ui-own, debug: "yes", pod-template-hash: 5f7}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: debug-5f7, uid: uid-replicaset-debug-5f7, controller: true}]
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  progress: {count: 1, done: true}
