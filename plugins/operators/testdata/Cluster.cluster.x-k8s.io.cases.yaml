scalable: [KubeadmControlPlane.controlplane.cluster.x-k8s.io]
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata: {name: prod}
  spec: {}
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata:
    name: masters
    ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: prod, uid: uid-cluster-prod, controller: true}]
  spec: {replicas: 3}
cases:
- {name: its control plane may be scaled, target: KubeadmControlPlane/masters, request: {count: 5}, quiet: true, verdict: HOLDS}
- name: a control plane of its own
  target: KubeadmControlPlane/masters
  with: [{kind: KubeadmControlPlane, metadata: {name: masters, ownerReferences: null}}]
  quiet: true
