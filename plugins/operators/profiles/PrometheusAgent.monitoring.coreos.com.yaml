apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: PrometheusAgent.monitoring.coreos.com
title: prometheus-operator
upstream:
  repository: github.com/prometheus-operator/prometheus-operator
  version: v0.93.0
  commit: 6adcebc5076c34f4f55f8f5f7b1e528929373ac7
  crd: example/prometheus-operator-crd/monitoring.coreos.com_prometheusagents.yaml
variables:
  shards: "spec.?shards.orValue(1) > 1 ? spec.shards : 1"
  replicas: spec.?replicas.orValue(1)
paused:
- when: spec.?paused.orValue(false)
  message: spec.paused is set
  remedy: {text: to end that, kubectl: [patch, 'prometheusagent.monitoring/{{ name }}', --type=merge, -p, '{"spec":{"paused":false}}']}
counts:
- path: spec.shards
  scale: true
  component: shards
  when: spec.?mode.orValue('StatefulSet') == 'StatefulSet'
  default: 1
  unit: shard
  podsPerReplica: variables.replicas
  totalPods: count * variables.replicas
  podLabels: &pods {app.kubernetes.io/name: prometheus-agent, operator.prometheus.io/name: '{{ name }}'}
  children:
    resource: StatefulSet.apps
    split: true
  rules:
  - when: count == 0
    effect: Clamps
    message: this count is spec.shards, and the operator runs 1 shard in place of 0
    remedy: {text: to run no pods, kubectl: [styrmin, scale, 'prometheusagent.monitoring/{{ name }}', --component=replicas, --stop]}
  - when: previous == 1 && count > 1
    effect: Warns
    message: >-
      this count is spec.shards, and spec.replicas is {{ variables.replicas }}: each of {{ count }} shards scrapes only its part of the targets
    remedy:
      text: for more copies that each scrape all
      kubectl: [styrmin, scale, 'prometheusagent.monitoring/{{ name }}', --component=replicas, '--replicas={{ count }}']
- path: spec.replicas
  component: replicas
  when: spec.?mode.orValue('StatefulSet') == 'StatefulSet'
  default: 1
  podsPerReplica: variables.shards
  podLabels: *pods
  children: {resource: StatefulSet.apps}
