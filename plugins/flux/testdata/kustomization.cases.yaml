objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: &labels {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux-system}
    managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]}}
  status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps, namespace: flux-system}
  spec: {interval: 10m}
  status: {inventory: {entries: [{id: shop_web_apps_Deployment}, {id: shop_web_autoscaling_HorizontalPodAutoscaler}]}}
cases:
- name: as deployed
  target: Deployment/web
  denied: [Kustomization]
  source: GITOPS
  display: 3 (flux/apps)
  verdict: HOLDS
  misses: [NOT_CHECKED]
- name: declared
  target: Deployment/web
  request: {count: 5}
  says: ["back to 3 when it next reconciles, within 10m", "--replicas=5 --hold"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: left out
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: nobody owns zero, so it may be declared
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 0}}
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: suspended
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, spec: {suspend: true}}
  verdict: UNTIL_NEXT_DEPLOY
  misses: [GITOPS_WILL_REVERT]
  says: ["when it is resumed"]
- name: reconcile disabled
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/reconcile: Disabled}}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: reconcile enabled
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/reconcile: enabled}}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: ssa Ignore
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, labels: {kustomize.toolkit.fluxcd.io/ssa: ignore}}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: ssa IfNotPresent from the source
  target: Deployment/web
  request: {count: 5}
  with:
  - &ifNotPresent {kind: Deployment, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: ssa IfNotPresent added by hand
  target: Deployment/web
  request: {count: 5}
  with:
  - *ifNotPresent
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}, {manager: kubectl-annotate, operation: Update, fieldsV1: {"f:metadata": {"f:annotations": {"f:kustomize.toolkit.fluxcd.io/ssa": {}}}}}]}, spec: {replicas: 3}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: ssa IfNotPresent of unknown origin
  target: Deployment/web
  request: {count: 5}
  with:
  - *ifNotPresent
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}, {manager: kubectl-annotate, operation: Update}]}, spec: {replicas: 3}}
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: ignored
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, spec: {ignore: [{paths: [/spec/replicas], target: {kind: "Deployment|StatefulSet", group: apps}}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: the whole object is ignored
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, spec: {ignore: [{paths: [""], target: {}}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a name is anchored
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, spec: {ignore: [{paths: [/spec/replicas], target: {name: we}}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: a label selector that misses
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, spec: {ignore: [{paths: [/spec/replicas], target: {labelSelector: tier=db}}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: no longer in the inventory
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Kustomization, metadata: {name: apps}, status: {inventory: {entries: []}}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: denied
  target: Deployment/web
  request: {count: 5}
  denied: [Kustomization]
  raises: [NOT_CHECKED]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: in another cluster
  target: Deployment/web
  request: {count: 5}
  without: [Kustomization/apps]
  says: ["is not in this cluster"]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: scaled by hand
  target: Deployment/web
  with:
  - &byHand {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  says: ["nothing shows whether"]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: edited with kubectl
  target: Deployment/web
  with:
  - &edited {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl-edit, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  says: ["the declared value or its default"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: edited with kubectl under Merge
  target: Deployment/web
  with:
  - *edited
  - {kind: Deployment, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/ssa: Merge}}}
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: after our write
  target: Deployment/web
  with:
  - &byUs {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  ledger: [{key: declared_flux_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  says: ["back to 3"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: after our write on a count that was left out
  target: Deployment/web
  with:
  - *byUs
  ledger: [{key: declared_flux_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "", wrote: "5"}]}}]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: the count has outlived a reconciliation
  target: Deployment/web
  with:
  - *byUs
  - {kind: Kustomization, metadata: {name: apps}, status: {history: [{lastReconciled: "2026-01-05T11:30:00Z", lastReconciledDuration: 2s, lastReconciledStatus: ReconciliationSucceeded}]}}
  ledger: [{key: declared_flux_deployment.apps_web, entry: {at: "2026-01-05T11:00:00Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a reconciliation before the write says nothing
  target: Deployment/web
  with:
  - *byUs
  - {kind: Kustomization, metadata: {name: apps}, status: {history: [{lastReconciled: "2026-01-05T11:30:00Z", lastReconciledDuration: 2s, lastReconciledStatus: ReconciliationSucceeded}]}}
  ledger: [{key: declared_flux_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: a failed reconciliation says nothing
  target: Deployment/web
  with:
  - *byUs
  - {kind: Kustomization, metadata: {name: apps}, status: {history: [{lastReconciled: "2026-01-05T11:30:00Z", lastReconciledDuration: 2s, lastReconciledStatus: BuildFailed}]}}
  ledger: [{key: declared_flux_deployment.apps_web, entry: {at: "2026-01-05T11:00:00Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: a count that an HPA owns is no mystery
  target: Deployment/web
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - &byHPA {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  verdict: AUTOSCALED
  misses: [GITOPS_WILL_REVERT, HPA_REPLICAS_IN_MANIFEST]
- name: a pin
  target: Deployment/web
  request: {count: 6, hold: pin}
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, labels: *labels, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:minReplicas": {}, "f:maxReplicas": {}}}}]}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - *byHPA
  says: ["--replicas=6 --autoscaler=pin --hold"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: a floor that stands
  target: Deployment/web
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, labels: *labels, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, fieldsV1: {"f:spec": {"f:minReplicas": {}, "f:maxReplicas": {}}}}]}, spec: {minReplicas: 5, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - *byHPA
  ledger: [{key: declared_flux_deployment.apps_web, entry: {fields: [{kind: HorizontalPodAutoscaler.autoscaling, name: web, uid: uid-horizontalpodautoscaler-web, path: [spec, minReplicas], hold: true, declared: "2", wrote: "5"}]}}]
  says: ["back to 2"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: a floor that is gone
  target: Deployment/web
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, labels: *labels, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, fieldsV1: {"f:spec": {"f:minReplicas": {}, "f:maxReplicas": {}}}}]}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - *byHPA
  ledger: [{key: declared_flux_deployment.apps_web, entry: {fields: [{kind: HorizontalPodAutoscaler.autoscaling, name: web, uid: uid-horizontalpodautoscaler-web, path: [spec, minReplicas], hold: true, declared: "2", wrote: "5"}]}}]
  misses: [GITOPS_WILL_REVERT]
- name: a count that came back from zero is no default
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 4}}]
  verdict: UNKNOWN
- name: a count of 1 that came back from a stop is still declared
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}]
  ledger:
  - key: declared_flux_deployment.apps_web
    entry: {fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "1", wrote: "1"}]}
  verdict: REVERTS
- name: a hold
  target: Deployment/web
  request: {count: 5, lasting: true}
  verdict: HOLDS
  quiet: true
  misses: [HOLD_BLOCKS_DEPLOYS]
  writes:
  - save workload_deployment.apps_web
  - save declared_flux_deployment.apps_web
  - save exempt_deployment.apps_web
  - amend kustomization.kustomize/apps /spec/ignore=[{paths:[/spec/replicas],target:{group:apps,kind:Deployment,name:web,namespace:shop}}]
  - scale deployment/web 3 -> 5
- name: a hold before spec.ignore
  target: Deployment/web
  request: {count: 5, lasting: true}
  with: [{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}, spec: {versions: [{name: v1}]}}]
  verdict: HOLDS
  raises: [HOLD_BLOCKS_DEPLOYS:warning]
  says: [a new image included, came with kustomize-controller 1.9]
  writes:
  - save workload_deployment.apps_web
  - save declared_flux_deployment.apps_web
  - save exempt_deployment.apps_web
  - amend deployment/web /metadata/labels/kustomize.toolkit.fluxcd.io~1reconcile=disabled
  - scale deployment/web 3 -> 5
- name: a hold by a user who may not read the Kustomization
  target: Deployment/web
  request: {count: 5, lasting: true}
  denied: [Kustomization]
  raises: [HOLD_BLOCKS_DEPLOYS]
  says: ["missing permission: get and patch kustomizations.kustomize.toolkit.fluxcd.io"]
- name: a hold where a controller would undo the edit of spec.ignore
  target: Deployment/web
  request: {count: 5, lasting: true}
  with: [{kind: Kustomization, metadata: {name: apps, ownerReferences: [{apiVersion: example.com/v1, kind: Tenant, name: shop, uid: u, controller: true}]}, spec: {ignore: [{paths: [/data]}]}}]
  raises: [HOLD_BLOCKS_DEPLOYS]
  says: [Tenant shop controls kustomization/apps]
- name: an HPA has written since the last apply, so a declared count has left no trace
  target: Deployment/web
  with:
  - &scaledNow {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 3, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}, status: {lastScaleTime: "2026-01-05T11:58:10Z"}}
  - &appliedNow {kind: Deployment, metadata: {name: web, managedFields: [{manager: kustomize-controller, operation: Apply, time: "2026-01-05T11:58:00Z", fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}}
  verdict: UNKNOWN
  says: [within 10m]
- name: a whole interval has passed since that apply
  target: Deployment/web
  with: [*scaledNow, *appliedNow, {kind: Kustomization, metadata: {name: apps}, spec: {interval: 1m}}]
  verdict: AUTOSCALED
- name: the HPA's count has outlived that apply
  target: Deployment/web
  with: [*scaledNow, *appliedNow, {kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {lastScaleTime: "2026-01-05T11:00:00Z"}}]
  verdict: AUTOSCALED
