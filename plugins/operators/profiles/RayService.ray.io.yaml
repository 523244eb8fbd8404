apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RayService.ray.io
title: KubeRay
upstream:
  repository: github.com/ray-project/kuberay
  version: v1.7.0
  commit: feeaf72facab4881ba2b179248bb67315634e229
  crd: ray-operator/config/crd/bases/ray.io_rayservices.yaml
instead: scale a worker group of its RayCluster
workloads:
- resource: RayCluster.ray.io
  outcomes:
  - verdict: UNTIL_NEXT_DEPLOY
    message: rayservice/{{ name }} leaves this count alone, until a change of its rayClusterConfig replaces or updates the cluster
    remedy: {text: set the count in spec.rayClusterConfig too}
