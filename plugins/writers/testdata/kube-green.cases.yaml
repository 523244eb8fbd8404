objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    managedFields: [{manager: kubectl-create, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- {apiVersion: kube-green.com/v1alpha1, kind: SleepInfo, metadata: {name: night}, spec: {sleepAt: "20:00", wakeUpAt: "08:00"}}
cases:
- {name: by day, request: {count: 3}, quiet: true, verdict: AUTOSCALED, says: ['20:00']}
- name: asleep
  set: {metadata: {managedFields: [{manager: kube-green, operation: Update, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:replicas: {}}}}]}, spec: {replicas: 0}}
  verdict: AUTOSCALED
  display: 0 (kube-green)
- {name: a stop is not woken, request: {action: stop}, verdict: HOLDS}
- {name: with no wake-up, with: [{kind: SleepInfo, metadata: {name: night}, spec: {wakeUpAt: null}}], request: {count: 3}, verdict: REVERTS}
- name: excluded by name
  with: [{kind: SleepInfo, metadata: {name: night}, spec: {excludeRef: [{kind: Deployment, name: web}]}}]
  verdict: HOLDS
- name: not among the included labels
  with: [{kind: SleepInfo, metadata: {name: night}, spec: {includeRef: [{matchLabels: {tier: batch}}]}}]
  verdict: HOLDS
