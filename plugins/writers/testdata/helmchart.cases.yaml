objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {meta.helm.sh/release-name: site, meta.helm.sh/release-namespace: shop}
    managedFields: [{manager: helm, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- {apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: site, namespace: kube-system}, spec: {targetNamespace: shop}}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: GITOPS, display: 2 (helmchart)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- name: another count
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:warning"]
  verdict: UNTIL_NEXT_DEPLOY
  misses: [HELM_UPGRADE_RESETS]
  omits: [post-renderer]
- name: a HelmChart for another namespace
  with: [{kind: HelmChart, metadata: {name: site}, spec: {targetNamespace: other}}]
  source: CHART
