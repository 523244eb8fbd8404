scalable: [Grafana.grafana.integreatly.org]
objects:
- apiVersion: grafana.integreatly.org/v1beta1
  kind: Grafana
  metadata: {name: dash}
  spec: {}
runs:
- {kind: Deployment, name: dash-deployment, replicas: 1}
cases:
- {name: settled, quiet: true, progress: {count: 1, done: true}}
- {name: not reached yet, progress: {count: 3}}
- name: its child leads to it
  target: Deployment/dash-deployment
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale grafana.grafana/dash --replicas=3']
- {name: paused, set: {spec: {suspend: true}}, request: {count: 2}, raises: ["OPERATOR_RULE:error"], progress: {count: 2, deadEnd: true}}
