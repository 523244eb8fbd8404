apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RedisCluster.redis.redis.opstreelabs.in
title: redis-operator
upstream:
  repository: github.com/OT-CONTAINER-KIT/redis-operator
  version: v0.26.0
  commit: 5dd04e17419a9a32bd0d220fc9dae5dffbf4f39a
  crd: config/crd/bases/redis.redis.opstreelabs.in_redisclusters.yaml
holdsData: true
variables:
  # Either of these takes the place of clusterSize for its role.
  byRole: spec.?redisLeader.replicas.hasValue() || spec.?redisFollower.replicas.hasValue()
paused:
- when: annotations[?'rediscluster.opstreelabs.in/skip-reconcile'].orValue('') == 'true'
  message: the annotation rediscluster.opstreelabs.in/skip-reconcile is true
  remedy: {text: to end that, kubectl: [annotate, 'rediscluster.redis/{{ name }}', rediscluster.opstreelabs.in/skip-reconcile-]}
counts:
- path: spec.clusterSize
  when: '!variables.byRole'
  unit: shard
  podsPerReplica: 2
  children:
    resource: StatefulSet.apps
    split: true
    remedy: {text: to scale leaders and followers alike, kubectl: [styrmin, scale, 'rediscluster.redis/{{ name }}', '--replicas={{ count }}']}
  rules:
  # The webhook is off unless it was asked for.
  - when: count < 3
    effect: Refuses
    unsure: true
    message: a Redis cluster needs 3 leaders, and the operator's webhook rejects fewer
    remedy: {text: for the fewest that it takes, replicas: 3}
- path: spec.redisLeader.replicas
  component: leader
  when: variables.byRole
  default: spec.clusterSize
  children: {resource: StatefulSet.apps, name: '{{ name }}-leader'}
- path: spec.redisFollower.replicas
  component: follower
  when: variables.byRole
  default: spec.clusterSize
  children: {resource: StatefulSet.apps, name: '{{ name }}-follower'}
