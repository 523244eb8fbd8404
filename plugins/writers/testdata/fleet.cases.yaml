objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {objectset.rio.cattle.io/id: default-repo-site, meta.helm.sh/release-name: site, meta.helm.sh/release-namespace: shop}
    managedFields: [{manager: fleetagent, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:metadata: {f:annotations: {f:meta.helm.sh/release-name: {}}}, f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: GITOPS, display: 2 (fleet)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- {name: in a downstream cluster, request: {count: 3}, raises: ["WRITER_WILL_REVERT:warning"], verdict: UNKNOWN, omits: [helm upgrade]}
- name: with correctDrift
  with: [{apiVersion: fleet.cattle.io/v1alpha1, kind: BundleDeployment, metadata: {name: repo-site, namespace: cluster-local}, spec: {correctDrift: {enabled: true}}}]
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:warning"]
  verdict: REVERTS
- name: --hold cannot help
  with: [{apiVersion: fleet.cattle.io/v1alpha1, kind: BundleDeployment, metadata: {name: repo-site, namespace: cluster-local}, spec: {correctDrift: {enabled: true}}}]
  request: {count: 3, lasting: true}
  raises: ["WRITER_WILL_REVERT:error"]
  writes: []
- name: without it
  with: [{apiVersion: fleet.cattle.io/v1alpha1, kind: BundleDeployment, metadata: {name: repo-site, namespace: cluster-local}, spec: {}}]
  request: {count: 3}
  verdict: UNTIL_NEXT_DEPLOY
