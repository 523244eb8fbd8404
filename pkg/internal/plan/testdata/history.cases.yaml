objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 5
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
  status: {observedGeneration: 1, replicas: 5, updatedReplicas: 5, readyReplicas: 5, availableReplicas: 5}
- {apiVersion: v1, kind: Event, metadata: {name: a}, source: &controller {component: deployment-controller}, reason: ScalingReplicaSet,
   message: Scaled up replica set web-a from 0 to 2, lastTimestamp: "2026-01-05T11:00:00Z", involvedObject: &web {kind: Deployment, uid: uid-deployment-web}}
cases:
- name: a workload that was only created has no history
  target: Deployment/web
  omits: [History]
- name: a history is in order, and tells of each write once
  target: Deployment/web
  with:
  - {apiVersion: v1, kind: Event, metadata: {name: b}, source: *controller, reason: ScalingReplicaSet,
     message: Scaled up replica set web-a from 3 to 5, lastTimestamp: "2026-01-05T11:40:00Z", involvedObject: *web}
  - {apiVersion: v1, kind: Event, metadata: {name: c}, source: *controller, reason: ScalingReplicaSet,
     message: Scaled up replica set web-a from 2 to 3, lastTimestamp: "2026-01-05T11:20:00Z", involvedObject: *web}
  - {apiVersion: v1, kind: Event, metadata: {name: d}, source: {component: kubectl-styrmin}, reason: Scaled,
     message: Replicas from 2 to 3; by ada, lastTimestamp: "2026-01-05T11:20:01Z", involvedObject: *web}
  says: ["rows 39m kubectl-styrmin Scaled: Replicas from 2 to 3; by ada 20m deployment-controller Scaled up replica set web-a from 3 to 5"]
- name: an HPA reports its moves on itself
  target: Deployment/web
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: load}, spec: {maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - {apiVersion: v1, kind: Event, metadata: {name: b}, source: {component: horizontal-pod-autoscaler}, reason: SuccessfulRescale,
     message: "New size: 5", lastTimestamp: "2026-01-05T11:40:00Z", involvedObject: {kind: HorizontalPodAutoscaler, name: load}}
  - {apiVersion: v1, kind: Event, metadata: {name: c}, source: {component: horizontal-pod-autoscaler}, reason: SuccessfulRescale,
     message: "New size: 7", lastTimestamp: "2026-01-05T11:40:00Z", involvedObject: {kind: HorizontalPodAutoscaler, name: other}}
  says: ["20m horizontal-pod-autoscaler New size: 5"]
  omits: ["New size: 7"]
- name: without Events the managed fields remain
  target: Deployment/web
  denied: [Event]
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}}]
  quiet: true
  says: [Events could not be read, "? managed fields kubectl set 5 through /scale"]
- name: a count that is none has no forecast
  target: Deployment/web
  request: {malformed: max}
  raises: [VALIDATION_ERROR]
  omits: [HOLDS]
- name: a stop is never to be committed
  target: Deployment/web
  request: {action: stop}
  with: [{kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"replicas": 5}}'}}}]
  verdict: UNTIL_NEXT_DEPLOY
  says: [stop it again]
  omits: [to 0 in]
- name: a floor that an unreadable ScaledObject refuses is not advised again
  target: Deployment/web
  request: {count: 9, hold: floor}
  denied: [ScaledObject]
  with:
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: {scaleTargetRef: {name: web}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 6, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}},
     metadata: {name: keda-hpa-web, ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web, uid: uid-scaledobject-web, controller: true}]}}
  raises: ["HPA_OUT_OF_BOUNDS:error"]
  says: [patch scaledobjects.keda.sh]
  omits: [--autoscaler=floor]
