objects:
- apiVersion: postgres-operator.crunchydata.com/v1
  kind: PostgresCluster
  metadata: {name: db}
  spec:
    instances: [{name: main, replicas: 2, dataVolumeClaimSpec: {resources: {requests: {storage: 10Gi}}}}]
    proxy: {pgBouncer: {}}
runs:
- {name: db-main-a, replicas: 1, labels: {postgres-operator.crunchydata.com/cluster: db, postgres-operator.crunchydata.com/instance-set: main}}
- {name: db-main-b, replicas: 1, labels: {postgres-operator.crunchydata.com/cluster: db, postgres-operator.crunchydata.com/instance-set: main}}
- {kind: Deployment, name: db-pgbouncer, replicas: 1}
cases:
- {name: settled, component: main, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, component: main, progress: {count: 4}}
- name: an instance leads to its set
  target: StatefulSet/db-main-a
  request: {count: 2}
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: ['--component main --by=1']
- {name: a shrink, component: main, request: {count: 1}, raises: ["OPERATOR_RULE:info"]}
- {name: no instances, component: main, request: {count: 0}, raises: [INVALID_REPLICA_COUNT], says: ['set spec.shutdown']}
- name: a set with no name
  component: "00"
  set: {spec: {instances: [{replicas: 1}]}}
  request: {count: 2}
  says: ['spec.instances[name].replicas']
- {name: the proxy's default, component: pgbouncer, progress: {count: 1, done: true}}
- name: volumes above the quota
  component: main
  mode: [offline]
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {requests.storage: 15Gi}}}]
  raises: [QUOTA_EXCEEDED]
- name: paused
  component: main
  set: {spec: {paused: true}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: shut down
  component: main
  set: {spec: {shutdown: true}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
