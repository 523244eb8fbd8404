objects:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 2
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: "db:2"}]}}
    volumeClaimTemplates: [{metadata: {name: data}}]
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2, currentRevision: db-b, updateRevision: db-b}
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata:
    name: db-a
    labels: {app: db}
    ownerReferences: &db [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: uid-statefulset-db, controller: true}]
  revision: 1
  data: {spec: {template: {$patch: replace, spec: {containers: [{name: db, image: "db:1"}]}}}}
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata: {name: db-b, labels: {app: db}, ownerReferences: *db}
  revision: 2
  data: {spec: {template: {$patch: replace, spec: {containers: [{name: db, image: "db:2"}]}}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: db-0, labels: &labels {app: db, controller-revision-hash: db-b}, ownerReferences: *db}
  spec: {nodeName: n1}
  status: &ready {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {apiVersion: v1, kind: Pod, metadata: {name: db-1, labels: *labels, ownerReferences: *db}, spec: {nodeName: n1}, status: *ready}

cases:
- name: healthy
  target: StatefulSet/db
  quiet: true
  progress: {count: 2, done: true}
- name: a scale-down that deletes claims
  target: StatefulSet/db
  request: {count: 0}
  with: [&deleting {kind: StatefulSet, metadata: {name: db}, spec: {ordinals: {start: 5}, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}]
  raises: [SCALE_DOWN_DELETES_VOLUMES:error]
  says: ["data-db-5, data-db-6"]
- name: a scale-up under that policy
  target: StatefulSet/db
  request: {count: 3}
  with: [*deleting]
  misses: [SCALE_DOWN_DELETES_VOLUMES]
- name: claims that go only with the set
  target: StatefulSet/db
  request: {count: 1}
  with: [{kind: StatefulSet, metadata: {name: db}, spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}}}]
  misses: [SCALE_DOWN_DELETES_VOLUMES]
  says: ["claims kept, and used again by a later scale-up: data-db-1"]
- name: an unready pod blocks the order
  target: StatefulSet/db
  with: [&unready {kind: Pod, metadata: {name: db-1}, status: {conditions: []}}]
  raises: [PODS_NOT_READY]
  says: [adds and removes no pod until db-1 is ready]
- name: but not in parallel
  target: StatefulSet/db
  with: [*unready, {kind: StatefulSet, metadata: {name: db}, spec: {podManagementPolicy: Parallel}}]
  omits: [OrderedReady]
- name: a refusal that only an event shows
  target: StatefulSet/db
  with:
  - &three {kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3}}
  - &refusal
    apiVersion: v1
    kind: Event
    metadata: {name: e}
    reason: FailedCreate
    involvedObject: {kind: StatefulSet, uid: uid-statefulset-db}
    message: "create Claim data-db-2 for Pod db-2 in StatefulSet db failed error: exceeded quota: disks"
  raises: [REPLICA_FAILURE]
  says: ["exceeded quota: disks"]
- name: an old refusal of a pod that exists now
  target: StatefulSet/db
  with: [*three, *refusal, {kind: Event, metadata: {name: e}, message: "create Pod db-1 in StatefulSet db failed error: exceeded quota: pods"}]
  misses: [REPLICA_FAILURE]
- name: a partition is a steady state
  target: StatefulSet/db
  with:
  - &old {kind: Pod, metadata: {name: db-0, labels: {controller-revision-hash: db-a}}}
  - &mixed {kind: StatefulSet, metadata: {name: db}, status: {updatedReplicas: 1, currentRevision: db-a}}
  - {kind: StatefulSet, metadata: {name: db}, spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}
  quiet: true
  progress: {count: 2, done: true}
  says: [pods below partition 1, "image db:1 → db:2"]
- name: so is OnDelete, even with a bad pod
  target: StatefulSet/db
  with: [*old, *mixed, *unready, {kind: StatefulSet, metadata: {name: db}, spec: {updateStrategy: {type: OnDelete}}}]
  misses: [ROLLOUT_STALLED]
- name: a rolling update that is stuck on its first pod
  target: StatefulSet/db
  with: [*old, *mixed, *unready]
  raises: [ROLLOUT_STALLED]
  says: [is stuck on pod db-1, then delete the stuck pod]
