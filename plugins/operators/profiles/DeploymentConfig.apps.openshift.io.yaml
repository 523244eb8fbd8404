apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: DeploymentConfig.apps.openshift.io
title: OpenShift
upstream:
  repository: github.com/openshift/api
  version: August 2026
  commit: 2a3d73913b5a7caec4c57d5c3d04f51106ec4da3
  crd: openapi/openapi.json
counts:
- path: spec.replicas
  scale: true
  default: 0
  selector: "{{ spec.?selector.orValue({}).map(key, key + '=' + spec.selector[key]).join(',') }}"
  children: {resource: ReplicationController, split: true, revisionAnnotation: openshift.io/deployment-config.latest-version}
  rollout:
    waitFor:
    - until: status.?updatedReplicas.orValue(0) >= count
      status: "{{ status.?updatedReplicas.orValue(0) }} updated"
    deadEnds:
    - when: conditions.?Progressing.status.orValue('') == 'False'
      message: "the rollout has failed: {{ conditions.Progressing.?message.orValue('') }}"
  replica:
    pods: [{template: 'spec.?template.orValue({})'}]
  rules:
  - when: count > 0 && spec.?test.orValue(false)
    effect: Clamps
    message: spec.test is set, so OpenShift runs no pods between deployments
    remedy: {text: remove spec.test first}
