{{- range $name, $app := .Values.app }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
spec:
  {{- with $app.replicas }}
  replicas: {{ . }}
  {{- end }}
  paused: {{ $.Values.paused }}
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      containers:
      - {name: app, image: "registry.k8s.io/pause:3.10", resources: {requests: {cpu: 10m}}}
{{- if $app.max }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ $app.min }}
  maxReplicas: {{ $app.max }}
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
{{- end }}
{{- end }}
