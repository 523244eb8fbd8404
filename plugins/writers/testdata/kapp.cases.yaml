objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {kapp.k14s.io/identity: v1;shop/apps/Deployment/web;apps/v1, kapp.k14s.io/original: '{"spec":{"replicas":2}}'}
    managedFields: [{manager: kapp, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- {name: at rest, quiet: true, verdict: HOLDS, source: MANIFEST, display: 2 (kapp)}
- name: under an HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 1, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
- {name: another count, request: {count: 3}, raises: ["WRITER_WILL_REVERT:warning"], verdict: UNTIL_NEXT_DEPLOY}
