apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: KafkaNodePool.kafka.strimzi.io
title: Strimzi
upstream:
  repository: github.com/strimzi/strimzi-kafka-operator
  version: 1.2.0
  commit: 8541da1e336bdcda9647aeacfbc2048e57580a52
  crd: packaging/install/cluster-operator/045-Crd-kafkanodepool.yaml
holdsData: true
related:
  kafka:
    resource: Kafka.kafka.strimzi.io
    name: "{{ labels[?'strimzi.io/cluster'].orValue('') }}"
    crd: packaging/install/cluster-operator/040-Crd-kafka.yaml
variables:
  brokersGo: count < previous && 'broker' in spec.?roles.orValue([])
  unchecked: related.kafka.exists(k, k.metadata.?annotations[?'strimzi.io/skip-broker-scaledown-check'].orValue('') == 'true')
  deletesClaims: spec.?storage.deleteClaim.orValue(false) || spec.?storage.volumes.orValue([]).exists(v, v.?deleteClaim.orValue(false))
paused:
- when: related.kafka.exists(k, k.metadata.?annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true')
  message: its Kafka has the annotation strimzi.io/pause-reconciliation
  remedy: {text: to end that, kubectl: [annotate, 'kafka.kafka/{{ related.kafka[0].metadata.name }}', strimzi.io/pause-reconciliation-]}
counts:
- path: spec.replicas
  scale: true
  podLabels: {strimzi.io/cluster: "{{ labels[?'strimzi.io/cluster'].orValue('') }}", strimzi.io/pool-name: '{{ name }}'}
  waitFor:
  - until: >-
      size(pods) <= count || !related.kafka.exists(k, k.?status.conditions.orValue([]).exists(c,
        c.?reason.orValue('') == 'ScaleDownPreventionCheck'))
    status: Strimzi keeps brokers that hold partitions (ScaleDownPreventionCheck)
  rules:
  - when: count != previous && 'controller' in spec.?roles.orValue([])
    effect: Warns
    message: this pool has the role controller, and Strimzi does not support scaling the quorum of controllers
    remedy: {text: scale a pool that has only the role broker}
  - when: variables.brokersGo && !variables.unchecked
    effect: Ignores
    unsure: true
    message: Strimzi keeps the brokers as long as one of those that would go holds a partition
    remedy: {text: 'move the partitions first, with a KafkaRebalance in the mode remove-brokers'}
  - when: variables.brokersGo && variables.unchecked && variables.deletesClaims
    effect: LosesData
    message: the Kafka skips the check for partitions, and deleteClaim deletes the volumes of the brokers that go
    remedy: {text: 'move the partitions first, or remove the annotation strimzi.io/skip-broker-scaledown-check'}
