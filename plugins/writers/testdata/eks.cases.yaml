objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    managedFields: [{manager: eks, operation: Apply, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: MANIFEST, display: 2 (eks)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- name: another count
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:warning"]
  verdict: UNTIL_NEXT_DEPLOY
  says: ['aws eks update-addon']
  omits: [in the manifest]
- name: an add-on that leaves the count out
  set: {metadata: {managedFields: [{manager: eks, operation: Apply, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:selector: {}}}}]}, spec: {replicas: 1}}
  request: {count: 3}
  misses: [WRITER_WILL_REVERT]
  verdict: HOLDS
