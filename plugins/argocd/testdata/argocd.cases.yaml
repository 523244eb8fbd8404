objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations:
      argocd.argoproj.io/tracking-id: shop:apps/Deployment:shop/web
      kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"replicas": 3}}'
    managedFields: [{manager: argocd-controller, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]}}
  status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: shop, namespace: gitops}
  spec:
    destination: {server: "https://kubernetes.default.svc"}
    syncPolicy: {automated: {selfHeal: true}}
  status:
    controllerNamespace: gitops
    sync: {revision: a}
    operationState: {phase: Succeeded, syncResult: {revision: a}}
    resources: [{group: apps, kind: Deployment, namespace: shop, name: web, status: Synced}]
cases:
- name: as deployed
  target: Deployment/web
  source: GITOPS
  display: 3 (argocd/shop)
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: as deployed needs no Application
  target: Deployment/web
  mode: [wide, brief]
  denied: [Application]
  verdict: HOLDS
  misses: [NOT_CHECKED]
- name: self-heal
  target: Deployment/web
  request: {count: 5}
  says: ["back to 3 within seconds", "kubectl styrmin scale deployment/web --replicas=5 --hold -n shop"]
  outcome: REFUSED
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: drift that is already there is only a warning
  target: Deployment/web
  with:
  - &byHand {kind: Deployment, metadata: {name: web, managedFields: [{manager: argocd-controller, operation: Update, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: back to the declared count
  target: Deployment/web
  request: {count: 3}
  with:
  - *byHand
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: the manifest leaves the count out
  target: Deployment/web
  request: {count: 5}
  with:
  - &omitting {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {}}'}}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a sync that replaces the object
  target: Deployment/web
  request: {count: 5}
  with:
  - *omitting
  - {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {syncOptions: [Replace=true]}}}
  says: ["back to its default"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: a sync replaces a count that is set under an HPA, however the target was found
  target: Deployment/web
  request: {count: 6}
  mode: [wide]
  with:
  - *omitting
  - kind: Deployment
    metadata:
      name: web
      managedFields: [{manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
    spec: {replicas: 5}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 8}
  - {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {syncOptions: [Replace=true]}}}
  raises: [GITOPS_WILL_REVERT]
  says: [Replace=true]
- name: an object that asks to be replaced
  target: Deployment/web
  request: {count: 5}
  with:
  - *omitting
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: "Prune=false, Replace=true"}}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: a replaced count of 1 resets whether or not it is declared
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: null}}}
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: argocd-controller, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 1}}
  - {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {automated: null, syncOptions: [Replace=true]}}}
  says: ["since it syncs with Replace=true"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: no self-heal
  target: Deployment/web
  request: {count: 5}
  with:
  - &noHealing {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {automated: {selfHeal: false}}}}
  says: ["after any commit to its repository", "--hold"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: no self-heal, after a commit that changed nothing here
  target: Deployment/web
  request: {count: 5}
  with:
  - *noHealing
  - &behind {kind: Application, metadata: {name: shop}, status: {sync: {revision: b}}}
  says: ["has not yet synced its latest revision"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: no self-heal, and one of several sources has moved on
  target: Deployment/web
  request: {count: 5}
  with:
  - *noHealing
  - {kind: Application, metadata: {name: shop}, status: {sync: {revisions: [a, c]}, operationState: {syncResult: {revisions: [a, b]}}}}
  verdict: REVERTS
- name: no self-heal, and never synced
  target: Deployment/web
  request: {count: 5}
  with: [*noHealing, {kind: Application, metadata: {name: shop}, status: {operationState: null}}]
  verdict: REVERTS
- name: no self-heal, and only its own paths count
  target: Deployment/web
  request: {count: 5}
  with: [*noHealing, *behind, {kind: Application, metadata: {name: shop, annotations: {argocd.argoproj.io/manifest-generate-paths: .}}}]
  says: ["when its source changes"]
  verdict: UNTIL_NEXT_DEPLOY
- name: a sync that failed on an earlier revision is tried again
  target: Deployment/web
  request: {count: 5}
  with: [*behind, {kind: Application, metadata: {name: shop}, status: {operationState: {phase: Failed}}}]
  verdict: REVERTS
- name: automation switched off
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {automated: {enabled: false}}}}
  says: ["next manual sync"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: manual sync needs no argocd-cm
  target: Deployment/web
  request: {count: 5}
  with:
  - &manual {kind: Application, metadata: {name: shop}, spec: {syncPolicy: null}}
  denied: [ConfigMap]
  raises: [GITOPS_WILL_REVERT:warning]
  omits: ["argocd-cm"]
- name: a failed sync stops self-heal
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop}, status: {operationState: {phase: Failed}}}
  says: ["the last one failed"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: skip-reconcile
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop, annotations: {argocd.argoproj.io/skip-reconcile: "true"}}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: gone from the source
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop}, status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web, requiresPruning: true}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: ignored but not respected
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]}}
  says: ["add RespectIgnoreDifferences=true"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: ignored and respected
  target: Deployment/web
  request: {count: 5}
  with:
  - &respecting {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}}}
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a parent is ignored
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec]}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a pointer that only starts alike
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replica]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: no group is the core group
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{kind: Deployment, jsonPointers: [/spec/replicas]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: globs
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: "*", kind: "{Dep*,StatefulSet}", jsonPointers: [/spec/replicas]}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: another name
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, name: api, jsonPointers: [/spec/replicas]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: another namespace
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, namespace: blog, jsonPointers: [/spec/replicas]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: jq
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jqPathExpressions: [.spec.replicas]}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: jq that is not understood
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jqPathExpressions: [".. | .replicas?"]}]}}
  says: ["unless the jq expression"]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: trusting the HPA does not cover a scale
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [kube-controller-manager]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: trusting us
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [styrmin]}]}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: trusting a manager that this write does not use
  target: Deployment/web
  request: {count: 5}
  fieldManager: ci
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [styrmin]}]}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: the annotation on the object
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/ignore-differences: "jsonPointers: [/spec/replicas]"}}}
  verdict: UNKNOWN
  says: [3.5 and older do not]
  misses: [GITOPS_WILL_REVERT]
- name: a rule that leaves out the group
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{kind: Deployment, jsonPointers: [/spec/replicas]}]}}]
  verdict: REVERTS
  says: ["add group: apps"]
- name: a rule without a group, for another kind
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{kind: Service, jsonPointers: [/spec/replicas]}]}}]
  verdict: REVERTS
  omits: ["add group"]
- name: a RollingSync syncs an Application that is not automated
  target: Deployment/web
  request: {count: 5}
  with:
  - {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: all, namespace: gitops}, spec: {strategy: {type: RollingSync}}}
  - {kind: Application, metadata: {name: shop, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: all, uid: uid-applicationset-all, controller: true}]}, spec: {syncPolicy: null}}
  verdict: UNKNOWN
  says: [RollingSync]
- name: argocd-cm for the kind
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations.ignoreDifferences.apps_Deployment: "jsonPointers: [/spec/replicas]"}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: argocd-cm for another kind
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations.ignoreDifferences.apps_StatefulSet: "jsonPointers: [/spec/replicas]"}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: argocd-cm for all
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations.ignoreDifferences.all: "jsonPointers: [/spec/replicas]"}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: argocd-cm in the older form
  target: Deployment/web
  request: {count: 5}
  with:
  - *respecting
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations: '{apps/Deployment: {ignoreDifferences: "jsonPointers: [/spec/replicas]"}}'}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: argocd-cm is denied
  target: Deployment/web
  request: {count: 5}
  denied: [ConfigMap]
  says: ["get configmaps in namespace gitops"]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: the Application is denied
  target: Deployment/web
  request: {count: 5}
  denied: [Application]
  raises: [NOT_CHECKED]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: the Application lives elsewhere
  target: Deployment/web
  request: {count: 5}
  without: [Application/shop]
  says: ["is not in this cluster"]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT, NOT_CHECKED]
- name: a namesake deploys to another cluster
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Application, metadata: {name: shop}, spec: {destination: {server: "https://other.example.com"}}, status: {resources: [{kind: Service, name: x}]}}
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: an Application outside the namespace of Argo CD
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "team_shop:apps/Deployment:shop/web"}}}
  - {kind: Application, metadata: {name: shop, namespace: team}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: a copied tracking id
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:apps/Deployment:shop/api", kubectl.kubernetes.io/last-applied-configuration: null}, managedFields: null}}
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: tracking by label
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: null}, labels: {app.kubernetes.io/instance: shop}}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: tracking by label in a table
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: null}, labels: {app.kubernetes.io/instance: shop}}}
  - *byHand
  mode: [wide, brief]
  verdict: REVERTS
- name: tracking by a label of another name
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: null}, labels: {example.com/app: shop}}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: the label of a chart
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: null}, labels: {app.kubernetes.io/instance: shop}, managedFields: null}}
  - {kind: Application, metadata: {name: shop}, status: {resources: []}}
  misses: [GITOPS_WILL_REVERT]
  omits: ["Argo CD"]
- name: only the field manager shows
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: null}, labels: {example.com/app: shop}}}
  without: [Application/shop]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: clear does not take a respected count for the declared one
  target: Deployment/web
  request: {action: clear}
  with:
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]}}
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: argocd-controller, operation: Update, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 7}}
  - {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"replicas": 5}}'}}}
  ledger: [{key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 7, replaced: 3, from: 5, to: 7}}]
  says: ["returns to 3"]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: server-side, whatever an old annotation says
  target: Deployment/web
  request: {count: 5}
  with:
  - &applied {kind: Deployment, metadata: {name: web, managedFields: [{manager: argocd-controller, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  - *omitting
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: server-side after our write
  target: Deployment/web
  with:
  - &byUs {kind: Deployment, metadata: {name: web, managedFields: [{manager: argocd-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  - *manual
  ledger: [{key: declared_argocd_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  says: ["back to 3"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: server-side, still in sync long after our write
  target: Deployment/web
  with:
  - *byUs
  ledger: [{key: declared_argocd_deployment.apps_web, entry: {at: "2026-01-05T11:00:00Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: server-side, out of sync and nothing noted
  target: Deployment/web
  with:
  - *byUs
  - &outOfSync {kind: Application, metadata: {name: shop}, status: {resources: [{group: apps, kind: Deployment, namespace: shop, name: web, status: OutOfSync}]}}
  - *manual
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: under an HPA
  target: Deployment/web
  with:
  - &scaler {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  raises: [HPA_REPLICAS_IN_MANIFEST]
  misses: [GITOPS_WILL_REVERT]
- name: under an HPA that it trusts
  target: Deployment/web
  with:
  - *scaler
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [kube-controller-manager]}]}}
  misses: [HPA_REPLICAS_IN_MANIFEST]
  verdict: AUTOSCALED
- name: a respected sync may have copied the count of the HPA
  target: Deployment/web
  request: {count: 5}
  with:
  - *scaler
  - *respecting
  - {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: Deployment, managedFieldsManagers: [kube-controller-manager]}]}}
  says: ["back to the declared value"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: a floor on a declared minimum
  target: Deployment/web
  request: {count: 5, hold: floor}
  with:
  - *omitting
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:autoscaling/HorizontalPodAutoscaler:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"minReplicas": 2, "maxReplicas": 8}}'}}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  says: ["minReplicas of", "back to 2"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
- name: the remedy for a declared maximum keeps the request's bounds
  target: Deployment/web
  request: {action: bound, max: 20}
  with:
  - *omitting
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:autoscaling/HorizontalPodAutoscaler:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"minReplicas": 2, "maxReplicas": 8}}'}}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  says: ["maxReplicas of", "deployment/web --max=20 --hold"]
  raises: [GITOPS_WILL_REVERT:error]
- name: a floor on a minimum that is left out
  target: Deployment/web
  request: {count: 5, hold: floor}
  with:
  - *omitting
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:autoscaling/HorizontalPodAutoscaler:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"maxReplicas": 8}}'}}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  misses: [GITOPS_WILL_REVERT]
- name: a KEDA pause that the manifest does not mention
  target: Deployment/web
  request: {count: 5, hold: pin}
  with:
  - *omitting
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:keda.sh/ScaledObject:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"metadata": {"annotations": {}}}'}}, spec: {minReplicaCount: 1, scaleTargetRef: {name: web}}}
  misses: [GITOPS_WILL_REVERT]
- name: a KEDA pause that the manifest sets otherwise
  target: Deployment/web
  request: {count: 5, hold: pin}
  with:
  - *omitting
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:keda.sh/ScaledObject:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"metadata": {"annotations": {"autoscaling.keda.sh/paused-replicas": "3"}}}', "autoscaling.keda.sh/paused-replicas": "3"}}, spec: {minReplicaCount: 1, scaleTargetRef: {name: web}}}
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:error]
