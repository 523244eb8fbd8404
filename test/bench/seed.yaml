# The workload that the benchmark's cluster holds many copies of.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: seed-app
  labels: {app.kubernetes.io/name: seed-app, app.kubernetes.io/part-of: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: seed-app}
  template:
    metadata:
      labels: {app.kubernetes.io/name: seed-app, app.kubernetes.io/part-of: shop}
    spec:
      containers:
      - name: app
        image: registry.example/seed-app:TAG
        ports: [{name: http, containerPort: 8080}]
        env:
        - {name: LOG_LEVEL, value: info}
        - {name: LISTEN, value: ":8080"}
        readinessProbe: {httpGet: {path: /ready, port: http}}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {memory: 256Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: seed-app
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: seed-app}
  minReplicas: 2
  maxReplicas: 8
  metrics:
  - type: Resource
    resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}
