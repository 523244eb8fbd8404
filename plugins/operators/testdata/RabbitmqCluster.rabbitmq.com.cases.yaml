objects:
- apiVersion: rabbitmq.com/v1beta1
  kind: RabbitmqCluster
  metadata: {name: mq}
  spec: {replicas: 3}
runs:
- {name: mq-server, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: StatefulSet/mq-server
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale rabbitmqcluster.rabbitmq/mq --replicas=5']
- name: it grows by a patch
  request: {count: 5}
  quiet: true
  raises: ["OPERATOR_RULE:info"]
  writes: [save workload_rabbitmqcluster.rabbitmq.com_mq, patch rabbitmqcluster.rabbitmq/mq spec.replicas=5]
- {name: a row needs no pods, mode: [wide, brief], denied: [Pod], quiet: true}
- {name: a user who may read only pods, denied: [StatefulSet], progress: {count: 3, says: "cannot be told"}}
- {name: an even number, request: {count: 4}, raises: ["OPERATOR_RULE:warning"]}
- {name: a shrink, request: {count: 1}, raises: ["OPERATOR_RULE:error"], writes: []}
- {name: a shrink that was written, set: {spec: {replicas: 1}}, raises: ["OPERATOR_RULE:warning"], progress: {count: 1, deadEnd: true}}
- {name: the way back from it, set: {spec: {replicas: 1}}, request: {count: 3}, quiet: true}
- {name: its child differs, target: StatefulSet/mq-server, set: {spec: {replicas: 1}}, raises: [OWNER_COUNT_DIFFERS], verdict: UNKNOWN}
- {name: its child agrees, target: StatefulSet/mq-server, misses: [OWNER_COUNT_DIFFERS], verdict: HOLDS}
- {name: a stop, request: {action: stop}, quiet: true}
- name: from zero to the earlier count
  set: {metadata: {annotations: {rabbitmq.com/before-zero-replicas-configured: "3"}}, spec: {replicas: 0}}
  runs: [{name: mq-server, replicas: 0}]
  request: {count: 3}
  quiet: true
  progress: {count: 0, done: true}
- name: from zero to more
  set: {metadata: {annotations: {rabbitmq.com/before-zero-replicas-configured: "3"}}, spec: {replicas: 0}}
  runs: [{name: mq-server, replicas: 0}]
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
- name: an override in the spec
  set: {spec: {override: {statefulSet: {spec: {replicas: 3}}}}}
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
- name: the child of a paused one
  target: StatefulSet/mq-server
  set: {metadata: {labels: {rabbitmq.com/pauseReconciliation: "true"}}}
  request: {count: 0}
  raises: ["OWNED_BY_CONTROLLER:warning"]
  omits: [would set its count back]
- name: a wait that ran out quotes the operator
  mode: [impatient]
  set: {status: {conditions: [{type: AllReplicasReady, status: "False", reason: NotAllPodsReady}, {type: ClusterAvailable, status: "True"}]}}
  raises: [OPERATOR_REPORTS]
  says: ['AllReplicasReady=False NotAllPodsReady']
  omits: [ClusterAvailable]
- {name: at rest nothing is quoted, misses: [OPERATOR_REPORTS]}
- name: paused
  set: {metadata: {labels: {rabbitmq.com/pauseReconciliation: "true"}}}
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 5, deadEnd: true}
