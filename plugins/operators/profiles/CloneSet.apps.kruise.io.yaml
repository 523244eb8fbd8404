apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: CloneSet.apps.kruise.io
title: OpenKruise
upstream:
  repository: github.com/openkruise/kruise
  version: v1.9.0
  commit: 07169cfac7b9cf7800dda1b8652f850cc3184132
  crd: config/crd/bases/apps.kruise.io_clonesets.yaml
counts:
- path: spec.replicas
  scale: true
  default: 1
  selector: "{{ status.?labelSelector.orValue('') }}"
  ready: status.?readyReplicas.orValue(0)
  current: status.?replicas.orValue(0)
  rollout:
    waitFor:
    - until: status.?updatedReadyReplicas.orValue(0) >= status.?expectedUpdatedReplicas.orValue(0)
      status: "{{ status.?updatedReadyReplicas.orValue(0) }} updated"
    deadEnds:
    - when: spec.?updateStrategy.paused.orValue(false)
      message: its update is paused
  replica:
    pods: [{template: 'spec.?template.orValue({})'}]
    claims: spec.?volumeClaimTemplates.orValue([]).map(claim, claim.spec)
  rules:
  - when: count < previous && size(spec.?volumeClaimTemplates.orValue([])) > 0
    effect: LosesData
    message: a CloneSet deletes the volume claims of the pods that go
    remedy: {text: 'save their data first, or allow the finding if it is disposable'}
