# The one node is full, so each further pod of 1 cpu needs a new one.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: web, resources: {requests: {cpu: "1"}}}]}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- {apiVersion: v1, kind: Node, metadata: {name: one, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: "2", pods: "9"}}}
- {apiVersion: v1, kind: Pod, metadata: {name: filler}, spec: {nodeName: one, containers: [{name: app, resources: {requests: {cpu: "2"}}}]}}
cases:
- name: no sign of one
  target: Deployment/web
  request: {count: 6}
  omits: [autoscaler]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a group that can grow by two such nodes
  target: Deployment/web
  request: {count: 6}
  with: [&three {apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}, data: {status: "- health:\n    cloudProviderTarget: 1\n    minSize: 0\n    maxSize: 3\n"}}]
  says: [the cluster autoscaler can add nodes]
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: which hold one pod too few
  target: Deployment/web
  request: {count: 7}
  with: [*three]
  says: [is at 1 of its limit of 3 nodes]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: the older status, at its maximum
  target: Deployment/web
  request: {count: 6}
  with: [{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}, data: {status: "Health: Healthy (ready=1 cloudProviderTarget=1 (minSize=1, maxSize=1))"}}]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: no node is of the kind that the pods ask for
  target: Deployment/web
  request: {count: 6}
  with: [*three]
  set: {spec: {template: {spec: {nodeSelector: {disk: fast}}}}}
  says: ["adds nodes like today's"]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: an empty group may be
  target: Deployment/web
  request: {count: 6}
  with: [{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}, data: {status: "- health:\n    cloudProviderTarget: 1\n    minSize: 0\n    maxSize: 1\n- health:\n    cloudProviderTarget: 0\n    minSize: 0\n    maxSize: 3\n"}}]
  set: {spec: {template: {spec: {nodeSelector: {disk: fast}}}}}
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: Autopilot
  target: Deployment/web
  request: {count: 6}
  with: [{apiVersion: v1, kind: Node, metadata: {name: gk3-shop-pool-1}}]
  says: [GKE Autopilot can add nodes]
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
