apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: MachinePool.cluster.x-k8s.io
title: Cluster API
upstream:
  repository: github.com/kubernetes-sigs/cluster-api
  version: v1.14.0-rc.0
  commit: ae7ff047db499ac3858ade268ba38db8c9f128bb
  crd: core/config/crd/bases/cluster.x-k8s.io_machinepools.yaml
related:
  cluster: {resource: Cluster.cluster.x-k8s.io, name: "{{ spec.?clusterName.orValue('') }}"}
paused:
- when: "'cluster.x-k8s.io/paused' in annotations"
  message: it has the annotation cluster.x-k8s.io/paused
  remedy: {text: to end that, kubectl: [annotate, 'machinepool.cluster/{{ name }}', cluster.x-k8s.io/paused-]}
- when: related.cluster.exists(c, c.?spec.paused.orValue(false))
  message: its Cluster has spec.paused set
counts:
- path: spec.replicas
  scale: true
  unit: machine
  ready: status.?readyReplicas.orValue(0)
  current: status.?replicas.orValue(0)
  autoscaler:
    when: "'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size' in annotations"
    name: cluster-autoscaler
    range: >-
      {{ annotations[?'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size'].orValue('0') +
        '-' + annotations['cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size'] }}
    remedy:
      text: to keep at least {{ count }}
      kubectl: [annotate, 'machinepool.cluster/{{ name }}', --overwrite, 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size={{ count }}']
  rules:
  - when: >-
      count != previous && 'topology.cluster.x-k8s.io/owned' in labels && (size(related.cluster) == 0 ||
        related.cluster[0].?spec.topology.workers.machinePools.orValue([]).exists(w,
          has(w.replicas) && w.name == labels[?'topology.cluster.x-k8s.io/pool-name'].orValue('')))
    effect: Reverts
    unsure: size(related.cluster) == 0
    message: its Cluster's topology sets this count, and the topology controller puts it back
    remedy: {text: set the count in spec.topology of the Cluster}
