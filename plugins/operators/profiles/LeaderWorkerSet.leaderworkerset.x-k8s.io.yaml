apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: LeaderWorkerSet.leaderworkerset.x-k8s.io
title: LeaderWorkerSet
upstream:
  repository: github.com/kubernetes-sigs/lws
  version: v0.10.0
  commit: 060ab4da17eea1f0865fcbd3236bb1075e2cea32
  crd: config/crd/bases/leaderworkerset.x-k8s.io_leaderworkersets.yaml
variables:
  size: spec.?leaderWorkerTemplate.size.orValue(1)
  worker: spec.?leaderWorkerTemplate.workerTemplate.orValue({})
counts:
- path: spec.replicas
  scale: true
  default: 1
  maximum: 1000000
  unit: group
  podsPerReplica: variables.size
  # The selector of the scale subresource has only the leaders.
  podLabels: {leaderworkerset.sigs.k8s.io/name: '{{ name }}'}
  ready: status.?readyReplicas.orValue(0)
  current: status.?replicas.orValue(0)
  replica:
    pods:
    - template: spec.?leaderWorkerTemplate.leaderTemplate.orValue(variables.worker)
    - {template: variables.worker, count: variables.size - 1}
workloads:
- resource: StatefulSet.apps
  remedy: {text: to scale its groups, kubectl: [styrmin, scale, 'leaderworkerset.leaderworkerset/{{ name }}', '--replicas={{ count }}']}
