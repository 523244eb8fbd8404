objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, annotations: {deployment.kubernetes.io/revision: "1"}}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web, tier: front}}
      spec: {containers: [{name: app, image: "web:1"}]}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-a
    labels: {app: web}
    annotations: {deployment.kubernetes.io/revision: "1"}
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: uid-deployment-web, controller: true}]
  spec:
    replicas: 2
    selector: {matchLabels: {app: web, pod-template-hash: a}}
    template:
      metadata: {labels: {app: web, tier: front, pod-template-hash: a}}
      spec: {containers: [{name: app, image: "web:1"}]}
  status: {observedGeneration: 1, replicas: 2, readyReplicas: 2, availableReplicas: 2}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-a-1
    labels: &labels {app: web, pod-template-hash: a}
    ownerReferences: &owner [{apiVersion: apps/v1, kind: ReplicaSet, name: web-a, uid: uid-replicaset-web-a, controller: true}]
  spec: &running {nodeName: n1, containers: [{name: app, image: "web:1"}]}
  status: &ready {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {apiVersion: v1, kind: Pod, metadata: {name: web-a-2, labels: *labels, ownerReferences: *owner}, spec: *running, status: *ready}

cases:
- name: healthy
  target: Deployment/web
  quiet: true
  verdict: HOLDS
  progress: {count: 2, done: true, says: ready 2/2}
- name: a healthy row reads neither pods nor ReplicaSets
  target: Deployment/web
  mode: [wide, brief]
  denied: [Pod, ReplicaSet, Event]
  quiet: true
- name: a manifest without a count, a selector or a status
  target: Deployment/web
  mode: [offline]
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: null, selector: null}, status: null}]
  without: [ReplicaSet/web-a]
  quiet: true
  display: 1 (default)

# When a count is reached.
- name: not before the controller has seen the write
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, generation: 2}}]
  progress: {count: 2, done: false, says: not yet seen}
- name: not by a view from before the write
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}]
  progress: {count: 2, done: false}
- name: not while the pods disagree with the status
  target: Deployment/web
  without: [Pod/web-a-2]
  progress: {count: 2, done: false, says: ready 1/2}
- name: not before minReadySeconds
  target: Deployment/web
  mode: [impatient]
  with: [{kind: Deployment, metadata: {name: web}, spec: {minReadySeconds: 60}, status: {availableReplicas: 1}}]
  progress: {count: 2, done: false, says: "ready 2/2, 1 available"}
  says: [minReadySeconds is 60]
- name: a floor accepts more
  target: Deployment/web
  progress: {count: 1, atLeast: true, done: true}
- name: by status where pods cannot be read
  target: Deployment/web
  denied: [Pod]
  raises: [NOT_CHECKED]
  progress: {count: 2, done: true}
- name: by the name of the ReplicaSet where it cannot be read
  target: Deployment/web
  denied: [ReplicaSet]
  progress: {count: 2, done: true}
- name: pods of another owner and finished pods do not count
  target: Deployment/web
  with:
  - {apiVersion: v1, kind: Pod, metadata: {name: stray, labels: *labels}, status: {phase: Pending}}
  - {apiVersion: v1, kind: Pod, metadata: {name: evicted, labels: *labels, ownerReferences: *owner}, status: {phase: Failed}}
  quiet: true
  progress: {count: 2, done: true}
- name: pods of a deleted namesake do not count
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, uid: another}}]
  progress: {count: 2, done: false, says: ready 0/2}
- name: paused before its first rollout
  target: Deployment/web
  with:
  - kind: Deployment
    metadata: {name: web, annotations: null}
    spec: {paused: true}
    status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0}
  without: [ReplicaSet/web-a, Pod/web-a-1, Pod/web-a-2]
  progress: {count: 2, deadEnd: true, says: paused before its first rollout}

# Pods.
- name: a pod that outlives its grace period
  target: Deployment/web
  with:
  - {apiVersion: v1, kind: Pod, metadata: {name: old, labels: *labels, ownerReferences: *owner, deletionTimestamp: "2026-01-05T11:50:00Z", finalizers: [example.com/drain]}}
  raises: [PODS_TERMINATING:warning]
  says: [example.com/drain]
  progress: {count: 2, done: false, says: 1 terminating}
- name: a pod within its grace period
  target: Deployment/web
  with: &leaving
  - {apiVersion: v1, kind: Pod, metadata: {name: old, labels: *labels, ownerReferences: *owner, deletionTimestamp: "2026-01-05T12:00:10Z", deletionGracePeriodSeconds: 30}}
  misses: [PODS_TERMINATING]
  progress: {count: 2, done: false}
- name: the same pod when a wait has run out
  target: Deployment/web
  mode: [impatient]
  with: *leaving
  raises: [PODS_TERMINATING:warning]
  says: ["grace period of 30s, of which 10s is left"]
- name: unschedulable
  target: Deployment/web
  with:
  - kind: Pod
    metadata: {name: web-a-2}
    spec: {nodeName: null}
    status: &unschedulable
      phase: Pending
      conditions: [{type: PodScheduled, status: "False", message: "0/3 nodes are available: 3 Insufficient cpu. preemption: none found."}]
  raises: [PODS_PENDING:warning]
  says: ["pod web-a-2 cannot be scheduled: 0/3 nodes are available: 3 Insufficient cpu", Stuck pods]
  omits: [none found]
- name: unschedulable for five seconds
  target: Deployment/web
  with: [{kind: Pod, metadata: {name: web-a-2, creationTimestamp: "2026-01-05T11:59:55Z"}, spec: {nodeName: null}, status: *unschedulable}]
  raises: [PODS_PENDING:info]
  misses: [PODS_PENDING:warning]
- name: starting for a minute
  target: Deployment/web
  with:
  - kind: Pod
    metadata: {name: web-a-2, creationTimestamp: "2026-01-05T11:59:00Z"}
    status: &creating {phase: Pending, conditions: [], containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}
  misses: [PODS_PENDING]
  quiet: true
- name: a volume that does not mount
  target: Deployment/web
  with:
  - {kind: Pod, metadata: {name: web-a-2}, status: *creating}
  - {apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, reason: FailedMount, message: 'configmap "site" not found', involvedObject: {kind: Pod, uid: uid-pod-web-a-2}}
  raises: [PODS_PENDING:warning]
  says: ['has not started on node n1: configmap "site" not found']
- name: an image that does not pull needs no grace, and is no dead end
  target: Deployment/web
  with:
  - kind: Pod
    metadata: {name: web-a-2, creationTimestamp: "2026-01-05T11:59:55Z"}
    status: {phase: Pending, conditions: [], containerStatuses: [{name: app, image: "web:1", state: {waiting: {reason: ImagePullBackOff}}}]}
  raises: [PODS_PENDING:warning]
  says: ["cannot pull image web:1"]
  progress: {count: 2, done: false, deadEnd: false}
- name: an invalid image is a dead end
  target: Deployment/web
  with:
  - kind: Pod
    metadata: {name: web-a-2}
    status: &invalid {phase: Pending, conditions: [], containerStatuses: [{name: app, image: "web:1", state: {waiting: {reason: InvalidImageName}}}]}
  progress: {count: 2, deadEnd: true, says: InvalidImageName}
- name: but not in a pod that is about to be removed
  target: Deployment/web
  with:
  - {kind: Pod, metadata: {name: web-a-2}, status: *invalid}
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 1}}
  progress: {count: 1, deadEnd: false}
- name: nor in one that a rollout is about to replace
  target: Deployment/web
  with: [{kind: Pod, metadata: {name: web-a-2}, spec: {containers: [{name: app, image: "WEB:0"}]}, status: *invalid}]
  progress: {count: 2, deadEnd: false}
- name: a crash loop, without the program's output
  target: Deployment/web
  with:
  - kind: Pod
    metadata: {name: web-a-2}
    status:
      conditions: []
      containerStatuses:
      - {name: app, restartCount: 7, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, message: hunter2}}}
  raises: [PODS_NOT_READY:warning]
  says: [restarted 7 times, OOMKilled, kubectl logs web-a-2 -c app --previous]
  omits: [hunter2]
- name: not ready for ten minutes, in a listing
  target: Deployment/web
  mode: [wide, brief]
  with:
  - {kind: Deployment, metadata: {name: web}, status: {readyReplicas: 1, availableReplicas: 1}}
  - {kind: Pod, metadata: {name: web-a-2}, status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-01-05T11:50:00Z"}]}}
  raises: [PODS_NOT_READY:warning]
- name: not ready for ten seconds
  target: Deployment/web
  with: [{kind: Pod, metadata: {name: web-a-2}, status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-01-05T11:59:50Z"}]}}]
  misses: [PODS_NOT_READY]
- name: a quota refuses pods
  target: Deployment/web
  with:
  - kind: Deployment
    metadata: {name: web}
    spec: {replicas: 4}
    status: {conditions: &refused [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: "exceeded quota: team, limited: pods=2"}]}
  raises: [REPLICA_FAILURE]
  says: ["has 2 of 4 pods", "exceeded quota: team", describe resourcequota]
- name: a paused Deployment has the refusal on its ReplicaSet
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 4, paused: true}}
  - {kind: ReplicaSet, metadata: {name: web-a}, status: {conditions: *refused}}
  raises: [REPLICA_FAILURE]
- name: a refusal that no longer matters
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, status: {conditions: *refused}}]
  misses: [REPLICA_FAILURE]

# Settings.
- name: no history
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {revisionHistoryLimit: 0}}]
  raises: [NO_ROLLBACK_HISTORY]
- name: a history of one
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {revisionHistoryLimit: 1}}]
  misses: [NO_ROLLBACK_HISTORY]
- name: its selector matches another's pods
  target: Deployment/web
  with: &canary
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: canary}, spec: {selector: {matchLabels: {app: web, track: canary}}, template: {metadata: {labels: {app: web, track: canary}}}}}
  raises: [SELECTOR_OVERLAP]
  says: [the selector of deployment/web (app=web) also matches the pods of deployment/canary]
- name: another's selector matches its pods, in manifests
  target: Deployment/canary
  mode: [offline]
  with: *canary
  raises: [SELECTOR_OVERLAP]
- name: a selector of expressions alone
  target: Deployment/web
  with:
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: all}, spec: {selector: {matchExpressions: [{key: tier, operator: Exists}]}, template: {metadata: {labels: {tier: back}}}}}
  raises: [SELECTOR_OVERLAP]
- name: a shared label that neither selects by
  target: Deployment/web
  with:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api, tier: front}}}}}
  misses: [SELECTOR_OVERLAP]
- name: a scale-down to the budget's minimum
  target: Deployment/web
  request: {count: 1}
  with:
  - &budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: front}, spec: {minAvailable: 1, selector: {matchLabels: {tier: front}}}}
  raises: [PDB_BLOCKS_EVICTION:warning]
  says: [pdb/front has minAvailable 1]
- name: one above the budget's minimum
  target: Deployment/web
  with: [*budget]
  misses: [PDB_BLOCKS_EVICTION]
- name: no pods leave nothing to evict
  target: Deployment/web
  request: {count: 0}
  with: [*budget]
  misses: [PDB_BLOCKS_EVICTION]
- name: a budget that covers a second workload
  target: Deployment/web
  request: {count: 1}
  with:
  - *budget
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api, tier: front}}}}}
  misses: [PDB_BLOCKS_EVICTION]
- name: a percentage is rounded up
  target: Deployment/web
  with: [*budget, {kind: PodDisruptionBudget, metadata: {name: front}, spec: {minAvailable: 51%}}]
  raises: [PDB_BLOCKS_EVICTION]
- name: a placeholder in a manifest's labels matches the same placeholder
  target: Deployment/web
  mode: [offline]
  with:
  - &placeholder {kind: Deployment, metadata: {name: web}, spec: {template: {metadata: {labels: {tier: "${TIER}"}}}}}
  - *budget
  - {kind: PodDisruptionBudget, metadata: {name: front}, spec: {minAvailable: 100%, selector: {matchLabels: {tier: "${TIER}"}}}}
  raises: [PDB_BLOCKS_EVICTION]
- name: a placeholder in a manifest's labels matches no other value
  target: Deployment/web
  mode: [offline]
  with: [*placeholder, *budget, {kind: PodDisruptionBudget, metadata: {name: front}, spec: {minAvailable: 100%}}]
  misses: [PDB_BLOCKS_EVICTION]
- name: maxUnavailable of zero
  target: Deployment/web
  with: [*budget, {kind: PodDisruptionBudget, metadata: {name: front}, spec: {minAvailable: null, maxUnavailable: 0}}]
  raises: [PDB_BLOCKS_EVICTION]
- name: two replicas on a ReadWriteOnce claim
  target: Deployment/web
  with:
  - &mount {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: uploads}}]}}}}
  - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: uploads}, spec: {accessModes: [ReadWriteOnce]}}
  raises: [SHARED_RWO_VOLUME]
- name: one replica on it
  target: Deployment/web
  request: {count: 1}
  with: [*mount, *claim]
  misses: [SHARED_RWO_VOLUME]
- name: a volume that offers more than was claimed
  target: Deployment/web
  with: [*mount, *claim, {kind: PersistentVolumeClaim, metadata: {name: uploads}, status: {accessModes: [ReadWriteOnce, ReadWriteMany]}}]
  misses: [SHARED_RWO_VOLUME]
- name: replicas kept on one node
  target: Deployment/web
  with: [*mount, *claim, &pinned {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {nodeSelector: {kubernetes.io/hostname: n1}}}}}]
  misses: [SHARED_RWO_VOLUME]
- name: which does not help with ReadWriteOncePod
  target: Deployment/web
  with: [*mount, *claim, *pinned, {kind: PersistentVolumeClaim, metadata: {name: uploads}, spec: {accessModes: [ReadWriteOncePod]}}]
  raises: [SHARED_RWO_VOLUME]

# Owners.
- name: a Deployment's ReplicaSet
  target: ReplicaSet/web-a
  request: {count: 5}
  raises: [OWNED_BY_CONTROLLER:error]
  verdict: REVERTS
  source: OWNER
  says: [kubectl styrmin scale deployment/web --replicas=5]
- name: is only looked at
  target: ReplicaSet/web-a
  quiet: true
  display: 2 (deployment/web)
- name: a bare ReplicaSet
  target: ReplicaSet/web-a
  request: {count: 5}
  with: [{kind: ReplicaSet, metadata: {name: web-a, ownerReferences: null}}]
  misses: [OWNED_BY_CONTROLLER]
- name: a pod leads to its workload
  target: Pod/web-a-1
  says: ["pod/web-a-1 belongs to deployment/web and runs revision 1 (web-a), the current one"]
- name: a pod with no controller
  target: Pod/web-a-1
  with: [{kind: Pod, metadata: {name: web-a-1, ownerReferences: null}}]
  outcome: FAILED
  says: [has no controller]
- name: a pod of a DaemonSet
  target: Pod/web-a-1
  with:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs}}
  - {kind: Pod, metadata: {name: web-a-1, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: uid-daemonset-logs, controller: true}]}}
  outcome: FAILED
  says: ["daemonset/logs, which has no replica count"]
