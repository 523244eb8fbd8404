scalable: [Cluster.postgresql.cnpg.io]
objects:
- apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata: {name: ledger}
  spec: {instances: 3}
  status: {instances: 3, readyInstances: 3, phase: Cluster in healthy state}
- metadata: {name: ledger-1, labels: &labels {cnpg.io/cluster: ledger, cnpg.io/podRole: instance}}
  <<: &pod
    apiVersion: v1
    kind: Pod
    spec: {nodeName: small, containers: [{name: postgres, resources: {requests: {cpu: "1"}}}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {<<: *pod, metadata: {name: ledger-2, labels: *labels}}
- {<<: *pod, metadata: {name: ledger-5, labels: *labels}}
- {<<: *pod, metadata: {name: pooler, labels: {cnpg.io/cluster: ledger, cnpg.io/podRole: pooler}}}
- {apiVersion: v1, kind: Node, metadata: {name: small}, status: {allocatable: {cpu: "5", pods: "110"}, conditions: [{type: Ready, status: "True"}]}}
cases:
- {name: a healthy cluster, target: Cluster/ledger, quiet: true, progress: {count: 3, done: true}}
- {name: a healthy row needs no pods, target: Cluster/ledger, mode: [wide, brief], denied: [Pod], quiet: true}
- {name: one more fits, target: Cluster/ledger, request: {count: 4}, quiet: true, misses: [POSTGRES_SHRINK_DELETES_VOLUMES]}
- {name: two more do not, target: Cluster/ledger, request: {count: 5}, raises: [INSUFFICIENT_CAPACITY]}
- {name: zero, target: Cluster/ledger, request: {count: 0}, raises: ["INVALID_REPLICA_COUNT:error"]}
- name: at maxSyncReplicas
  target: Cluster/ledger
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: ledger}, spec: {maxSyncReplicas: 2}}]
  raises: ["POSTGRES_BELOW_SYNC_REPLICAS:error"]
  verdict: REVERTS
- name: too few for the synchronous number
  target: Cluster/ledger
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: ledger}, spec: {postgresql: {synchronous: {number: 2}}}}]
  raises: ["POSTGRES_BELOW_SYNC_REPLICAS:error"]
  verdict: HOLDS
- name: an outside standby makes up the number
  target: Cluster/ledger
  request: {count: 2}
  with: [{kind: Cluster, metadata: {name: ledger}, spec: {postgresql: {synchronous: {number: 2, standbyNamesPre: [remote]}}}}]
  raises: ["POSTGRES_SHRINK_DELETES_VOLUMES:info"]
  misses: [POSTGRES_BELOW_SYNC_REPLICAS]
- name: ready pods during a switchover
  target: Cluster/ledger
  with: [{kind: Cluster, metadata: {name: ledger}, status: {phase: Switchover in progress}}]
  progress: {count: 3, says: Switchover in progress}
