# The cluster of "make test-kind": three zones and a quick HPA, as on the local control plane.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
- role: control-plane
  kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    controllerManager:
      extraArgs:
        horizontal-pod-autoscaler-sync-period: 2s
- {role: worker, labels: {topology.kubernetes.io/zone: zone-a}}
- {role: worker, labels: {topology.kubernetes.io/zone: zone-b}}
- {role: worker, labels: {topology.kubernetes.io/zone: zone-c}}
