objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {addonmanager.kubernetes.io/mode: Reconcile}
    annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'}
    managedFields: [{manager: kubectl-client-side-apply, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: MANIFEST, display: 2 (addon-manager)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- name: another count
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:error"]
  verdict: REVERTS
  says: ['back to 2']
  omits: [next kubectl apply]
- name: an add-on that declares no count
  set: {metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}}
  request: {count: 3}
  misses: [WRITER_WILL_REVERT]
  verdict: HOLDS
- name: an add-on that only has to exist
  set: {metadata: {labels: {addonmanager.kubernetes.io/mode: EnsureExists}}}
  request: {count: 3}
  misses: [WRITER_WILL_REVERT]
- name: --clear returns to what it declares
  set: {spec: {replicas: 5}}
  ledger: [{key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: 4, from: 4, to: 5}}]
  request: {action: clear}
  writes: [scale deployment/web 5 -> 2, delete workload_deployment.apps_web]
