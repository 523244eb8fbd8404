apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: PostgresCluster.postgres-operator.crunchydata.com
title: Crunchy's operator
upstream:
  repository: github.com/CrunchyData/postgres-operator
  version: v6.0.3
  commit: 0fbac3062d649b2b5fadde4e00f17bad250c0052
  crd: config/crd/bases/postgres-operator.crunchydata.com_postgresclusters.yaml
holdsData: true
paused:
- when: spec.?paused.orValue(false)
  message: spec.paused is set
  remedy: {text: to end that, kubectl: [patch, 'postgrescluster.postgres-operator/{{ name }}', --type=merge, -p, '{"spec":{"paused":false}}']}
stopped:
- when: spec.?shutdown.orValue(false)
  message: spec.shutdown is set
  remedy: {text: to end that, kubectl: [patch, 'postgrescluster.postgres-operator/{{ name }}', --type=merge, -p, '{"spec":{"shutdown":false}}']}
toStop: set spec.shutdown
counts:
- path: spec.instances[name].replicas
  # The operator numbers the sets that have no name.
  component: "{{ item.?name.orValue('') != '' ? item.name : (index < 10 ? '0' : '') + string(index) }}"
  default: 1
  minimum: 1
  podLabels:
    postgres-operator.crunchydata.com/cluster: '{{ name }}'
    postgres-operator.crunchydata.com/instance-set: '{{ component }}'
  # Each instance is a StatefulSet of one pod.
  children:
    resource: StatefulSet.apps
    when: child.metadata.?labels[?'postgres-operator.crunchydata.com/instance-set'].orValue('') == component
    split: true
  replica:
    resources: item.?resources.orValue({})
    claims: '[?item.?dataVolumeClaimSpec, ?item.?walVolumeClaimSpec]'
  rules:
  - when: count < previous
    effect: Notes
    message: the operator deletes the volumes of the instances that it removes
- path: spec.proxy.pgBouncer.replicas
  component: pgbouncer
  when: spec.?proxy.pgBouncer.hasValue()
  default: 1
  children: {resource: Deployment.apps, name: '{{ name }}-pgbouncer'}
