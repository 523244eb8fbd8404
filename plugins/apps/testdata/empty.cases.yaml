objects: []
cases:
- name: a chart renders an empty count
  target: Deployment/web
  mode: [offline]
  with: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: null}}]
  raises: ["REPLICAS_EMPTY:warning"]
- name: a manifest leaves the count out
  target: Deployment/web
  mode: [offline]
  with: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {}}]
  misses: [REPLICAS_EMPTY]
