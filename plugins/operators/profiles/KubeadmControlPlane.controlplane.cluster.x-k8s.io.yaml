apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: KubeadmControlPlane.controlplane.cluster.x-k8s.io
title: Cluster API
upstream:
  repository: github.com/kubernetes-sigs/cluster-api
  version: v1.14.0-rc.0
  commit: ae7ff047db499ac3858ade268ba38db8c9f128bb
  crd: controlplane/kubeadm/config/crd/bases/controlplane.cluster.x-k8s.io_kubeadmcontrolplanes.yaml
related:
  cluster: {resource: Cluster.cluster.x-k8s.io, name: "{{ labels[?'cluster.x-k8s.io/cluster-name'].orValue('') }}"}
paused:
- when: "'cluster.x-k8s.io/paused' in annotations"
  message: it has the annotation cluster.x-k8s.io/paused
  remedy: {text: to end that, kubectl: [annotate, 'kubeadmcontrolplane.controlplane/{{ name }}', cluster.x-k8s.io/paused-]}
- when: related.cluster.exists(c, c.?spec.paused.orValue(false))
  message: its Cluster has spec.paused set
counts:
- path: spec.replicas
  scale: true
  unit: machine
  ready: status.?readyReplicas.orValue(0)
  current: status.?replicas.orValue(0)
  rules:
  - when: >-
      count != previous && 'topology.cluster.x-k8s.io/owned' in labels && (size(related.cluster) == 0 ||
        related.cluster[0].?spec.topology.controlPlane.replicas.hasValue())
    effect: Reverts
    unsure: size(related.cluster) == 0
    message: its Cluster's topology sets this count, and the topology controller puts it back
    remedy: {text: set the count in spec.topology of the Cluster}
  - when: count == 0 || count % 2 == 0 && !spec.?kubeadmConfigSpec.clusterConfiguration.etcd.external.hasValue()
    effect: Refuses
    message: a control plane needs a machine, and an odd number of them unless its etcd is external
    remedy: {text: for an odd number, replicas: count + 1}
