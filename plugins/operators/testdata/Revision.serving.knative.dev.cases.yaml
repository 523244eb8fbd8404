objects:
- apiVersion: serving.knative.dev/v1
  kind: Revision
  metadata: {name: web-1}
  spec: {}
runs:
- {kind: Deployment, name: web-1-deployment, replicas: 1}
cases:
- name: its Deployment leads to min-scale
  target: Deployment/web-1-deployment
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: ['autoscaling.knative.dev/min-scale=3']
- {name: at rest, target: Deployment/web-1-deployment, quiet: true, source: OWNER}
