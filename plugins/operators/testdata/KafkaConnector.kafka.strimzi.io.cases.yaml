scalable: [KafkaConnector.kafka.strimzi.io]
objects:
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaConnector
  metadata: {name: sink}
  spec: {tasksMax: 2}
  status: {tasksMax: 2, conditions: [{type: Ready, status: "True"}]}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- {name: tasks need no room, request: {count: 4}, quiet: true, misses: [NOT_CHECKED], says: ['task']}
- {name: none, request: {count: 0}, raises: [INVALID_REPLICA_COUNT], says: ['set spec.state to stopped']}
- {name: a failed connector, set: {status: {conditions: []}}, progress: {count: 2, says: "not ready"}}
- name: paused
  set: {metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
