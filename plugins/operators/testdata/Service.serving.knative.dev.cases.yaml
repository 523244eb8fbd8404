objects:
- apiVersion: serving.knative.dev/v1
  kind: Service
  metadata: {name: web}
  spec: {}
cases:
- {name: it has no count, outcome: FAILED}
