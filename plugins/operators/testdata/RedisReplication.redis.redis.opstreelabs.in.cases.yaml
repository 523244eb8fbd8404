objects:
- apiVersion: redis.redis.opstreelabs.in/v1beta2
  kind: RedisReplication
  metadata: {name: kv}
  spec: {clusterSize: 3}
runs:
- {name: kv, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/kv
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale redisreplication.redis/kv --replicas=5']
- name: paused
  set: {metadata: {annotations: {redisreplication.opstreelabs.in/skip-reconcile: "true"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
