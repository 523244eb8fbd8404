objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 4
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: [{name: app, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}]
  status: {observedGeneration: 1, replicas: 4, updatedReplicas: 4, readyReplicas: 4, availableReplicas: 4}
- apiVersion: autoscaling.k8s.io/v1
  kind: VerticalPodAutoscaler
  metadata: {name: web}
  spec:
    targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  status:
    recommendation:
      containerRecommendations:
      - {containerName: app, target: {cpu: 500m, memory: "262144000"}, lowerBound: {cpu: 250m, memory: 128Mi}, upperBound: {cpu: "1", memory: 1Gi}}
cases:
- name: a healthy target
  target: Deployment/web
  quiet: true
  verdict: HOLDS
  says: ["mode Recreate: it evicts pods", app cpu 500m 250m to 1 yes, app memory 250Mi 128Mi to 1Gi yes]
- name: down to one pod
  target: Deployment/web
  request: {count: 1}
  raises: [VPA_CANNOT_EVICT]
  says: [only while 2 or more run]
- name: down to two pods
  target: Deployment/web
  request: {count: 2}
  misses: [VPA_CANNOT_EVICT]
- name: down to no pod
  target: Deployment/web
  request: {count: 0}
  misses: [VPA_CANNOT_EVICT]
- name: one pod is enough for this VPA
  target: Deployment/web
  request: {count: 1}
  with: [{kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {updatePolicy: {minReplicas: 1}}}]
  misses: [VPA_CANNOT_EVICT]
- name: a VPA for new pods evicts none
  target: Deployment/web
  request: {count: 1}
  with: [{kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {updatePolicy: {updateMode: Initial}}}]
  misses: [VPA_CANNOT_EVICT]
- name: a manifest with no count runs one pod
  target: Deployment/web
  mode: [offline]
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: null}}]
  raises: [VPA_CANNOT_EVICT]
- name: the older of two VPAs acts
  target: Deployment/web
  with:
  - apiVersion: autoscaling.k8s.io/v1
    kind: VerticalPodAutoscaler
    metadata: {name: first, creationTimestamp: "2025-01-01T00:00:00Z"}
    spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    status: {conditions: [{type: NoPodsMatched, status: "True"}]}
  says: [because vpa/first is older, it finds no pods, no recommendation yet]
- name: a cluster with no VPA
  target: Deployment/web
  without: [VerticalPodAutoscaler/web]
  quiet: true
- name: a target that does not exist
  without: [Deployment/web]
  raises: [AUTOSCALER_TARGET_MISSING]
- name: a DaemonSet needs no scale subresource
  with:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}}
  - {kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {targetRef: {kind: DaemonSet}}}
  misses: [AUTOSCALER_TARGET_MISSING]
- name: a reference with no group finds its Deployment
  target: Deployment/web
  request: {count: 1}
  with: [{kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {targetRef: {apiVersion: v1}}}]
  raises: [VPA_CANNOT_EVICT]
- name: a resize in place has the same minimum
  target: Deployment/web
  request: {count: 1}
  with: [{kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {updatePolicy: {updateMode: InPlace}}}]
  raises: [VPA_CANNOT_EVICT]
