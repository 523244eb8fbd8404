objects:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 1
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 10Gi}}}}]
  status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- {apiVersion: v1, kind: Node, metadata: {name: big}, status: {allocatable: {pods: "110"}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0}}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: storage}
  spec: {hard: {requests.storage: 25Gi}}
  status: {used: {requests.storage: 10Gi}}
cases:
- name: new claims exceed the quota
  target: StatefulSet/db
  request: {count: 3}
  raises: [QUOTA_EXCEEDED:error]
  says: [so 2 of 3 replicas, '"requests.storage":"30Gi"']
- name: a replica that returns has its claim already
  target: StatefulSet/db
  request: {count: 3}
  with:
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-1}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-2}}
  - {kind: ResourceQuota, metadata: {name: storage}, status: {used: {requests.storage: 30Gi}}}
  quiet: true
  raises: [NOT_CHECKED:info]
  says: [leaves out where each replica's own volumes can be provisioned]
- name: claims that cannot be read may all exist
  target: StatefulSet/db
  request: {count: 3}
  denied: [PersistentVolumeClaim]
  misses: [QUOTA_EXCEEDED]
  raises: [NOT_CHECKED:warning]
- name: with no quota on claims they need not be read
  target: StatefulSet/db
  request: {count: 3}
  denied: [PersistentVolumeClaim]
  without: [ResourceQuota/storage]
  quiet: true
- name: the default storage class has a quota
  target: StatefulSet/db
  request: {count: 2}
  with:
  - {kind: ResourceQuota, metadata: {name: storage}, spec: {hard: {fast.storageclass.storage.k8s.io/persistentvolumeclaims: "0"}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}
  raises: [QUOTA_EXCEEDED:error]
- name: another storage class has a quota
  target: StatefulSet/db
  request: {count: 2}
  with:
  - {kind: ResourceQuota, metadata: {name: storage}, spec: {hard: {fast.storageclass.storage.k8s.io/persistentvolumeclaims: "0"}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}}
  misses: [QUOTA_EXCEEDED]
- name: a claim above a LimitRange's maximum
  target: StatefulSet/db
  request: {count: 2}
  with: [{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 5Gi}}]}}]
  raises: [QUOTA_EXCEEDED:error]
  says: ["data-db-1 asks for 10Gi, above the maximum of 5Gi"]
- name: a kept claim ties its replica to a zone with no node
  target: StatefulSet/db
  request: {count: 2}
  with:
  - &kept {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-1}, spec: {volumeName: disk}}
  - &disk
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: disk}
    spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [gone]}]}]}}}
  raises: [INSUFFICIENT_CAPACITY:warning, VOLUME_CLAIM_REUSED:info]
  says: [so 1 of 2 replicas, claim data-db-1 is reused]
- name: a kept claim in a zone that has one
  target: StatefulSet/db
  request: {count: 2}
  with: [*kept, *disk, {kind: Node, metadata: {name: big, labels: {zone: gone}}}]
  misses: [INSUFFICIENT_CAPACITY, NOT_CHECKED]
- name: a kept claim beyond the count
  target: StatefulSet/db
  request: {count: 2}
  with: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-2}, spec: {volumeName: disk}}, *disk]
  misses: [INSUFFICIENT_CAPACITY, VOLUME_CLAIM_REUSED]
