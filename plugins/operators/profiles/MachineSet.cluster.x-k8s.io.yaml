apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: MachineSet.cluster.x-k8s.io
title: Cluster API
upstream:
  repository: github.com/kubernetes-sigs/cluster-api
  version: v1.14.0-rc.0
  commit: ae7ff047db499ac3858ade268ba38db8c9f128bb
  crd: core/config/crd/bases/cluster.x-k8s.io_machinesets.yaml
related:
  cluster: {resource: Cluster.cluster.x-k8s.io, name: "{{ spec.?clusterName.orValue('') }}"}
paused:
- when: "'cluster.x-k8s.io/paused' in annotations"
  message: it has the annotation cluster.x-k8s.io/paused
  remedy: {text: to end that, kubectl: [annotate, 'machineset.cluster/{{ name }}', cluster.x-k8s.io/paused-]}
- when: related.cluster.exists(c, c.?spec.paused.orValue(false))
  message: its Cluster has spec.paused set
counts:
- path: spec.replicas
  scale: true
  unit: machine
  ready: status.?readyReplicas.orValue(0)
  current: status.?replicas.orValue(0)
