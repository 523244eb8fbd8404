apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: ThanosRuler.monitoring.coreos.com
title: prometheus-operator
upstream:
  repository: github.com/prometheus-operator/prometheus-operator
  version: v0.93.0
  commit: 6adcebc5076c34f4f55f8f5f7b1e528929373ac7
  crd: example/prometheus-operator-crd/monitoring.coreos.com_thanosrulers.yaml
paused:
- when: spec.?paused.orValue(false)
  message: spec.paused is set
  remedy: {text: to end that, kubectl: [patch, 'thanosruler.monitoring/{{ name }}', --type=merge, -p, '{"spec":{"paused":false}}']}
counts:
- path: spec.replicas
  default: 1
  podLabels: {app.kubernetes.io/name: thanos-ruler, thanos-ruler: '{{ name }}'}
  children: {resource: StatefulSet.apps}
