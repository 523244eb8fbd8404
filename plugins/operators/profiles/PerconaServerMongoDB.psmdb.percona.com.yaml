apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: PerconaServerMongoDB.psmdb.percona.com
title: Percona's operator
upstream:
  repository: github.com/percona/percona-server-mongodb-operator
  version: v1.22.0
  commit: b15af50030bfc5558813b86b160e87fd304a409c
  crd: config/crd/bases/psmdb.percona.com_perconaservermongodbs.yaml
holdsData: true
variables:
  checked: "!(spec.?pause.orValue(false) || spec.?allowUnsafeConfigurations.orValue(false) || spec.?unsafeFlags.replsetSize.orValue(false))"
stopped:
- when: spec.?pause.orValue(false)
  message: spec.pause is set
  remedy: {text: to end that, kubectl: [patch, 'perconaservermongodb.psmdb/{{ name }}', --type=merge, -p, '{"spec":{"pause":false}}']}
counts:
- path: spec.replsets[name].size
  children: {resource: StatefulSet.apps, name: '{{ name }}-{{ component }}'}
  rules:
  - when: variables.checked && !item.?arbiter.enabled.orValue(false) && (count < 3 || count % 2 == 0)
    effect: Halts
    message: a replica set has to be odd and at least 3, or the operator stops reconciling; spec.unsafeFlags.replsetSize lifts that
    remedy: {text: for a safe size, replicas: 'count < 3 ? 3 : count + 1'}
  - when: variables.checked && item.?arbiter.enabled.orValue(false) && (count < 4 || count % 2 == 1)
    effect: Halts
    message: with an arbiter, a replica set has to be even and at least 4, or the operator stops reconciling
    remedy: {text: for a safe size, replicas: 'count < 4 ? 4 : count + 1'}
  - when: count < previous && self.metadata.?finalizers.orValue([]).exists(f, f.endsWith('delete-psmdb-pvc'))
    effect: Notes
    message: the finalizer delete-psmdb-pvc has the operator delete the volumes of the members that go
- path: spec.sharding.mongos.size
  component: mongos
  when: spec.?sharding.enabled.orValue(false)
  children: {resource: StatefulSet.apps, name: '{{ name }}-mongos'}
- path: spec.sharding.configsvrReplSet.size
  component: cfg
  when: spec.?sharding.enabled.orValue(false)
  children: {resource: StatefulSet.apps, name: '{{ name }}-cfg'}
  rules:
  - when: variables.checked && (count < 3 || count % 2 == 0)
    effect: Halts
    message: the config servers have to be odd and at least 3, or the operator stops reconciling
    remedy: {text: for a safe size, replicas: 'count < 3 ? 3 : count + 1'}
