apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Service.serving.knative.dev
title: Knative
upstream:
  repository: github.com/knative/serving
  version: knative-v1.23.0
  commit: 98e5ef90aa7033797aa0a61ef97f3ff7e49a3944
  crd: config/core/300-resources/service.yaml
instead: set the annotation autoscaling.knative.dev/min-scale on its Revision, or for good in spec.template, which makes a new revision
