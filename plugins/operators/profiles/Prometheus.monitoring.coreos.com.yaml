apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Prometheus.monitoring.coreos.com
title: prometheus-operator
upstream:
  repository: github.com/prometheus-operator/prometheus-operator
  version: v0.93.0
  commit: 6adcebc5076c34f4f55f8f5f7b1e528929373ac7
  crd: example/prometheus-operator-crd/monitoring.coreos.com_prometheuses.yaml
holdsData: true
variables:
  shards: "spec.?shards.orValue(1) > 1 ? spec.shards : 1"
  replicas: spec.?replicas.orValue(1)
paused:
- when: spec.?paused.orValue(false)
  message: spec.paused is set
  remedy: {text: to end that, kubectl: [patch, 'prometheus.monitoring/{{ name }}', --type=merge, -p, '{"spec":{"paused":false}}']}
counts:
- path: spec.shards
  scale: true
  component: shards
  default: 1
  unit: shard
  podsPerReplica: variables.replicas
  totalPods: count * variables.replicas
  podLabels: &pods {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: '{{ name }}'}
  children:
    resource: StatefulSet.apps
    split: true
    # A shard that shardRetentionPolicy keeps is no longer scaled.
    when: &active int(child.metadata.?labels[?'operator.prometheus.io/shard'].orValue('0')) < variables.shards
  rules:
  - when: count == 0
    effect: Clamps
    message: this count is spec.shards, and the operator runs 1 shard in place of 0
    remedy: {text: to run no pods, kubectl: [styrmin, scale, 'prometheus.monitoring/{{ name }}', --component=replicas, --stop]}
  - when: previous == 1 && count > 1
    effect: Warns
    message: >-
      this count is spec.shards, and spec.replicas is {{ variables.replicas }}: each of {{ count }} shards scrapes only its part of the targets
    remedy:
      text: for more copies that each scrape all
      kubectl: [styrmin, scale, 'prometheus.monitoring/{{ name }}', --component=replicas, '--replicas={{ count }}']
  - when: count > 0 && count < previous && spec.?shardRetentionPolicy.whenScaled.orValue('Delete') != 'Retain'
    effect: Warns
    message: the samples of the shards that go can no longer be queried
    remedy: {text: set spec.shardRetentionPolicy.whenScaled to Retain first}
- path: spec.replicas
  component: replicas
  default: 1
  podsPerReplica: variables.shards
  podLabels: *pods
  children: {resource: StatefulSet.apps, when: *active}
