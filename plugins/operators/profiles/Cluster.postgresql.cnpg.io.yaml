apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Cluster.postgresql.cnpg.io
title: CloudNativePG
upstream:
  repository: github.com/cloudnative-pg/cloudnative-pg
  version: v1.30.0
  commit: a95a534dbe0854495b863bbc1b7651f74d310916
  crd: config/crd/bases/postgresql.cnpg.io_clusters.yaml
holdsData: true
related:
  vpas: {resource: VerticalPodAutoscaler.autoscaling.k8s.io}
variables:
  maxSync: spec.?maxSyncReplicas.orValue(0)
  # Standbys outside the cluster make up part of the number.
  ownSync: >-
    spec.?postgresql.synchronous.number.orValue(0) - size(spec.?postgresql.synchronous.standbyNamesPre.orValue([])) -
      size(spec.?postgresql.synchronous.standbyNamesPost.orValue([]))
  standbys: "variables.ownSync > variables.maxSync ? variables.ownSync : variables.maxSync"
  tooFew: count <= variables.standbys
  shortage: >-
    (variables.ownSync > variables.maxSync ? 'postgresql.synchronous.number' : 'maxSyncReplicas') + ' needs ' + string(variables.standbys) +
      (variables.standbys == 1 ? ' standby' : ' standbys') + ' in the cluster, and a count of ' + string(count) + ' leaves ' + string(count - 1)
  # Each pod names the release of the operator that made it.
  releases: pods.map(pod, pod.metadata.?annotations[?'cnpg.io/operatorVersion'].orValue('')).filter(release, release != '')
  before130: size(variables.releases) > 0 && variables.releases.all(release, release.matches(r'^1\.[12]?[0-9]\.'))
  halts: size(variables.releases) > 0 && !variables.before130
  reverts: count < previous && count <= variables.maxSync && variables.before130
  supervisedAlone: count == 1 && spec.?primaryUpdateStrategy.orValue('') == 'supervised'
  noHints: count > 1 && string(spec.?postgresql.parameters.wal_log_hints.orValue('on')).matches('(?i)^(off?|f|false|no?|0)$')
  storages: '[?spec.?storage, ?spec.?walStorage] + spec.?tablespaces.orValue([]).map(tablespace, tablespace.storage)'
paused:
- when: annotations[?'cnpg.io/reconciliationLoop'].orValue('') == 'disabled'
  message: the annotation cnpg.io/reconciliationLoop is disabled
  remedy: {text: to end that, kubectl: [annotate, 'cluster.postgresql/{{ name }}', cnpg.io/reconciliationLoop-]}
stopped:
- when: annotations[?'cnpg.io/hibernation'].orValue('') == 'on'
  message: the cluster hibernates
  remedy: {text: to wake it, kubectl: [annotate, 'cluster.postgresql/{{ name }}', --overwrite, cnpg.io/hibernation=off]}
toStop: hibernate the cluster
counts:
- path: spec.instances
  scale: true
  default: 1
  minimum: 1
  # The pods of poolers and jobs carry the cluster's label too.
  podLabels: {cnpg.io/cluster: '{{ name }}', cnpg.io/podRole: instance}
  ready: status.?readyInstances.orValue(0)
  # This counts the instances that have volumes, with or without a pod.
  current: status.?instances.orValue(0)
  waitFor:
  - until: status.?phase.orValue('') == 'Cluster in healthy state'
    status: "{{ status.?phase.orValue('no phase yet') }}"
  deadEnds:
  - when: status.?phase.orValue('') == 'Invalid cluster definition' && (variables.tooFew || variables.supervisedAlone || variables.noHints)
    message: >-
      the operator has stopped reconciling the cluster, failover included, with the phase {{ status.phase }}: {{ status.?phaseReason.orValue('') }}
  replica:
    resources: spec.?resources.orValue({})
    claims: >-
      variables.storages.map(storage, {
        ?'storageClassName': storage.?storageClass.or(storage.?pvcTemplate.storageClassName),
        'resources': {'requests': {'storage': storage.?size.or(storage.?pvcTemplate.resources.requests.storage).orValue('0')}}})
  rules:
  - when: variables.tooFew && variables.reverts
    effect: Reverts
    code: POSTGRES_BELOW_SYNC_REPLICAS
    message: '{{ variables.shortage }}, so the operator sets {{ previous }} again'
    remedy: &standbys {text: to keep enough standbys, replicas: variables.standbys + 1}
  - when: variables.tooFew && variables.halts
    effect: Halts
    code: POSTGRES_BELOW_SYNC_REPLICAS
    message: '{{ variables.shortage }}, so the operator stops reconciling the cluster, failover included'
    remedy: *standbys
  - when: variables.tooFew && !variables.reverts && !variables.halts
    effect: Refuses
    code: POSTGRES_BELOW_SYNC_REPLICAS
    message: '{{ variables.shortage }}; the webhook rejects that, and from 1.30 on the operator stops reconciling such a cluster, failover included'
    remedy: *standbys
  - when: variables.supervisedAlone
    effect: Refuses
    message: primaryUpdateStrategy supervised needs 2 instances, and from 1.30 on the operator stops reconciling a cluster with 1
    remedy: {text: set spec.primaryUpdateStrategy to unsupervised first}
  - when: variables.noHints
    effect: Refuses
    message: wal_log_hints has to be on above 1 instance, and from 1.30 on the operator stops reconciling a cluster where it is off
    remedy: {text: set spec.postgresql.parameters.wal_log_hints to on first}
  - when: count < previous && !variables.tooFew
    effect: Notes
    code: POSTGRES_SHRINK_DELETES_VOLUMES
    message: "the operator removes {{ previous - count }} {{ previous - count == 1 ? 'standby' : 'standbys' }} and deletes their volumes"
  - when: >-
      related.vpas.exists(vpa, vpa.?spec.targetRef.kind.orValue('') == 'Cluster' && vpa.spec.targetRef.name == name &&
        vpa.spec.targetRef.?apiVersion.orValue('').startsWith('postgresql.cnpg.io/') && vpa.spec.?updatePolicy.updateMode.orValue('') != 'Off')
    effect: Warns
    message: a VPA changes the cluster's pods, which then differ from spec.resources, and it cannot evict the primary
    remedy: {text: "set the VPA's updateMode to Off, and copy its recommendation into spec.resources"}
