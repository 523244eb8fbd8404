apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: InferenceService.serving.kserve.io
title: KServe
upstream:
  repository: github.com/kserve/kserve
  version: v0.20.0
  commit: aaac4e294dae2c7b1aa1886447793f3aa1c30912
  crd: config/crd/full/serving.kserve.io_inferenceservices.yaml
instead: set minReplicas and maxReplicas of its predictor, transformer or explainer
variables:
  part: child.metadata.?labels.component.orValue('predictor')
workloads:
- resource: Deployment.apps
  outcomes:
  - when: child.metadata.?annotations[?'serving.kserve.io/autoscalerClass'].orValue('hpa') != 'none'
    verdict: HOLDS
    message: KServe leaves this count to an autoscaler
  remedy: &minimum
    text: to run at least {{ count }}
    kubectl: [patch, 'inferenceservice.serving/{{ name }}', --type=merge, -p, '{"spec":{"{{ variables.part }}":{"minReplicas":{{ count }}}}}']
autoscalerBounds: *minimum
