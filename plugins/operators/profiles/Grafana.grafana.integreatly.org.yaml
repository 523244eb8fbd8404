apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Grafana.grafana.integreatly.org
title: grafana-operator
upstream:
  repository: github.com/grafana/grafana-operator
  version: v5.24.0
  commit: 60d3ebd2b21a7736970cac8964aa71f7a4ac2ecc
  crd: config/crd/bases/grafana.integreatly.org_grafanas.yaml
paused:
- when: spec.?suspend.orValue(false)
  message: spec.suspend is set
  remedy: {text: to end that, kubectl: [patch, 'grafana.grafana/{{ name }}', --type=merge, -p, '{"spec":{"suspend":false}}']}
counts:
- path: spec.deployment.spec.replicas
  scale: true
  when: '!has(spec.external)'
  default: 1
  children: {resource: Deployment.apps}
