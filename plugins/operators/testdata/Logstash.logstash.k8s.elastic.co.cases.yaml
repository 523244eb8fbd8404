scalable: [Logstash.logstash.k8s.elastic.co]
objects:
- apiVersion: logstash.k8s.elastic.co/v1alpha1
  kind: Logstash
  metadata: {name: pipe}
  spec: {count: 1}
runs:
- {name: pipe-ls, replicas: 1}
cases:
- {name: settled, quiet: true, progress: {count: 1, done: true}}
- {name: not reached yet, progress: {count: 3}}
- name: its child leads to it
  target: StatefulSet/pipe-ls
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale logstash.logstash/pipe --replicas=3']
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
