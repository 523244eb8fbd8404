apiVersion: apps/v1
kind: Deployment
metadata: {name: reviews}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: reviews}
  template:
    metadata:
      labels: {app: reviews}
    spec:
      containers:
      - name: reviews
        image: registry.example/shop/reviews:1.0.0
        resources:
          requests: {cpu: 100m, memory: 128Mi}
