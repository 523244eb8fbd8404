apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RedisSentinel.redis.redis.opstreelabs.in
title: redis-operator
upstream:
  repository: github.com/OT-CONTAINER-KIT/redis-operator
  version: v0.26.0
  commit: 5dd04e17419a9a32bd0d220fc9dae5dffbf4f39a
  crd: config/crd/bases/redis.redis.opstreelabs.in_redissentinels.yaml
paused:
- when: annotations[?'redissentinel.opstreelabs.in/skip-reconcile'].orValue('') == 'true'
  message: the annotation redissentinel.opstreelabs.in/skip-reconcile is true
  remedy: {text: to end that, kubectl: [annotate, 'redissentinel.redis/{{ name }}', redissentinel.opstreelabs.in/skip-reconcile-]}
counts:
- path: spec.clusterSize
  default: 3
  minimum: 1
  children: {resource: StatefulSet.apps}
  rules:
  # The webhook is off unless it was asked for.
  - when: count % 2 == 0
    effect: Refuses
    unsure: true
    message: sentinels elect a leader by majority, and the operator's webhook rejects an even number
    remedy: {text: for an odd number, replicas: count + 1}
