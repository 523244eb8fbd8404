objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {configmanagement.gke.io/managed: enabled}
    managedFields: [{manager: configsync.gke.io, operation: Apply, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: GITOPS, display: 2 (config-sync)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- {name: another count, request: {count: 3}, raises: ["WRITER_WILL_REVERT:error"], verdict: REVERTS}
- name: mutations are ignored
  set: {metadata: {annotations: {client.lifecycle.config.k8s.io/mutation: ignore}}}
  request: {count: 3}
  misses: [WRITER_WILL_REVERT]
  verdict: HOLDS
- name: a pin on an HPA of its source
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, managedFields: [{manager: configsync.gke.io, operation: Apply, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:maxReplicas: {}}}}]}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  request: {count: 2, hold: pin}
  raises: ["WRITER_WILL_REVERT:error"]
  says: ['maxReplicas of']
