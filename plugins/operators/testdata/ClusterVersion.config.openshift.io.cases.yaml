objects:
- apiVersion: config.openshift.io/v1
  kind: ClusterVersion
  metadata: {name: version}
  spec: {}
runs:
- {kind: Deployment, name: dns-operator, replicas: 1}
cases:
- name: an operator of the release
  target: Deployment/dns-operator
  request: {count: 0}
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: ['spec.overrides']
- name: an unmanaged one
  target: Deployment/dns-operator
  set: {spec: {overrides: [{kind: Deployment, group: apps, namespace: shop, name: dns-operator, unmanaged: true}]}}
  request: {count: 0}
  quiet: true
  verdict: HOLDS
