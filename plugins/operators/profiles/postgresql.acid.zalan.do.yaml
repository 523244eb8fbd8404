apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: postgresql.acid.zalan.do
title: Zalando's operator
upstream:
  repository: github.com/zalando/postgres-operator
  version: v2.0.1
  commit: a7aaad0a0b9517bb46077f2925eb80ae8ebe1a0c
  crd: manifests/postgresql.crd.yaml
holdsData: true
counts:
- path: spec.numberOfInstances
  children:
    resource: StatefulSet.apps
    name: '{{ name }}'
    unowned: true
    outcomes: &resync
    - verdict: REVERTS
      severity: error
      message: the operator sets the count of postgresql/{{ name }} again at its next sync, by default within 30 minutes
  waitFor:
  - until: running == count
    status: the operator runs {{ running }}, and its min_instances or max_instances may bound the count
- path: spec.connectionPooler.numberOfInstances
  component: pooler
  when: spec.?enableConnectionPooler.orValue(has(spec.connectionPooler))
  minimum: 1
  children: {resource: Deployment.apps, name: '{{ name }}-pooler', unowned: true, outcomes: *resync}
