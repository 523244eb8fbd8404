scalable: [KafkaNodePool.kafka.strimzi.io]
objects:
- apiVersion: kafka.strimzi.io/v1
  kind: KafkaNodePool
  metadata: {name: brokers, labels: {strimzi.io/cluster: bus}}
  spec: {replicas: 3, roles: [broker]}
- {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: bus}}
runs:
- {kind: Pod, name: bus-brokers, replicas: 3, labels: {strimzi.io/cluster: bus, strimzi.io/pool-name: brokers}}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- {name: more brokers, request: {count: 4}, quiet: true}
- {name: fewer brokers, request: {count: 2}, raises: ["OPERATOR_RULE:warning"], verdict: UNKNOWN}
- {name: controllers, set: {spec: {roles: [controller]}}, request: {count: 5}, raises: ["OPERATOR_RULE:warning"]}
- name: no check, and the volumes go
  set: {spec: {storage: {volumes: [{deleteClaim: true}]}}}
  with: [{kind: Kafka, metadata: {name: bus, annotations: {strimzi.io/skip-broker-scaledown-check: "true"}}}]
  request: {count: 2}
  raises: ["OPERATOR_RULE:error"]
- name: the shrink is held back
  set: {spec: {replicas: 2}}
  with: [{kind: Kafka, metadata: {name: bus}, status: {conditions: [{reason: ScaleDownPreventionCheck}]}}]
  progress: {count: 2, says: "hold partitions"}
- name: paused
  with: [{kind: Kafka, metadata: {name: bus, annotations: {strimzi.io/pause-reconciliation: "true"}}}]
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
