scalable: [MaxScale.k8s.mariadb.com]
objects:
- apiVersion: k8s.mariadb.com/v1alpha1
  kind: MaxScale
  metadata: {name: proxy}
  spec: {replicas: 2}
runs:
- {name: proxy, replicas: 2}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its child leads to it
  target: StatefulSet/proxy
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale maxscale.k8s/proxy --replicas=4']
- {name: paused, set: {spec: {suspend: true}}, request: {count: 5}, raises: ["OPERATOR_RULE:error"], progress: {count: 5, deadEnd: true}}
