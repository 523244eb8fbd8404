scalable: [KafkaConnect.kafka.strimzi.io]
objects:
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaConnect
  metadata: {name: link}
  spec: {replicas: 3}
  status: {labelSelector: workload=link}
runs:
- {kind: Pod, name: link, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: paused
  set: {metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
