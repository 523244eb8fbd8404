apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RabbitmqCluster.rabbitmq.com
title: RabbitMQ's operator
upstream:
  repository: github.com/rabbitmq/cluster-operator
  version: v2.22.3
  commit: 06cda8e8e1a927a652dda20a1b169fe7667f4916
  crd: config/crd/bases/rabbitmq.com_rabbitmqclusters.yaml
holdsData: true
variables:
  beforeZero: int(annotations[?'rabbitmq.com/before-zero-replicas-configured'].orValue('0'))
paused:
- when: labels[?'rabbitmq.com/pauseReconciliation'].orValue('') == 'true'
  message: the label rabbitmq.com/pauseReconciliation is true
  remedy: {text: to end that, kubectl: [label, 'rabbitmqcluster/{{ name }}', rabbitmq.com/pauseReconciliation-]}
counts:
- path: spec.replicas
  default: 1
  children: {resource: StatefulSet.apps, name: '{{ name }}-server'}
  rules:
  - when: count != previous && spec.?override.statefulSet.spec.replicas.orValue(count) != count
    effect: Ignores
    message: spec.override.statefulSet.spec.replicas is {{ spec.override.statefulSet.spec.replicas }}, and takes the place of this count
    remedy: {text: remove that override first}
  - when: count > 0 && count < running
    effect: Ignores
    message: the operator never shrinks a cluster, except to 0, so {{ running }} nodes stay
    remedy: {text: to ask for what runs, replicas: running}
  - when: count > 0 && running == 0 && variables.beforeZero > 0 && count != variables.beforeZero
    effect: Ignores
    message: from 0, the operator goes back only to the {{ variables.beforeZero }} nodes that the cluster had
    remedy: {text: to start it, replicas: variables.beforeZero}
  - when: count > running && running > 0 && count != previous
    effect: Notes
    message: the operator never shrinks a cluster, so it will not go back to {{ running }}
  - when: count > running && running > 0 && count != previous && count % 2 == 0
    effect: Warns
    message: '{{ count }} nodes survive no more failures than {{ count - 1 }}'
    remedy: {text: for an odd number, replicas: count + 1}
