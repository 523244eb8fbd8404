objects:
- apiVersion: ray.io/v1
  kind: RayService
  metadata: {name: llm}
  spec: {}
- apiVersion: ray.io/v1
  kind: RayCluster
  metadata:
    name: llm-x
    ownerReferences: [{apiVersion: ray.io/v1, kind: RayService, name: llm, uid: uid-rayservice-llm, controller: true}]
  spec: {workerGroupSpecs: [{groupName: gpu, replicas: 0}]}
cases:
- {name: its cluster may be scaled, target: RayCluster/llm-x, request: {count: 2}, quiet: true, verdict: UNTIL_NEXT_DEPLOY}
- name: a cluster of its own
  target: RayCluster/llm-x
  with: [{kind: RayCluster, metadata: {name: llm-x, ownerReferences: null}}]
  verdict: HOLDS
