apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RedisReplication.redis.redis.opstreelabs.in
title: redis-operator
upstream:
  repository: github.com/OT-CONTAINER-KIT/redis-operator
  version: v0.26.0
  commit: 5dd04e17419a9a32bd0d220fc9dae5dffbf4f39a
  crd: config/crd/bases/redis.redis.opstreelabs.in_redisreplications.yaml
holdsData: true
paused:
- when: annotations[?'redisreplication.opstreelabs.in/skip-reconcile'].orValue('') == 'true'
  message: the annotation redisreplication.opstreelabs.in/skip-reconcile is true
  remedy: {text: to end that, kubectl: [annotate, 'redisreplication.redis/{{ name }}', redisreplication.opstreelabs.in/skip-reconcile-]}
counts:
- path: spec.clusterSize
  children: {resource: StatefulSet.apps, name: '{{ name }}'}
