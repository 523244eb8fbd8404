apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: RayCluster.ray.io
title: KubeRay
upstream:
  repository: github.com/ray-project/kuberay
  version: v1.7.0
  commit: feeaf72facab4881ba2b179248bb67315634e229
  crd: ray-operator/config/crd/bases/ray.io_rayclusters.yaml
variables:
  low: item.?minReplicas.orValue(0)
  high: item.?maxReplicas.orValue(2147483647)
  autoscaled: spec.?enableInTreeAutoscaling.orValue(false)
stopped:
- when: spec.?suspend.orValue(false)
  message: spec.suspend is set
  remedy: {text: to end that, kubectl: [patch, 'raycluster.ray/{{ name }}', --type=merge, -p, '{"spec":{"suspend":false}}']}
- when: item.?suspend.orValue(false)
  message: the group {{ component }} has suspend set
counts:
- path: spec.workerGroupSpecs[groupName].replicas
  default: 0
  podsPerReplica: item.?numOfHosts.orValue(1)
  podLabels: {ray.io/cluster: '{{ name }}', ray.io/group: '{{ component }}'}
  replica:
    pods: [{template: 'item.?template.orValue({})', count: 'item.?numOfHosts.orValue(1)'}]
  autoscaler:
    when: variables.autoscaled
    name: Ray's autoscaler
    range: '{{ variables.low }}-{{ variables.high }}'
    remedy: {text: 'to keep at least {{ count }}, raise minReplicas of the group {{ component }}'}
  rules:
  - when: count < variables.low || count > variables.high
    effect: Clamps
    message: >-
      the group {{ component }} allows {{ variables.low }}-{{ variables.high }},
      so KubeRay runs {{ count < variables.low ? variables.low : variables.high }} in place of {{ count }}
    remedy: {text: change minReplicas or maxReplicas of that group first}
  - when: count < previous && variables.autoscaled
    effect: Ignores
    message: with enableInTreeAutoscaling, KubeRay removes only the workers that Ray's autoscaler names
    remedy: {text: 'lower maxReplicas of the group {{ component }} instead'}
