objects:
- apiVersion: redis.redis.opstreelabs.in/v1beta2
  kind: RedisSentinel
  metadata: {name: kv}
  spec: {}
runs:
- {name: kv-sentinel, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/kv-sentinel
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale redissentinel.redis/kv --replicas=5']
- {name: an even number, request: {count: 4}, raises: ["OPERATOR_RULE:warning"]}
- name: paused
  set: {metadata: {annotations: {redissentinel.opstreelabs.in/skip-reconcile: "true"}}}
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 5, deadEnd: true}
