objects:
- apiVersion: psmdb.percona.com/v1
  kind: PerconaServerMongoDB
  metadata: {name: db}
  spec:
    replsets: [{name: rs0, size: 5}]
    sharding: {enabled: true, mongos: {size: 2}, configsvrReplSet: {size: 3}}
runs:
- {name: db-rs0, replicas: 5}
- {name: db-mongos, replicas: 2}
- {name: db-cfg, replicas: 3}
cases:
- {name: settled, component: rs0, quiet: true, progress: {count: 5, done: true}}
- {name: not reached yet, component: rs0, progress: {count: 7}}
- name: its child leads to it
  target: StatefulSet/db-rs0
  request: {count: 7}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['--component rs0 --replicas=7']
- {name: an even set, component: rs0, request: {count: 4}, raises: ["OPERATOR_RULE:error"]}
- name: an even set with an arbiter
  component: rs0
  set: {spec: {replsets: [{name: rs0, size: 6, arbiter: {enabled: true}}]}}
  request: {count: 4}
  quiet: true
- name: an odd set with an arbiter
  component: rs0
  set: {spec: {replsets: [{name: rs0, size: 6, arbiter: {enabled: true}}]}}
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
- name: the volumes go
  component: rs0
  set: {metadata: {finalizers: [percona.com/delete-psmdb-pvc]}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:info"]
- {name: more routers, component: mongos, request: {count: 4}, quiet: true, progress: {count: 2, done: true}}
- {name: two config servers, component: cfg, request: {count: 2}, raises: ["OPERATOR_RULE:error"]}
- name: paused
  component: rs0
  set: {spec: {pause: true}}
  request: {count: 7}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 7, deadEnd: true}
