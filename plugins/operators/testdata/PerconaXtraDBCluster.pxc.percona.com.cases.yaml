scalable: [PerconaXtraDBCluster.pxc.percona.com]
objects:
- apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBCluster
  metadata: {name: db}
  spec: {pxc: {size: 3}, haproxy: {enabled: true, size: 2}, proxysql: {size: 2}}
runs:
- {name: db-pxc, replicas: 3}
- {name: db-haproxy, replicas: 2}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/db-pxc
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale perconaxtradbcluster.pxc/db --replicas=5']
- {name: five, request: {count: 5}, quiet: true}
- {name: four, request: {count: 4}, raises: ["OPERATOR_RULE:error"], verdict: HOLDS, says: ['stays written']}
- name: four, with the unsafe flag
  set: {spec: {unsafeFlags: {pxcSize: true}}}
  request: {count: 4}
  quiet: true
- {name: a halted cluster, set: {spec: {pxc: {size: 1}}}, raises: ["OPERATOR_RULE:error"], progress: {count: 1, deadEnd: true}}
- {name: growing a halted cluster is no worse, set: {spec: {pxc: {size: 1}}}, request: {count: 2}, raises: ["OPERATOR_RULE:warning"]}
- {name: one proxy, component: haproxy, request: {count: 1}, raises: ["OPERATOR_RULE:error"]}
- {name: three proxies, component: haproxy, request: {count: 3}, quiet: true}
- {name: a proxy that is off, component: proxysql, outcome: FAILED, says: ['it has pxc, haproxy']}
- {name: paused, set: {spec: {pause: true}}, request: {count: 5}, raises: ["OPERATOR_RULE:error"], progress: {count: 5, deadEnd: true}}
