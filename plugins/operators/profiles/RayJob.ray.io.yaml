apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RayJob.ray.io
title: KubeRay
upstream:
  repository: github.com/ray-project/kuberay
  version: v1.7.0
  commit: feeaf72facab4881ba2b179248bb67315634e229
  crd: ray-operator/config/crd/bases/ray.io_rayjobs.yaml
instead: scale a worker group of its RayCluster
workloads:
- resource: RayCluster.ray.io
  outcomes:
  - verdict: HOLDS
    message: rayjob/{{ name }} does not change its cluster once it has made it
