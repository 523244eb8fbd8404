apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Elasticsearch.elasticsearch.k8s.elastic.co
title: ECK
upstream:
  repository: github.com/elastic/cloud-on-k8s
  version: v3.5.0
  commit: 7b93383d8ec1569ba99bdf9e59ad70a813fe99f8
  crd: config/crds/v1/all-crds.yaml
holdsData: true
variables:
  # A node has every role unless its config lists them.
  masters: >-
    spec.nodeSets.filter(set, [set.?config[?'node.roles'].or(set.?config.node.roles).orValue(['master'])].all(roles,
      type(roles) != list || 'master' in roles))
paused:
- when: annotations[?'eck.k8s.elastic.co/managed'].orValue('') == 'false'
  message: the annotation eck.k8s.elastic.co/managed is false
  remedy: {text: to end that, kubectl: [annotate, 'elasticsearch.elasticsearch/{{ name }}', eck.k8s.elastic.co/managed-]}
- when: annotations[?'eck.k8s.elastic.co/pause-orchestration'].orValue('') == 'true'
  message: the annotation eck.k8s.elastic.co/pause-orchestration is true
  remedy: {text: to end that, kubectl: [annotate, 'elasticsearch.elasticsearch/{{ name }}', eck.k8s.elastic.co/pause-orchestration-]}
counts:
- path: spec.nodeSets[name].count
  default: 0
  podLabels: {elasticsearch.k8s.elastic.co/statefulset-name: '{{ name }}-es-{{ component }}'}
  children: {resource: StatefulSet.apps, name: '{{ name }}-es-{{ component }}'}
  rules:
  - when: >-
      count == 0 && variables.masters.exists(set, set.name == component) &&
      !variables.masters.exists(set, set.name != component && set.?count.orValue(0) > 0)
    effect: Refuses
    message: '{{ component }} has the last master nodes, and ECK rejects a cluster without one'
    remedy: {text: to keep one master, replicas: 1}
  - when: count < previous
    effect: Notes
    message: ECK moves the shards off each node that goes, which can outlast --timeout, and then deletes its volume
