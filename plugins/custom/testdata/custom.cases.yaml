scalable: [Pool.example.com]
objects:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: pools.example.com}
  spec:
    versions:
    - name: v1
      subresources: {scale: {specReplicasPath: .spec.workers.count, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}}
      schema: {openAPIV3Schema: {properties: {spec: {properties: {workers: {properties: {count: {minimum: 1, maximum: 9}}}}}}}}
- {apiVersion: example.com/v1, kind: Pool, metadata: {name: blue}, spec: {workers: {count: 1}}, status: {replicas: 1, selector: pool=blue}}
- apiVersion: v1
  kind: Pod
  metadata: {name: blue-0, labels: {pool: blue}}
  spec: {nodeName: n1}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}

cases:
- name: healthy
  target: Pool/blue
  quiet: true
  progress: {count: 1, done: true, says: ready 1/1}
- name: a status that only echoes the spec
  target: Pool/blue
  with: [{kind: Pod, metadata: {name: blue-0}, status: {conditions: []}}]
  raises: [PODS_NOT_READY]
  progress: {count: 1, done: false, says: ready 0/1}
- name: a status that disagrees with the pods
  target: Pool/blue
  with: [{kind: Pool, metadata: {name: blue}, status: {replicas: 2}}]
  progress: {count: 1, done: false, says: its status counts 2}
- name: an older generation
  target: Pool/blue
  with: [{kind: Pool, metadata: {name: blue, generation: 3}, status: {observedGeneration: 2}}]
  progress: {count: 1, done: false, says: not yet seen}
- name: with no selector the status decides, and that is said
  target: Pool/blue
  request: {count: 2}
  with: [{kind: Pool, metadata: {name: blue}, status: {selector: null}}]
  raises: [NOT_CHECKED:info]
  progress: {count: 1, done: true, says: status counts 1/1}
- name: with no selector a ready count decides
  target: Pool/blue
  with: [{kind: Pool, metadata: {name: blue}, status: {selector: null, readyReplicas: 0}}]
  progress: {count: 1, done: false}
- name: no count yet
  target: Pool/blue
  with: [{kind: Pool, metadata: {name: blue}, spec: null}]
  display: not set
  quiet: true
- name: no count to stop at, while its operator may run a default
  target: Pool/blue
  request: {action: stop}
  with: [{kind: Pool, metadata: {name: blue}, spec: null}]
  outcome: FAILED
  says: [--replicas=0]
- name: no count to step from
  target: Pool/blue
  request: {by: 2}
  with: [{kind: Pool, metadata: {name: blue}, spec: null}]
  outcome: FAILED
  says: [give --replicas]
- name: above the schema's maximum
  target: Pool/blue
  request: {count: 10}
  raises: [INVALID_REPLICA_COUNT:error]
  says: [requires spec.workers.count to be at most 9]
- name: below its minimum
  target: Pool/blue
  request: {count: 0}
  raises: [INVALID_REPLICA_COUNT:error]
- name: at its maximum
  target: Pool/blue
  request: {count: 9}
  misses: [INVALID_REPLICA_COUNT, ADMISSION_DENIED]
- name: the Scale stands in for a definition that cannot be read
  target: Pool/blue
  denied: [CustomResourceDefinition]
  with: [{kind: Pool, metadata: {name: blue}, spec: {workers: null, replicas: 1}}]
  quiet: true
  progress: {count: 1, done: true}
- name: a webhook cannot be asked while the count's field is in doubt
  target: Pool/blue
  request: {count: 2}
  denied: [CustomResourceDefinition]
  with: [{kind: Pool, metadata: {name: blue}, spec: {replicas: 1}}]
  raises: [NOT_CHECKED:info]
  says: [get customresourcedefinitions]
- name: a rejection that the present count gets too locks nobody out
  target: Pool/blue
  request: {count: 2}
  with: [{kind: Pool, metadata: {name: blue, annotations: {case/rejected: the owner label is missing}}}]
  raises: [ADMISSION_DENIED:warning]
  says: [the owner label is missing, the present count of 1 is rejected as well]
- name: the count of a manifest is not tried alone
  target: Pool/blue
  manifest: {spec: {workers: {count: 2}}}
  with: [{kind: Pool, metadata: {name: blue, annotations: {case/rejected: too few}}}]
  misses: [ADMISSION_DENIED]
- name: a wait that has run out quotes conditions and events
  target: Pool/blue
  mode: [impatient]
  with:
  - &failing {kind: Pool, metadata: {name: blue}, spec: {workers: {count: 3}}, status: {conditions: [{type: Ready, status: "False", reason: NoLicence, message: only 1 seat}, {type: Degraded, status: "False"}]}}
  - {apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, reason: ScaleRefused, message: buy more, lastTimestamp: "2026-01-05T11:59:00Z", involvedObject: {apiVersion: example.com/v1, kind: Pool, name: blue, namespace: shop, uid: uid-pool-blue}}
  raises: [OPERATOR_REPORTS]
  says: [Ready=False NoLicence, only 1 seat, ScaleRefused, buy more]
  omits: [Degraded=False]
- name: before it has run out, nothing is quoted
  target: Pool/blue
  with: [*failing]
  misses: [OPERATOR_REPORTS]
- name: a count that is not set is named by its field
  target: Pool/blue
  with: [{kind: Pool, metadata: {name: blue, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {}}'}}, spec: {workers: null}}]
  says: [spec.workers.count is not set]
