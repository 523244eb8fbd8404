objects:
- apiVersion: monitoring.coreos.com/v1
  kind: ThanosRuler
  metadata: {name: main}
  spec: {replicas: 3}
runs:
- {name: thanos-ruler-main, replicas: 3, labels: {app.kubernetes.io/name: thanos-ruler, thanos-ruler: main}}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/thanos-ruler-main
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale thanosruler.monitoring/main --replicas=5']
- {name: paused, set: {spec: {paused: true}}, request: {count: 5}, raises: ["OPERATOR_RULE:error"], progress: {count: 5, deadEnd: true}}
