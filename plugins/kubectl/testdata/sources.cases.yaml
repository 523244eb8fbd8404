objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {replicas: 3}

cases:
- name: applied
  target: Deployment/web
  with:
  - &applied
    kind: Deployment
    metadata:
      name: web
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":3}}'}
      managedFields: [{manager: kubectl-client-side-apply, operation: Update, fieldsV1: &count {"f:spec": {"f:replicas": {}}}}]
  display: 3 (manifest)
  verdict: HOLDS
- name: applied, and about to be scaled
  target: Deployment/web
  request: {count: 5}
  with: [*applied]
  verdict: UNTIL_NEXT_DEPLOY
  says: ["declares 3, so the next kubectl apply sets it again"]
- name: applied, then scaled by hand
  target: Deployment/web
  with:
  - *applied
  - &scaled {kind: Deployment, metadata: {name: web, managedFields: [&byHand {manager: kubectl, operation: Update, subresource: scale, fieldsV1: *count}]}, spec: {replicas: 5}}
  source: MANUAL
  display: 5 (manual)
  verdict: UNTIL_NEXT_DEPLOY
- name: applied without a count, then scaled by hand
  target: Deployment/web
  with: [*scaled, {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{}}'}}}]
  source: MANUAL
  verdict: HOLDS
- name: an annotation that is not JSON
  target: Deployment/web
  with: [*scaled, {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec'}}}]
  source: MANUAL
  quiet: true
- name: created
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: kubectl-create, operation: Update, fieldsV1: *count}]}}]
  verdict: HOLDS
- name: applied server-side
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: ci, operation: Apply, fieldsV1: *count}]}}]
  verdict: UNTIL_NEXT_DEPLOY
  says: [server-side apply by ci fails on a conflict]
- name: applied server-side without a count
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Deployment, metadata: {name: web, managedFields: [&rest {manager: kubectl, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}]
  display: 1 (default)
  verdict: HOLDS
- name: an unowned 1 is no default where the manifest declares a count
  target: Deployment/web
  with: [*applied, {kind: Deployment, metadata: {name: web, managedFields: [{manager: kubectl-client-side-apply, operation: Update, fieldsV1: {}}]}, spec: {replicas: 1}}]
  display: 1 (unknown)
- name: scaled to zero and back, which leaves no owner but is no default
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [*rest]}}]
  display: 3 (unknown)
  verdict: UNKNOWN
- name: an override that was stopped and started still meets the manifest's count
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [*rest]}, spec: {replicas: 1}}]
  ledger:
  - key: workload_deployment.apps_web
    entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 1, replaced: 3, writers: [{manager: kubectl, operation: Apply}]}
  verdict: UNTIL_NEXT_DEPLOY
- name: applied server-side, and the count taken by hand
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [*rest, *byHand]}}]
  source: MANUAL
  verdict: UNKNOWN
- name: scaled to zero, which leaves no owner
  target: Deployment/web
  with: [&zero {kind: Deployment, metadata: {name: web, managedFields: [{manager: kubectl-create, operation: Update, fieldsV1: {}}]}, spec: {replicas: 0}}]
  display: 0 (manual)
  verdict: HOLDS
- name: scaled to zero by a program that left an event
  target: Deployment/web
  with:
  - *zero
  - {apiVersion: v1, kind: Event, metadata: {name: e}, source: {component: night-shift}, reason: ScaleDown, involvedObject: {kind: Deployment, uid: uid-deployment-web}}
  display: 0 (night-shift)
  verdict: UNKNOWN
- name: our own event names no writer, and outdates an older one
  target: Deployment/web
  with:
  - *zero
  - {apiVersion: v1, kind: Event, metadata: {name: e}, source: {component: night-shift}, reason: ScaleDown, lastTimestamp: "2026-01-05T11:00:00Z",
     involvedObject: {kind: Deployment, uid: uid-deployment-web}}
  - {apiVersion: v1, kind: Event, metadata: {name: d}, source: {component: kubectl-styrmin}, reason: Scaled, lastTimestamp: "2026-01-05T11:30:00Z",
     involvedObject: {kind: Deployment, uid: uid-deployment-web}}
  display: 0 (manual)
  verdict: HOLDS
- name: the Deployment controller's own events name no writer
  target: Deployment/web
  with:
  - *zero
  - {apiVersion: v1, kind: Event, metadata: {name: e}, source: {component: deployment-controller}, reason: ScalingReplicaSet, involvedObject: {kind: Deployment, uid: uid-deployment-web}}
  source: MANUAL
- name: an unknown controller, even with a manifest that agrees
  target: Deployment/web
  with: [*applied, {kind: Deployment, metadata: {name: web, managedFields: [{manager: capacity-operator, operation: Apply, fieldsV1: *count}]}}]
  verdict: UNKNOWN
  says: [capacity-operator has set this count]
- name: an unknown writer of the scale subresource
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: nightly, operation: Update, subresource: scale, fieldsV1: *count}]}}]
  source: UNKNOWN
  display: 3 (nightly)
  verdict: UNKNOWN
- name: a script that made the object
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: curl, operation: Update, fieldsV1: *count}]}}]
  display: 3 (curl)
  verdict: HOLDS
- name: an autoscaler that has been deleted
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: *count}]}}]
  verdict: HOLDS
- name: no managed fields
  target: Deployment/web
  display: 3 (unknown)
- name: a manifest
  target: Deployment/web
  mode: [offline]
  display: 3 (manifest)
- name: Argo CD's copy of the manifest is not kubectl's
  target: Deployment/web
  request: {count: 5}
  with:
  - *applied
  - kind: Deployment
    metadata:
      name: web
      annotations: {argocd.argoproj.io/tracking-id: "shop:apps/Deployment:shop/web"}
      managedFields: [{manager: argocd-controller, operation: Update, fieldsV1: *count}]
  source: GITOPS
  omits: [kubectl apply, MANIFEST]
- name: an operator that gave a scaling adapter its first count
  target: DynamoGraphDeploymentScalingAdapter/chat-decode
  with:
  - apiVersion: nvidia.com/v1beta1
    kind: DynamoGraphDeployment
    metadata: {name: chat}
    spec: {components: [{name: decode, replicas: 2, scalingAdapter: {}}]}
  - apiVersion: nvidia.com/v1beta1
    kind: DynamoGraphDeploymentScalingAdapter
    metadata: {name: chat-decode, managedFields: [{manager: manager, operation: Update, fieldsV1: *count}]}
    spec: {replicas: 2, dgdRef: {name: chat, componentName: decode}}
  verdict: HOLDS
