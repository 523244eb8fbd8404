apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: KafkaConnector.kafka.strimzi.io
title: Strimzi
upstream:
  repository: github.com/strimzi/strimzi-kafka-operator
  version: 1.2.0
  commit: 8541da1e336bdcda9647aeacfbc2048e57580a52
  crd: packaging/install/cluster-operator/047-Crd-kafkaconnector.yaml
paused:
- when: annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true'
  message: the annotation strimzi.io/pause-reconciliation is true
  remedy: {text: to end that, kubectl: [annotate, 'kafkaconnector.kafka/{{ name }}', strimzi.io/pause-reconciliation-]}
toStop: set spec.state to stopped
counts:
- path: spec.tasksMax
  scale: true
  minimum: 1
  unit: task
  ready: status.?tasksMax.orValue(0)
  waitFor:
  - until: conditions.?Ready.status.orValue('') == 'True'
    status: the connector is not ready
