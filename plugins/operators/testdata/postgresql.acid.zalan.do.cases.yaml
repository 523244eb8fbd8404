objects:
- apiVersion: acid.zalan.do/v1
  kind: postgresql
  metadata: {name: db}
  spec: {numberOfInstances: 2, connectionPooler: {numberOfInstances: 2}}
runs:
- {name: db, replicas: 2, unowned: true}
- {kind: Deployment, name: db-pooler, replicas: 2, unowned: true}
- {name: other, replicas: 2, unowned: true}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its child leads to it
  target: StatefulSet/db
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale postgresql.acid/db --replicas=4']
- {name: a StatefulSet of another name, target: StatefulSet/other, request: {count: 3}, quiet: true}
- {name: the operator's own bounds, set: {spec: {numberOfInstances: 1}}, progress: {count: 1, says: "min_instances"}}
- {name: the pooler, component: pooler, request: {count: 3}, quiet: true, progress: {count: 2, done: true}}
- {name: no pooler pods, component: pooler, request: {count: 0}, raises: [INVALID_REPLICA_COUNT]}
