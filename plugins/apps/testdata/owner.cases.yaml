scalable: [Queue.example.com, Prometheus.monitoring.coreos.com]
objects:
- {apiVersion: example.com/v1, kind: Queue, metadata: {name: jobs}, spec: {replicas: 2}}
- {apiVersion: example.com/v1, kind: Site, metadata: {name: shop}}
- {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main}, spec: {replicas: 2, shards: 2}}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: worker
    ownerReferences: [{apiVersion: example.com/v1, kind: Queue, name: jobs, uid: uid-queue-jobs, controller: true}]
  spec: {replicas: 2}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: worker-a
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: worker, uid: uid-deployment-worker, controller: true}]
  spec: {replicas: 2}
- apiVersion: v1
  kind: Pod
  metadata:
    name: worker-a-1
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: worker-a, uid: uid-replicaset-worker-a, controller: true}]

cases:
- name: the remedy goes to the top of the chain
  target: ReplicaSet/worker-a
  request: {count: 4}
  raises: [OWNED_BY_CONTROLLER]
  says: [styrmin scale queue.example/jobs --replicas=4]
- name: a pod leads to the custom resource
  target: Pod/worker-a-1
  says: [pod/worker-a-1 belongs to queue.example/jobs]
- name: a parent whose count is another one
  target: Deployment/worker
  request: {count: 4}
  with: [{kind: Queue, metadata: {name: jobs}, spec: {replicas: 9}}]
  says: [kubectl edit queue.example/jobs]
  omits: [scale queue.example]
- name: a parent with no scale subresource
  target: Deployment/worker
  request: {count: 4}
  with: [{kind: Deployment, metadata: {name: worker, ownerReferences: [{apiVersion: example.com/v1, kind: Site, name: shop, uid: uid-site-shop, controller: true}]}}]
  raises: [OWNED_BY_CONTROLLER]
  says: [kubectl edit site.example/shop]
  omits: [scale site.example]
- name: a parent that scales by shards
  target: Deployment/worker
  request: {count: 4}
  with: [{kind: Deployment, metadata: {name: worker, ownerReferences: [{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, name: main, uid: uid-prometheus-main, controller: true}]}}]
  says: [kubectl edit prometheus.monitoring/main]
  omits: [scale prometheus]
- name: an owner that is not the controller
  target: Deployment/worker
  request: {count: 4}
  with: [{kind: Deployment, metadata: {name: worker, ownerReferences: [{apiVersion: example.com/v1, kind: Site, name: shop, uid: uid-site-shop}]}}]
  misses: [OWNED_BY_CONTROLLER]
- name: an operator that leaves the count to an autoscaler
  target: Deployment/worker
  request: {count: 4}
  with:
  - kind: Deployment
    metadata:
      name: worker
      managedFields: [{manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  misses: [OWNED_BY_CONTROLLER]
- name: owners that form a cycle
  target: Deployment/worker
  request: {count: 4}
  with: [{kind: Queue, metadata: {name: jobs, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: worker, uid: uid-deployment-worker, controller: true}]}}]
  raises: [OWNED_BY_CONTROLLER]
- name: an owner that looks paused
  target: Deployment/worker
  request: {count: 0}
  with: [{kind: Queue, metadata: {name: jobs, annotations: {example.com/pause-reconcile: "true"}}}]
  raises: ["OWNED_BY_CONTROLLER:warning"]
  verdict: UNKNOWN
- name: a pause that is turned off
  target: Deployment/worker
  request: {count: 0}
  with: [{kind: Queue, metadata: {name: jobs, annotations: {example.com/pause-reconcile: "false"}}}]
  raises: ["OWNED_BY_CONTROLLER:error"]
- name: an owner that asks for another count
  target: Deployment/worker
  with: [&fewer {kind: Queue, metadata: {name: jobs}, spec: {replicas: 1}}]
  raises: [OWNER_COUNT_DIFFERS]
- name: an owner of two workloads may share its count out
  target: Deployment/worker
  with:
  - *fewer
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: other, ownerReferences: [{apiVersion: example.com/v1, kind: Queue, name: jobs, uid: uid-queue-jobs, controller: true}]}}
  misses: [OWNER_COUNT_DIFFERS]
