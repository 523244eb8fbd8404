apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: MariaDB.k8s.mariadb.com
title: mariadb-operator
upstream:
  repository: github.com/mariadb-operator/mariadb-operator
  version: 26.6.0
  commit: 8970edf8368c74178e521f3dc2e9df4131888c77
  crd: config/crd/bases/k8s.mariadb.com_mariadbs.yaml
holdsData: true
variables:
  galera: spec.?galera.enabled.orValue(false)
  replicated: variables.galera || spec.?replication.enabled.orValue(false)
  primary: "variables.galera ? spec.?galera.primary.podIndex.orValue(0) : spec.?replication.primary.podIndex.orValue(0)"
paused:
- when: spec.?suspend.orValue(false)
  message: spec.suspend is set
  remedy: {text: to end that, kubectl: [patch, 'mariadb.k8s/{{ name }}', --type=merge, -p, '{"spec":{"suspend":false}}']}
counts:
- path: spec.replicas
  scale: true
  default: 1
  children: {resource: StatefulSet.apps}
  rules:
  - when: count > 1 && !variables.replicated
    effect: Refuses
    message: without spec.replication or spec.galera, {{ count }} replicas would be as many separate databases, and the webhook rejects them
    remedy: {text: turn replication or Galera on first}
  - when: count < 2 && variables.replicated
    effect: Refuses
    message: with replication or Galera, the webhook rejects fewer than 2 replicas
    remedy: {text: for the fewest that it takes, replicas: 'variables.galera ? 3 : 2'}
  - when: count >= 2 && count % 2 == 0 && variables.galera && !spec.?replicasAllowEvenNumber.orValue(false)
    effect: Refuses
    message: Galera needs an odd number of replicas; spec.replicasAllowEvenNumber lifts that
    remedy: {text: for an odd number, replicas: count + 1}
  - when: count >= 2 && variables.replicated && variables.primary >= count
    effect: Refuses
    message: the primary is pod {{ name }}-{{ variables.primary }}, which a count of {{ count }} would remove
    remedy: {text: 'switch over first, by setting primary.podIndex to 0'}
