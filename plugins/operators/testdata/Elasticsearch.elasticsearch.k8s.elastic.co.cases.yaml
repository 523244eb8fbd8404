objects:
- apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: Elasticsearch
  metadata: {name: logs}
  spec:
    nodeSets:
    - {name: masters, count: 3, config: {node.roles: [master]}}
    - {name: hot, count: 2, config: {node: {roles: [data]}}}
runs:
- {name: logs-es-masters, replicas: 3, labels: {elasticsearch.k8s.elastic.co/statefulset-name: logs-es-masters}}
- {name: logs-es-hot, replicas: 2, labels: {elasticsearch.k8s.elastic.co/statefulset-name: logs-es-hot}}
cases:
- {name: settled, component: hot, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, component: hot, progress: {count: 4}}
- name: its child leads to it
  target: StatefulSet/logs-es-hot
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['--component hot --replicas=4']
- name: a node set is patched
  component: hot
  request: {count: 3}
  quiet: true
  writes: [save workload_elasticsearch.elasticsearch.k8s.elastic.co_logs_hot, patch elasticsearch.elasticsearch/logs spec.nodeSets.1.count=3]
- {name: the last masters, component: masters, request: {count: 0}, raises: ["OPERATOR_RULE:error"]}
- {name: the last masters in a manifest, mode: [offline], set: {spec: {nodeSets: [{name: all, count: 0}]}}, raises: ["OPERATOR_RULE:error"]}
- {name: data nodes may all go, component: hot, request: {count: 0}, quiet: true, raises: ["OPERATOR_RULE:info"]}
- {name: a count in quotes, set: {spec: {nodeSets: [{name: all, count: "3"}]}}, outcome: FAILED, says: ['spec.nodeSets.0.count']}
- {name: an unknown component, component: cold, outcome: FAILED, says: ['it has masters, hot']}
- {name: --all with no kind passes over it, component: hot, request: {action: stop, all: true, anyKind: true}, outcome: SKIPPED, writes: []}
- name: unmanaged
  component: hot
  set: {metadata: {annotations: {eck.k8s.elastic.co/managed: "false"}}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: paused
  component: hot
  set: {metadata: {annotations: {eck.k8s.elastic.co/pause-orchestration: "true"}}}
  request: {count: 3}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 3, deadEnd: true}
- name: a list that Flux no longer owns is not taken for undeclared
  component: hot
  request: {count: 9}
  set:
    metadata:
      labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: shop}
      managedFields: [{manager: kustomize-controller, operation: Apply, fieldsV1: {"f:spec": {"f:version": {}}}}]
  with: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {interval: 10m}}]
  verdict: UNKNOWN
