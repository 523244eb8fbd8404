scalable: [MariaDB.k8s.mariadb.com]
objects:
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: MariaDB
  metadata: {name: db}
  spec: {replicas: 3, galera: {enabled: true}}
runs:
- {name: db, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/db
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale mariadb.k8s/db --replicas=5']
- {name: an even Galera, request: {count: 4}, raises: ["OPERATOR_RULE:error"]}
- {name: an even Galera that is allowed, set: {spec: {replicasAllowEvenNumber: true}}, request: {count: 4}, quiet: true}
- {name: one replica of Galera, request: {count: 1}, raises: ["OPERATOR_RULE:error"]}
- {name: several with no replication, set: {spec: {replicas: 1, galera: null}}, request: {count: 2}, raises: ["OPERATOR_RULE:error"]}
- name: the primary would go
  set: {spec: {galera: null, replication: {enabled: true, primary: {podIndex: 2}}}}
  request: {count: 2}
  raises: ["OPERATOR_RULE:error"]
- name: the primary stays
  set: {spec: {galera: null, replication: {enabled: true, primary: {podIndex: 1}}}}
  request: {count: 2}
  quiet: true
- {name: paused, set: {spec: {suspend: true}}, request: {count: 5}, raises: ["OPERATOR_RULE:error"], progress: {count: 5, deadEnd: true}}
