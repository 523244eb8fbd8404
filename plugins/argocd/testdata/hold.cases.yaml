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
  metadata:
    name: shop
    namespace: gitops
    managedFields: [{manager: argocd-application-controller, operation: Update, fieldsV1: {"f:status": {}}}]
  spec: {destination: {server: "https://kubernetes.default.svc"}, syncPolicy: {automated: {selfHeal: true}}}
cases:
- name: a hold comes before the count
  target: Deployment/web
  request: &hold {count: 5, lasting: true}
  verdict: HOLDS
  quiet: true
  misses: [HOLD_NOT_POSSIBLE]
  omits: [other fields]
  writes: &plain
  - save workload_deployment.apps_web
  - save exempt_deployment.apps_web
  - &edit amend application.argoproj/shop /spec/ignoreDifferences=[{group:apps,jsonPointers:[/spec/replicas],kind:Deployment,name:web,namespace:shop}] /spec/syncPolicy/syncOptions=[RespectIgnoreDifferences=true]
  - scale deployment/web 3 -> 5
  ledgerAfter: {exempt_deployment.apps_web: {edits: [application/shop], fields: [{pointer: /spec/replicas, declared: "3"}]}}
- name: nothing would undo the count
  target: Deployment/web
  request: *hold
  with: [&omitting {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {}}'}}}]
  writes: &unheld [save workload_deployment.apps_web, scale deployment/web 3 -> 5]
- name: the Application ignores the count already
  target: Deployment/web
  request: *hold
  with:
  - &ignoring {kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{group: apps, kind: "*", jsonPointers: [/spec/replicas]}], syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}}}
  writes: *unheld
- name: it does so thanks to another hold, which may end first
  target: Deployment/web
  request: *hold
  with:
  - *ignoring
  - {kind: Application, metadata: {name: shop, annotations: {kubectl-styrmin/holds: '{"holds": [{"for": {"kind": "Deployment.apps", "namespace": "blog", "name": "web"}, "switch": "ignoreDifferences"}]}'}}}
  ledgerAfter: {exempt_deployment.apps_web: {edits: [application/shop]}}
- name: kubectl applies the Application with the list that is edited
  target: Deployment/web
  request: *hold
  with: [{kind: Application, metadata: {name: shop, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"syncPolicy": {"syncOptions": []}}}'}}}]
  says: [the next kubectl apply of application/shop itself would undo its edit]
- name: kubectl applies it without that list
  target: Deployment/web
  request: *hold
  with: [{kind: Application, metadata: {name: shop, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"syncPolicy": {}}}'}}}]
  omits: [kubectl apply of application]
- name: the sync option affects other rules
  target: Deployment/web
  request: *hold
  with: [{kind: Application, metadata: {name: shop}, spec: {ignoreDifferences: [{kind: Secret, jsonPointers: [/data]}]}}]
  says: [also keeps the live values of the other fields that it ignores]
- name: a floor holds the minimum, and no more
  target: Deployment/web
  request: *hold
  with:
  - *omitting
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:autoscaling/HorizontalPodAutoscaler:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"minReplicas": 2, "maxReplicas": 8}}'}}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  misses: [GITOPS_WILL_REVERT]
  ledgerAfter: {exempt_deployment.apps_web: {fields: [{pointer: /spec/minReplicas, declared: "2"}]}}
- name: a stop holds a pause that the manifest sets otherwise
  target: Deployment/web
  request: {action: stop, lasting: true}
  with:
  - *omitting
  - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web, annotations: {argocd.argoproj.io/tracking-id: "shop:keda.sh/ScaledObject:shop/web", kubectl.kubernetes.io/last-applied-configuration: '{"metadata": {"annotations": {"autoscaling.keda.sh/paused-replicas": "3"}}}', "autoscaling.keda.sh/paused-replicas": "3"}}, spec: {minReplicaCount: 1, scaleTargetRef: {name: web}}}
  misses: [GITOPS_WILL_REVERT]
  ledgerAfter: {exempt_deployment.apps_web: {fields: [{pointer: /metadata/annotations/autoscaling.keda.sh~1paused-replicas}]}}
- name: the Application is in another cluster
  target: Deployment/web
  request: *hold
  without: [Application/shop]
  outcome: REFUSED
  raises: [HOLD_NOT_POSSIBLE:error]
  says: [Argo CD Application shop is not in this cluster]
  writes: []
- name: the note is damaged
  target: Deployment/web
  request: *hold
  with: [{kind: Application, metadata: {name: shop, annotations: {kubectl-styrmin/holds: "{"}}}]
  raises: [HOLD_NOT_POSSIBLE]
  says: [is damaged]
  omits: [--hold]
- name: a parent that declares neither list is left alone
  target: Deployment/web
  request: *hold
  with:
  - &child {kind: Application, metadata: {name: shop, annotations: {argocd.argoproj.io/tracking-id: "root:argoproj.io/Application:gitops/shop"}}}
  writes: *plain
- name: a parent that declares one is in another cluster
  target: Deployment/web
  request: *hold
  with: [*child, &options {kind: Application, metadata: {name: shop}, spec: {syncPolicy: {syncOptions: [CreateNamespace=true]}}}]
  raises: [HOLD_NOT_POSSIBLE]
  says: [Argo CD Application root would undo the edit of application/shop]
- name: the controller that writes the status is no parent
  target: Deployment/web
  request: *hold
  with: [*options]
  quiet: true
- name: two Applications deploy each other
  target: Deployment/web
  request: *hold
  with:
  - *child
  - *options
  - {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: root, namespace: gitops, annotations: {argocd.argoproj.io/tracking-id: "shop:argoproj.io/Application:gitops/root"}}, spec: {syncPolicy: {syncOptions: [Validate=false]}}}
  raises: [HOLD_NOT_POSSIBLE]
  says: [deploy each other]
- name: a parent that is a Helm release
  target: Deployment/web
  request: *hold
  with: [*options, {kind: Application, metadata: {name: shop, annotations: {meta.helm.sh/release-name: apps, meta.helm.sh/release-namespace: gitops}}}]
  says: [the next upgrade of Helm release apps may undo the edit of application/shop]
- name: an ApplicationSet comes first, and its template is left alone
  target: Deployment/web
  request: *hold
  with:
  - {kind: Application, metadata: {name: shop, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, name: all, uid: u, controller: true}]}}
  - {apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: all, namespace: gitops}, spec: {template: {}}}
  writes:
  - save workload_deployment.apps_web
  - save exempt_deployment.apps_web
  - amend applicationset.argoproj/all /spec/ignoreApplicationDifferences=[{jsonPointers:[/spec/ignoreDifferences],name:shop},{jsonPointers:[/spec/syncPolicy/syncOptions],name:shop},{jsonPointers:[/metadata/annotations/kubectl-styrmin~1holds],name:shop}]
  - *edit
  - scale deployment/web 3 -> 5
- name: a hold that stands, after a sync has copied the count
  target: Deployment/web
  with: &held
  - kind: Deployment
    metadata:
      name: web
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"replicas": 5}}'}
      managedFields: [{manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
    spec: {replicas: 5}
  - kind: Application
    metadata:
      name: shop
      annotations:
        kubectl-styrmin/holds: >-
          {"holds": [{"for": {"kind": "Deployment.apps", "namespace": "shop", "name": "web"}, "switch": "ignoreDifferences",
          "field": {"kind": "Deployment.apps", "namespace": "shop", "name": "web", "pointer": "/spec/replicas"}}],
          "added": ["a9c637e9ce1c", "2a037e159135", "39105a548d95"], "created": ["/spec/syncPolicy/syncOptions", "/spec/syncPolicy/automated"]}
    spec:
      ignoreDifferences: [{kind: Secret}, {group: apps, kind: Deployment, namespace: shop, name: web, jsonPointers: [/spec/replicas]}]
      syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}
  ledger: &record
  - {key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: 3, from: 3, to: 5}}
  - {key: exempt_deployment.apps_web, entry: {kind: Deployment.apps, name: web, edits: [application/shop], fields: [{uid: uid-deployment-web, pointer: /spec/replicas, declared: "3", echoed: true}]}}
  verdict: HOLDS
  quiet: true
  misses: [HOLD_LOST, HOLD_NOT_RELEASED]
- name: its edit is gone
  target: Deployment/web
  ledger: *record
  raises: [HOLD_LOST:warning]
  says: [application/shop does not have its edit]
- name: its edit cannot be read
  target: Deployment/web
  with: *held
  ledger: *record
  denied: [Application]
  misses: [HOLD_LOST]
- name: a release comes after the count, and leaves the rule of someone else that the note claims
  target: Deployment/web
  request: {action: clear}
  with: *held
  ledger: *record
  writes:
  - save exempt_deployment.apps_web
  - scale deployment/web 5 -> 3
  - amend deployment/web /metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration={spec:{replicas:3}}\n
  - amend application.argoproj/shop /spec/ignoreDifferences=[{kind:Secret}] /spec/syncPolicy/syncOptions=null
  - delete exempt_deployment.apps_web
  - delete workload_deployment.apps_web
- name: a release by a user who may not read the Application
  target: Deployment/web
  request: {action: clear}
  with: *held
  ledger: *record
  denied: [Application]
  raises: [HOLD_NOT_RELEASED:error]
  writes: []
- name: such a user clears a count that is not held
  target: Deployment/web
  request: {action: clear}
  denied: [Application]
  misses: [HOLD_NOT_RELEASED]
- name: a hold whose workload is there
  mode: [audit]
  with: *held
  ledger: *record
  misses: [HOLD_ORPHANED]
- name: a hold whose workload is gone
  mode: [audit]
  with: *held
  without: [Deployment/web]
  raises: [HOLD_ORPHANED:warning]
  says: ["deployment/web in namespace shop, which was deleted", kubectl patch applications.argoproj.io/shop --type=json]
