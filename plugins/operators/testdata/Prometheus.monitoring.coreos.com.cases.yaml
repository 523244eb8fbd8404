scalable: [Prometheus.monitoring.coreos.com]
objects:
- apiVersion: monitoring.coreos.com/v1
  kind: Prometheus
  metadata: {name: watch}
  spec: {replicas: 2, shards: 1}
runs:
- {name: watch, replicas: 2, labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "0"}}
cases:
- {name: settled, quiet: true, progress: {count: 1, done: true}}
- {name: not reached yet, progress: {count: 3}}
- name: its child leads to it
  target: StatefulSet/watch
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale prometheus.monitoring/watch --component replicas --replicas=3']
- name: the count is of shards
  request: {count: 3}
  raises: ["OPERATOR_RULE:warning"]
  says: ['spec.shards, and spec.replicas is 2', 'shard']
  writes: [save workload_prometheus.monitoring.coreos.com_watch, scale prometheus.monitoring/watch 1 -> 3]
- name: the shards by their name
  component: shards
  set: {spec: {shards: 2}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
  request: {count: 3}
  quiet: true
  progress: {count: 2, done: true}
- name: the replicas of each shard
  component: replicas
  set: {spec: {shards: 2}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
  request: {count: 3}
  quiet: true
  progress: {count: 2, done: true}
  says: ['spec.replicas']
- {name: no shards, request: {count: 0}, raises: ["OPERATOR_RULE:error"], says: ['--component=replicas --stop']}
- name: paused
  component: replicas
  set: {spec: {paused: true}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: the child of a paused one is not refused
  target: StatefulSet/watch
  set: {spec: {paused: true}}
  request: {count: 0}
  raises: ["OWNED_BY_CONTROLLER:warning"]
  verdict: HOLDS
- name: a shard goes
  set: {spec: {shards: 2}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
  request: {count: 1}
  raises: ["OPERATOR_RULE:warning"]
- name: a retained shard does not count
  set: {spec: {shardRetentionPolicy: {whenScaled: Retain}}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
  progress: {count: 1, done: true}
