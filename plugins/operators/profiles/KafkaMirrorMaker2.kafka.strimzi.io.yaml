apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: KafkaMirrorMaker2.kafka.strimzi.io
title: Strimzi
upstream:
  repository: github.com/strimzi/strimzi-kafka-operator
  version: 1.2.0
  commit: 8541da1e336bdcda9647aeacfbc2048e57580a52
  crd: packaging/install/cluster-operator/048-Crd-kafkamirrormaker2.yaml
paused:
- when: annotations[?'strimzi.io/pause-reconciliation'].orValue('') == 'true'
  message: the annotation strimzi.io/pause-reconciliation is true
  remedy: {text: to end that, kubectl: [annotate, 'kafkamirrormaker2.kafka/{{ name }}', strimzi.io/pause-reconciliation-]}
counts:
- path: spec.replicas
  scale: true
  default: 3
  selector: "{{ status.?labelSelector.orValue('') }}"
