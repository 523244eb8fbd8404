apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Cluster.cluster.x-k8s.io
title: Cluster API
upstream:
  repository: github.com/kubernetes-sigs/cluster-api
  version: v1.14.0-rc.0
  commit: ae7ff047db499ac3858ade268ba38db8c9f128bb
  crd: core/config/crd/bases/cluster.x-k8s.io_clusters.yaml
instead: scale one of its MachineDeployments or its control plane, or set their counts in spec.topology
workloads:
# The control plane's own profile knows when a topology sets its count.
- resource: KubeadmControlPlane.controlplane.cluster.x-k8s.io
  outcomes:
  - verdict: HOLDS
    message: cluster/{{ name }} owns this control plane, and sets its count only through a topology
