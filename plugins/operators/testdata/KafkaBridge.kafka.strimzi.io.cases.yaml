scalable: [KafkaBridge.kafka.strimzi.io]
objects:
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaBridge
  metadata: {name: http}
  spec: {replicas: 2}
runs:
- {kind: Deployment, name: http-bridge, replicas: 2}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its child leads to it
  target: Deployment/http-bridge
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale kafkabridge.kafka/http --replicas=4']
- name: paused
  set: {metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
