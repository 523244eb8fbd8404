apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Rollout.argoproj.io
title: Argo Rollouts
upstream:
  repository: github.com/argoproj/argo-rollouts
  version: v1.10.0-rc1
  commit: 9f8d111d8f8e3e88b6d7f8bbdf62fd3cd863ef9d
  crd: manifests/crds/rollout-crd.yaml
variables:
  matchLabels: spec.?selector.matchLabels.orValue({})
  # The ReplicaSets that the count is meant for. Older ones go by themselves.
  serving: >-
    children.filter(c, c.metadata.?labels[?'rollouts-pod-template-hash'].orValue('') in
      [status.?stableRS.orValue('-'), status.?currentPodHash.orValue('-')])
  # The controller scales the Deployment of workloadRef down only during the first revision.
  migrates: >-
    spec.?workloadRef.scaleDown.orValue('never') != 'never' && annotations[?'rollout.argoproj.io/revision'].orValue('1') == '1'
related:
  source: {resource: Deployment.apps, name: "{{ spec.?workloadRef.kind.orValue('') == 'Deployment' ? spec.workloadRef.name : '' }}"}
counts:
- path: spec.replicas
  scale: true
  default: 1
  # The selector in the status leaves out the preview of a blue-green release.
  selector: >-
    {{ size(variables.matchLabels) == 0 ? status.?selector.orValue('') :
      variables.matchLabels.map(key, key + '=' + variables.matchLabels[key]).join(',') }}
  children: {resource: ReplicaSet.apps, split: true, revisionAnnotation: rollout.argoproj.io/revision}
  # A canary with traffic routing, and a preview, come on top of the count.
  totalPods: "size(variables.serving) > 0 ? children.map(c, c.spec.replicas).sum() : count"
  waitFor:
  - until: >-
      size(variables.serving) == 0 || variables.serving.map(c, c.spec.replicas).sum() >= count && variables.serving.all(c,
        c.spec.replicas == 0 || c.metadata.?annotations[?'rollout.argoproj.io/desired-replicas'].orValue('') == string(count))
    status: its ReplicaSets are still sized for another count
  deadEnds:
  - when: conditions.?InvalidSpec.status.orValue('') == 'True'
    message: "the controller rejects the Rollout: {{ conditions.InvalidSpec.message }}"
  rollout:
    waitFor:
    - until: status.?phase.orValue('') == 'Healthy' && status.?stableRS.orValue('') == status.?currentPodHash.orValue('')
      status: "the Rollout is {{ status.?phase.orValue('new') }}"
    deadEnds:
    - when: status.?phase.orValue('') == 'Degraded'
      message: "the Rollout is degraded: {{ status.?message.orValue('') }}"
      remedy: {text: 'to go back', kubectl: [argo, rollouts, undo, '{{ name }}']}
    - when: spec.?paused.orValue(false)
      message: spec.paused is set
  replica:
    pods: [{template: 'spec.?template.orValue({})'}]
  rules:
  - when: related.source.exists(d, d.spec.?replicas.orValue(1) > 0)
    effect: Notes
    message: >-
      deployment/{{ spec.workloadRef.name }}, which has its template, runs {{ related.source[0].spec.?replicas.orValue(1) }} more
      under the same labels; those pods do not count here
workloads:
- resource: Deployment.apps
  name: "{{ spec.?workloadRef.kind.orValue('') == 'Deployment' ? spec.workloadRef.name : '' }}"
  unowned: true
  outcomes:
  - when: count > 0 && variables.migrates && status.?phase.orValue('') == 'Healthy'
    verdict: REVERTS
    severity: error
    message: rollout/{{ name }} takes its template from this Deployment, and scales it to 0 when it next syncs
    remedy: &rollout {text: to scale what serves, kubectl: [styrmin, scale, 'rollout.argoproj/{{ name }}', '--replicas={{ count }}']}
  - when: count > 0 && variables.migrates
    verdict: REVERTS
    severity: warning
    message: rollout/{{ name }} takes its template from this Deployment, and both run until the Rollout is healthy and scales it to 0
    remedy: *rollout
  - when: count > 0
    verdict: HOLDS
    severity: warning
    message: rollout/{{ name }} takes its template from this Deployment, and the pods of both run
    remedy: *rollout
  - verdict: HOLDS
    message: rollout/{{ name }} takes its template from this Deployment, and runs the pods
