objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    managedFields: [{manager: cluster-proportional-autoscaler, operation: Update, subresource: scale, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: AUTOSCALED, source: AUTOSCALER, display: 2 (proportional-autoscaler)}
- {name: another count, request: {count: 4}, raises: ["WRITER_WILL_REVERT:error"], verdict: REVERTS, says: ['ConfigMap']}
- name: another writer
  set: {metadata: {managedFields: [{manager: kubectl, operation: Update, subresource: scale, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]}}
  request: {count: 4}
  misses: [WRITER_WILL_REVERT]
