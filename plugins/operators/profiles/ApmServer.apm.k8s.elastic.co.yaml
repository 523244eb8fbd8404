apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: ApmServer.apm.k8s.elastic.co
title: ECK
upstream:
  repository: github.com/elastic/cloud-on-k8s
  version: v3.5.0
  commit: 7b93383d8ec1569ba99bdf9e59ad70a813fe99f8
  crd: config/crds/v1/all-crds.yaml
paused:
- when: annotations[?'eck.k8s.elastic.co/managed'].orValue('') == 'false'
  message: the annotation eck.k8s.elastic.co/managed is false
  remedy: {text: to end that, kubectl: [annotate, 'apmserver.apm/{{ name }}', eck.k8s.elastic.co/managed-]}
- when: annotations[?'eck.k8s.elastic.co/pause-orchestration'].orValue('') == 'true'
  message: the annotation eck.k8s.elastic.co/pause-orchestration is true
  remedy: {text: to end that, kubectl: [annotate, 'apmserver.apm/{{ name }}', eck.k8s.elastic.co/pause-orchestration-]}
counts:
- path: spec.count
  scale: true
  default: 0
  children:
    resource: Deployment.apps
    outcomes:
    - verdict: UNTIL_NEXT_DEPLOY
      message: ECK sets {{ spec.?count.orValue(0) }} again when it next changes the Deployment, as after any edit of the ApmServer
