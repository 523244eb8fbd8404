apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Canary.flagger.app
title: Flagger
upstream:
  repository: github.com/fluxcd/flagger
  version: v1.44.0
  commit: 15bd6ad555e6c935da55f0ab95977be74c149bd6
  crd: artifacts/flagger/crd.yaml
instead: scale the Deployment that serves its traffic, whose name is its target's with -primary
variables:
  target: "spec.targetRef.kind == 'Deployment' ? spec.targetRef.name : ''"
workloads:
- resource: Deployment.apps
  name: '{{ variables.target }}-primary'
  outcomes:
  - when: has(spec.autoscalerRef)
    verdict: HOLDS
    message: Flagger leaves this count to the primary's autoscaler
  - verdict: UNTIL_NEXT_DEPLOY
    message: >-
      the next promotion copies the count of deployment/{{ variables.target }}, which starts from this one unless its manifest declares another
    remedy: {text: 'set the count to {{ count }} in the manifest of deployment/{{ variables.target }}, or leave it out there'}
- resource: Deployment.apps
  name: '{{ variables.target }}'
  unowned: true
  outcomes:
  - when: count > 0 && previous == 0 && status.?phase.orValue('Initialized') in ['Initialized', 'Succeeded', 'Failed']
    verdict: UNTIL_NEXT_DEPLOY
    severity: error
    message: canary/{{ name }} sends this Deployment no traffic between releases, and sets it to 0 again after the next
    remedy: &primary
      text: to scale what serves
      kubectl: [styrmin, scale, 'deployment/{{ variables.target }}-primary', '--replicas={{ count }}']
  - when: count > 0
    verdict: UNTIL_NEXT_DEPLOY
    message: canary/{{ name }} sets this Deployment to 0 when a release ends
    remedy: *primary
  - verdict: HOLDS
    message: Flagger keeps this Deployment at 0 between releases, and deployment/{{ variables.target }}-primary serves
