scalable: [PrometheusAgent.monitoring.coreos.com]
objects:
- apiVersion: monitoring.coreos.com/v1alpha1
  kind: PrometheusAgent
  metadata: {name: watch}
  spec: {replicas: 2, shards: 1}
runs:
- {name: watch, replicas: 2, labels: {app.kubernetes.io/name: prometheus-agent, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "0"}}
cases:
- {name: settled, quiet: true, progress: {count: 1, done: true}}
- {name: not reached yet, progress: {count: 3}}
- name: its child leads to it
  target: StatefulSet/watch
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale prometheusagent.monitoring/watch --component replicas --replicas=3']
- name: the count is of shards
  request: {count: 3}
  raises: ["OPERATOR_RULE:warning"]
  says: ['spec.shards, and spec.replicas is 2', 'shard']
  writes: [save workload_prometheusagent.monitoring.coreos.com_watch, scale prometheusagent.monitoring/watch 1 -> 3]
- name: the shards by their name
  component: shards
  set: {spec: {shards: 2}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus-agent, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
  request: {count: 3}
  quiet: true
  progress: {count: 2, done: true}
- name: the replicas of each shard
  component: replicas
  set: {spec: {shards: 2}}
  runs: [{name: watch-shard-1, replicas: 2, labels: {app.kubernetes.io/name: prometheus-agent, operator.prometheus.io/name: watch, operator.prometheus.io/shard: "1"}}]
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
