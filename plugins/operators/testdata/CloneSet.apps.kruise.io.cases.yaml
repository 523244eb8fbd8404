scalable: [CloneSet.apps.kruise.io]
objects:
- apiVersion: apps.kruise.io/v1beta1
  kind: CloneSet
  metadata: {name: web}
  spec: {replicas: 3}
  status: {replicas: 3, readyReplicas: 3, labelSelector: workload=web}
runs:
- {kind: Pod, name: web, replicas: 3}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- {name: a shrink, request: {count: 2}, quiet: true}
- {name: a shrink with volumes, set: {spec: {volumeClaimTemplates: [{spec: {}}]}}, request: {count: 2}, raises: ["OPERATOR_RULE:error"]}
- {name: rolled out, set: {status: {expectedUpdatedReplicas: 3, updatedReadyReplicas: 3}}, progress: {count: 3, updated: true, done: true}}
- {name: rolling, set: &rolling {status: {expectedUpdatedReplicas: 3, updatedReadyReplicas: 1}}, progress: {count: 3, updated: true, says: 1 updated}}
- {name: a paused update, set: {<<: *rolling, spec: {updateStrategy: {paused: true}}}, progress: {count: 3, updated: true, deadEnd: true, says: its update is paused}}
