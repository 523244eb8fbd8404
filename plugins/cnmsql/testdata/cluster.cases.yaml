scalable: [Cluster.mysql.cnmsql.co]
objects:
- apiVersion: mysql.cnmsql.co/v1alpha1
  kind: Cluster
  metadata: {name: orders}
  spec: {instances: 3, storage: {size: 5Gi}, resources: {requests: {cpu: "1", memory: 1Gi}}}
  status:
    observedGeneration: 1
    instances: 3
    readyInstances: 3
    currentPrimary: orders-1
    targetPrimary: orders-1
    labelSelector: mysql.cnmsql.co/cluster=orders
    phase: Ready
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: orders-1, labels: &labels {mysql.cnmsql.co/cluster: orders, mysql.cnmsql.co/instance: any}}
  <<: &pod
    apiVersion: v1
    kind: Pod
    spec: {nodeName: big, containers: [{name: mysql, lifecycle: {preStop: {exec: {command: [manager, instance, prestop]}}}}]}
    status: {phase: Running, conditions: [{type: Initialized, status: "True"}, {type: Ready, status: "True"}]}
- {<<: *pod, metadata: {name: orders-2, labels: *labels}}
- {<<: *pod, metadata: {name: orders-3, labels: *labels}}
- {<<: *pod, metadata: {name: orders-backup-7, labels: {mysql.cnmsql.co/cluster: orders}}}
- apiVersion: v1
  kind: Node
  metadata: {name: big}
  status: {allocatable: {cpu: "64", memory: 256Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
cases:
- name: a healthy cluster
  target: Cluster/orders
  quiet: true
  verdict: HOLDS
  says: [orders-1 primary ready big, orders-3 replica ready big, "orders-primary allows none", "orders-replicas allows 0", Write throughput does not grow]
  omits: [orders-backup-7]
  progress: {count: 3, done: true, says: ready 3/3}
- {name: a healthy row needs no pods, target: Cluster/orders, mode: [wide, brief], denied: [Pod], quiet: true}
- name: a shrink names what goes and what stays
  target: Cluster/orders
  request: {count: 2}
  quiet: true
  misses: [MYSQL_BELOW_SYNC_REPLICAS, MYSQL_PRIMARY_STRANDED, MYSQL_PRIMARY_RESTARTS, MYSQL_NO_FAULT_TOLERANCE_GAIN]
  says: [orders-3 replica ready big removed; volume orders-3 stays]
- name: growth uses a kept volume again
  target: Cluster/orders
  request: {count: 5}
  with: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: orders-4, labels: *labels}}]
  quiet: true
  says: ["orders-4 replica no pod - added, on its kept volume", "orders-5 replica no pod - added, cloned from the primary"]
- {name: zero, target: Cluster/orders, request: {count: 0}, raises: ["INVALID_REPLICA_COUNT:error"], misses: [MYSQL_PRIMARY_STRANDED]}
- {name: stopping everything skips it, target: Cluster/orders, request: {action: stop, all: true}, outcome: SKIPPED, says: [at least 1 instance]}

- name: at maxSyncReplicas
  target: Cluster/orders
  request: {count: 2}
  with: [&sync2 {kind: Cluster, metadata: {name: orders}, spec: {minSyncReplicas: 2, maxSyncReplicas: 2}}]
  raises: ["MYSQL_BELOW_SYNC_REPLICAS:error"]
  says: [takes at least 3 instances, '{"spec":{"minSyncReplicas":1,"maxSyncReplicas":1}}']
  omits: [writes wait]
- name: one above maxSyncReplicas
  target: Cluster/orders
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: orders}, spec: {minSyncReplicas: 1, maxSyncReplicas: 1}}]
  misses: [MYSQL_BELOW_SYNC_REPLICAS]
- name: required durability is lost
  target: Cluster/orders
  request: {count: 2}
  with: [*sync2, {kind: Cluster, metadata: {name: orders}, spec: {mysql: {semiSync: {enabled: true, dataDurability: required}}}}]
  says: ["writes wait in vain for 2 acknowledgements from 1 replica until timeoutMillis"]
- name: preferred durability lowers the acknowledgements
  target: Cluster/orders
  request: {count: 2}
  with: [*sync2, {kind: Cluster, metadata: {name: orders}, spec: {mysql: {semiSync: {enabled: true}}}}]
  says: [acknowledged by 1 replica instead of 2]
- name: growing towards maxSyncReplicas is not refused
  target: Cluster/orders
  request: {count: 4}
  with: [{kind: Cluster, metadata: {name: orders}, spec: {maxSyncReplicas: 4}}]
  raises: ["MYSQL_BELOW_SYNC_REPLICAS:warning"]
- name: a manifest with the default count
  target: Cluster/orders
  mode: [offline, audit]
  with: [{kind: Cluster, metadata: {name: orders}, spec: {instances: null, maxSyncReplicas: 1}, status: null}]
  raises: ["MYSQL_BELOW_SYNC_REPLICAS:error"]
  says: [set the count to 2]
- name: a minimum with no maximum
  target: Cluster/orders
  mode: [offline, audit]
  with: [{kind: Cluster, metadata: {name: orders}, spec: {minSyncReplicas: 1}, status: null}]
  raises: ["MYSQL_BELOW_SYNC_REPLICAS:error"]
  says: ["maxSyncReplicas is 0, below minSyncReplicas of 1"]

- name: the primary would be stranded
  target: Cluster/orders
  request: {count: 2}
  with: [&third {kind: Cluster, metadata: {name: orders}, status: {currentPrimary: orders-3, targetPrimary: orders-3}}]
  raises: ["MYSQL_PRIMARY_STRANDED:error"]
  says: [kubectl cnmsql promote orders orders-1 -n shop, unplanned failover, orders-3 primary ready big stranded]
- name: the primary is the last that stays
  target: Cluster/orders
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: orders}, status: {currentPrimary: orders-2, targetPrimary: orders-2}}]
  misses: [MYSQL_PRIMARY_STRANDED]
- name: a diverged replica is not offered
  target: Cluster/orders
  request: {count: 2}
  with: [*third, {kind: Cluster, metadata: {name: orders}, status: {divergedInstances: [orders-1]}}]
  says: [promote orders orders-2]
- name: the target of a switchover would be stranded
  target: Cluster/orders
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: orders}, status: {targetPrimary: orders-3}}]
  raises: ["MYSQL_PRIMARY_STRANDED:error"]
  says: [the target of a switchover is orders-3]
- name: the switchover away is under way
  target: Cluster/orders
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: orders}, status: {currentPrimary: orders-3}}]
  raises: ["MYSQL_PRIMARY_STRANDED:error"]
  says: [wait until the switchover to orders-1 has finished]
- name: a primary that is stranded for good
  target: Cluster/orders
  with: [*third, {kind: Cluster, metadata: {name: orders}, spec: {instances: 1}, status: {readyInstances: 1}}]
  raises: [MYSQL_PRIMARY_STRANDED]
  says: [--replicas=3, orders-3 keeps running]
  progress: {count: 1, deadEnd: true, says: never fails over}

- name: a group shrunk to one
  target: Cluster/orders
  request: {count: 1}
  with: [&group {kind: Cluster, metadata: {name: orders}, spec: {replication: {mode: groupReplication}}}]
  raises: ["MYSQL_QUORUM_AT_RISK:error"]
  says: [all 3 members keep running, left running]
- name: a group shrunk to two
  target: Cluster/orders
  request: {count: 2}
  with: [*group]
  raises: ["MYSQL_NO_FAULT_TOLERANCE_GAIN:warning"]
  misses: [MYSQL_QUORUM_AT_RISK]
  says: [survives 0 failures, allows no eviction]
- name: a group that is stuck above one
  target: Cluster/orders
  with: [*group, {kind: Cluster, metadata: {name: orders}, spec: {instances: 1}, status: {readyInstances: 1}}]
  raises: [MYSQL_QUORUM_AT_RISK]
  progress: {count: 1, deadEnd: true, says: "leaves orders-2, orders-3 running"}
- {name: a fourth member, target: Cluster/orders, request: {count: 4}, with: [*group], raises: [MYSQL_NO_FAULT_TOLERANCE_GAIN], says: [no fault tolerance over 3]}
- {name: a fifth member, target: Cluster/orders, request: {count: 5}, with: [*group], quiet: true, says: [orders-group has maxUnavailable 2]}

- {name: down to one, target: Cluster/orders, request: {count: 1}, raises: ["MYSQL_PRIMARY_RESTARTS:error"], misses: [MYSQL_QUORUM_AT_RISK], says: [orders-1 primary ready big restarts]}
- name: up from one
  target: Cluster/orders
  request: {count: 2}
  with:
  - &single {kind: Cluster, metadata: {name: orders}, spec: {instances: 1}, status: {readyInstances: 1}}
  - {kind: Pod, metadata: {name: orders-1}, spec: {containers: [{name: mysql}]}}
  without: [Pod/orders-2, Pod/orders-3]
  raises: ["MYSQL_PRIMARY_RESTARTS:error"]
- name: down to one without the hook
  target: Cluster/orders
  request: {count: 1}
  with: [{kind: Cluster, metadata: {name: orders}, spec: {enableSwitchoverOnDrain: false, enablePDB: false}}]
  misses: [MYSQL_PRIMARY_RESTARTS]
  says: [spec.enablePDB is false, A VPA does not evict a single instance]
- name: the restart after a shrink is waited for
  target: Cluster/orders
  with: [*single]
  without: [Pod/orders-2, Pod/orders-3]
  progress: {count: 1, says: orders-1 is yet to restart}
- name: the restart after growth is waited for
  target: Cluster/orders
  with: [{kind: Pod, metadata: {name: orders-1}, spec: {containers: [{name: mysql}]}}]
  progress: {count: 3, says: orders-1 is yet to restart}

- name: a late release shrinks to one with no restart
  target: Cluster/orders
  request: {count: 1}
  with:
  - &late
    kind: Pod
    metadata: {name: orders-1}
    spec: {containers: [{name: mysql, lifecycle: {preStop: {exec: {command: [manager, instance, prestop, --cluster-name=orders]}}}}]}
  quiet: true
  misses: [MYSQL_PRIMARY_SWITCHES]
- {name: and is done with the hook in place, target: Cluster/orders, with: [*single, *late], without: [Pod/orders-2, Pod/orders-3], progress: {count: 1, done: true}}
- {name: a hook at one instance shows a late release, target: Cluster/orders, request: {count: 2}, with: [*single], without: [Pod/orders-2, Pod/orders-3], quiet: true}
- name: a late release switches over
  target: Cluster/orders
  request: {count: 2}
  with: [*third, *late]
  raises: ["MYSQL_PRIMARY_SWITCHES:warning"]
  misses: [MYSQL_PRIMARY_STRANDED]
  says: ["switched over, then removed"]
- {name: which is no dead end, target: Cluster/orders, with: [*third, *late, *single], progress: {count: 1, says: orders-3 still running}}
- {name: but not in a group, target: Cluster/orders, request: {count: 2}, with: [*third, *late, *group], raises: ["MYSQL_PRIMARY_STRANDED:error"]}
- name: a release that does not show
  target: Cluster/orders
  request: {count: 1}
  with: [*third]
  denied: [Pod]
  raises: ["MYSQL_PRIMARY_STRANDED:warning", "MYSQL_PRIMARY_RESTARTS:warning"]
- name: a Job clones
  target: Cluster/orders
  with:
  - &four {kind: Cluster, metadata: {name: orders}, spec: {instances: 4}}
  - &join {apiVersion: v1, kind: Pod, metadata: {name: orders-4-join-x, labels: &joining {mysql.cnmsql.co/bootstrap-instance: orders-4}}}
  progress: {count: 4, says: "ready 3/4, orders-4 cloning"}
- name: the Job's pod finds no node
  target: Cluster/orders
  with: [*four, *join, {kind: Pod, metadata: {name: orders-4-join-x}, status: {conditions: [{type: PodScheduled, status: "False", message: no room}]}}]
  progress: {count: 4, says: "is unscheduled: no room"}
- name: the Job has failed
  target: Cluster/orders
  with: [*four, {apiVersion: batch/v1, kind: Job, metadata: {name: orders-4-join, labels: *joining}, status: {conditions: [{type: Failed, status: "True"}]}}]
  progress: {count: 4, deadEnd: true, says: job/orders-4-join has failed}

- name: a failed instance
  target: Cluster/orders
  with: [{kind: Cluster, metadata: {name: orders}, status: {phase: Degraded, phaseReason: it crashed, failedInstances: [orders-2]}}]
  raises: [MYSQL_UNHEALTHY]
  says: [reports orders-2 as failed, it crashed]
- name: growth shows as Degraded
  target: Cluster/orders
  with:
  - {kind: Cluster, metadata: {name: orders}, spec: {instances: 4}, status: {phase: Degraded, readyInstances: 2, conditions: [{type: Ready, status: "False"}]}}
  - {kind: Pod, metadata: {name: orders-3}, status: {phase: Pending, conditions: null}}
  misses: [MYSQL_UNHEALTHY]
  progress: {count: 4, says: "ready 2/4, orders-3 cloning, 1 to be created"}
- name: Ready while a surplus pod runs
  target: Cluster/orders
  with: [&two {kind: Cluster, metadata: {name: orders}, spec: {instances: 2}, status: {instances: 2, readyInstances: 2}}]
  progress: {count: 2, says: orders-3 still running}
- {name: without pods the status decides, target: Cluster/orders, with: [*two], denied: [Pod], raises: [NOT_CHECKED], progress: {count: 2, done: true}}
- {name: a stale status, target: Cluster/orders, with: [{kind: Cluster, metadata: {name: orders, generation: 2}}], progress: {count: 3, says: has not seen the count}}
- {name: above a floor, target: Cluster/orders, progress: {count: 2, atLeast: true, done: true}}

- name: an HPA with no window
  target: Cluster/orders
  with:
  - &hpa
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: orders}
    spec: {scaleTargetRef: &ref {apiVersion: mysql.cnmsql.co/v1alpha1, kind: Cluster, name: orders}, minReplicas: 3, maxReplicas: 7}
  raises: [MYSQL_HPA_NO_STABILIZATION]
  misses: [MYSQL_HPA_UNSAFE_MINIMUM]
- name: an HPA with a window
  target: Cluster/orders
  with: [*hpa, {kind: HorizontalPodAutoscaler, metadata: {name: orders}, spec: {behavior: {scaleUp: {stabilizationWindowSeconds: 300}}}}]
  misses: [MYSQL_HPA_NO_STABILIZATION]
- name: an HPA that can strand the primary
  target: Cluster/orders
  with: [*hpa, *third, {kind: HorizontalPodAutoscaler, metadata: {name: orders}, spec: {minReplicas: 2}}]
  raises: [MYSQL_HPA_UNSAFE_MINIMUM]
  says: [strands the primary orders-3, raise the minimum of hpa/orders to 3]
- name: a VPA in the default mode
  target: Cluster/orders
  with: [&vpa {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: orders}, spec: {targetRef: *ref}}]
  raises: [MYSQL_VPA_EVICTS_PRIMARY]
  says: [allows no eviction]
- {name: an HPA may take a late release to one, target: Cluster/orders, with: [*hpa, *late, &one {kind: HorizontalPodAutoscaler, metadata: {name: orders}, spec: {minReplicas: 1}}], misses: [MYSQL_HPA_UNSAFE_MINIMUM]}
- {name: but not an early one, target: Cluster/orders, with: [*hpa, *one], raises: [MYSQL_HPA_UNSAFE_MINIMUM]}
- {name: a VPA with no budget in its way, target: Cluster/orders, with: [*vpa, {kind: Cluster, metadata: {name: orders}, spec: {enablePDB: false}}], says: [causes a switchover]}
- name: new instances ask for what the VPA recommends
  target: Cluster/orders
  request: {count: 4}
  with:
  - *vpa
  - {kind: VerticalPodAutoscaler, metadata: {name: orders}, status: {recommendation: {containerRecommendations: [{containerName: mysql, target: {cpu: "4"}}]}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: cpu}, spec: {hard: {requests.cpu: "5"}}, status: {hard: {requests.cpu: "5"}, used: {requests.cpu: "3"}}}
  raises: [QUOTA_EXCEEDED]
- name: a VPA that resizes in place
  target: Cluster/orders
  with: [*vpa, {kind: VerticalPodAutoscaler, metadata: {name: orders}, spec: {updatePolicy: {updateMode: InPlaceOrRecreate}}}]
  misses: [MYSQL_VPA_EVICTS_PRIMARY]
- {name: a VPA on a single instance, target: Cluster/orders, with: [*vpa, *single], without: [Pod/orders-2, Pod/orders-3], misses: [MYSQL_VPA_EVICTS_PRIMARY]}

- name: each instance brings a claim
  target: Cluster/orders
  request: {count: 5}
  with:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: disks}, spec: {hard: {requests.storage: 20Gi}}, status: {hard: {requests.storage: 20Gi}, used: {requests.storage: 15Gi}}}
  raises: [QUOTA_EXCEEDED]

- name: a manifest that lowers both counts together
  target: Cluster/orders
  with: [*sync2]
  manifest: {spec: {instances: 2, minSyncReplicas: 1, maxSyncReplicas: 1}}
  misses: [MYSQL_BELOW_SYNC_REPLICAS]
- {name: a manifest that strands the live primary, target: Cluster/orders, with: [*third], manifest: {spec: {instances: 2}}, raises: ["MYSQL_PRIMARY_STRANDED:error"]}
- {name: a new cluster restarts nothing, target: Cluster/orders, manifest: {metadata: {name: fresh}}, quiet: true}
- name: a resized manifest still meets a quota on ephemeral storage
  target: Cluster/orders
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: disk}, spec: {hard: {requests.ephemeral-storage: 2Gi}}, status: {hard: {requests.ephemeral-storage: 2Gi}, used: {requests.ephemeral-storage: "0"}}}]
  manifest: {spec: {resources: {requests: {cpu: "7", ephemeral-storage: 1Gi}}}}
  raises: [QUOTA_EXCEEDED]
