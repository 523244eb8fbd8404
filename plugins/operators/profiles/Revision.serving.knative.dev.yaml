apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Revision.serving.knative.dev
title: Knative
upstream:
  repository: github.com/knative/serving
  version: knative-v1.23.0
  commit: 98e5ef90aa7033797aa0a61ef97f3ff7e49a3944
  crd: config/core/300-resources/revision.yaml
instead: set its annotations autoscaling.knative.dev/min-scale and max-scale
workloads:
- resource: Deployment.apps
  remedy:
    text: to keep at least {{ count }} in this revision
    kubectl: [annotate, 'revision.serving/{{ name }}', --overwrite, 'autoscaling.knative.dev/min-scale={{ count }}']
