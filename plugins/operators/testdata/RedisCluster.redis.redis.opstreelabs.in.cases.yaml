objects:
- apiVersion: redis.redis.opstreelabs.in/v1beta2
  kind: RedisCluster
  metadata: {name: kv}
  spec: {clusterSize: 3}
runs:
- {name: kv-leader, replicas: 3}
- {name: kv-follower, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/kv-leader
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale rediscluster.redis/kv --replicas=5']
- {name: two shards, request: {count: 2}, raises: ["OPERATOR_RULE:warning"]}
- name: followers of their own
  component: follower
  set: {spec: {redisFollower: {replicas: 3}}}
  request: {count: 6}
  quiet: true
  progress: {count: 3, done: true}
- name: the leaders then follow clusterSize
  component: leader
  set: {spec: {redisFollower: {replicas: 3}}}
  progress: {count: 3, done: true}
- name: paused
  set: {metadata: {annotations: {rediscluster.opstreelabs.in/skip-reconcile: "true"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
