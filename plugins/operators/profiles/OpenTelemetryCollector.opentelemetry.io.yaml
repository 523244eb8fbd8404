apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: OpenTelemetryCollector.opentelemetry.io
title: OpenTelemetry's operator
upstream:
  repository: github.com/open-telemetry/opentelemetry-operator
  version: v0.158.0
  commit: be8944414a876f17fcdeb5a59b86b8866fb5c88e
  crd: config/crd/bases/opentelemetry.io_opentelemetrycollectors.yaml
paused:
- when: spec.?managementState.orValue('') == 'unmanaged'
  message: spec.managementState is unmanaged
  remedy: {text: set it to managed}
counts:
- path: spec.replicas
  scale: true
  default: 1
  selector: "{{ status.?scale.selector.orValue('') }}"
  rules:
  - when: count != previous && spec.?mode.orValue('deployment') in ['daemonset', 'sidecar']
    effect: Ignores
    message: in the mode {{ spec.mode }}, the count does not decide how many collectors run
    remedy: {text: use the mode deployment or statefulset}
  - when: count < spec.?autoscaler.minReplicas.orValue(0)
    effect: Clamps
    message: the operator runs its autoscaler.minReplicas of {{ spec.autoscaler.minReplicas }} in place of {{ count }}
    remedy: {text: lower spec.autoscaler.minReplicas first}
  - when: count > spec.?autoscaler.maxReplicas.orValue(count)
    effect: Refuses
    message: the webhook rejects a count above its autoscaler.maxReplicas of {{ spec.autoscaler.maxReplicas }}
    remedy: {text: raise spec.autoscaler.maxReplicas first}
workloads:
- resource: Deployment.apps
  when: &collector child.metadata.name.endsWith('-collector')
  remedy: &owner {text: to scale its owner, kubectl: [styrmin, scale, 'opentelemetrycollector.opentelemetry/{{ name }}', '--replicas={{ count }}']}
- {resource: StatefulSet.apps, when: *collector, remedy: *owner}
autoscalerBounds:
  text: to set the bounds in spec.autoscaler
  kubectl: [edit, 'opentelemetrycollector.opentelemetry/{{ name }}']
