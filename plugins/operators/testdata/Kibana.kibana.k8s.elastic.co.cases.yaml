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
