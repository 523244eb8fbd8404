apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: MaxScale.k8s.mariadb.com
title: mariadb-operator
upstream:
  repository: github.com/mariadb-operator/mariadb-operator
  version: 26.6.0
  commit: 8970edf8368c74178e521f3dc2e9df4131888c77
  crd: config/crd/bases/k8s.mariadb.com_maxscales.yaml
paused:
- when: spec.?suspend.orValue(false)
  message: spec.suspend is set
  remedy: {text: to end that, kubectl: [patch, 'maxscale.k8s/{{ name }}', --type=merge, -p, '{"spec":{"suspend":false}}']}
counts:
- path: spec.replicas
  scale: true
  default: 1
  children: {resource: StatefulSet.apps}
