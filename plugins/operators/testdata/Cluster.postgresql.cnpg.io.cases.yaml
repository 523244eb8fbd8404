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
  says: [failover included]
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
- name: release 1.29 sets the count back
  set: {spec: {maxSyncReplicas: 2}}
  with: [{kind: Pod, metadata: {name: ledger-1, annotations: {cnpg.io/operatorVersion: 1.29.2}}}]
  request: {count: 2}
  raises: ["POSTGRES_BELOW_SYNC_REPLICAS:error"]
  verdict: REVERTS
- name: release 1.30 halts
  set: {spec: {maxSyncReplicas: 2}}
  with: [{kind: Pod, metadata: {name: ledger-1, annotations: {cnpg.io/operatorVersion: 1.30.0}}}]
  request: {count: 2}
  raises: ["POSTGRES_BELOW_SYNC_REPLICAS:error"]
  verdict: HOLDS
  says: ['stays written']
- name: the phase of a halted cluster
  set: {spec: {instances: 2, maxSyncReplicas: 2}, status: {phase: Invalid cluster definition}}
  progress: {count: 2, deadEnd: true}
- name: that phase, once the count is mended
  set: {spec: {instances: 4, maxSyncReplicas: 2}, status: {phase: Invalid cluster definition}}
  progress: {count: 4}
- name: an HPA may go below the standbys
  set: {spec: {maxSyncReplicas: 2}}
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ledger}, minReplicas: 1, maxReplicas: 5}}]
  raises: ["POSTGRES_BELOW_SYNC_REPLICAS:warning"]
  says: ['hpa/scaler may go to 1']
- name: an HPA that may not
  set: {spec: {maxSyncReplicas: 2}}
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ledger}, minReplicas: 3, maxReplicas: 5}}]
  misses: [POSTGRES_BELOW_SYNC_REPLICAS]
- name: the count is not to be removed from a manifest
  mode: [offline]
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler}, spec: {scaleTargetRef: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ledger}, minReplicas: 3, maxReplicas: 5}}]
  raises: [HPA_REPLICAS_IN_MANIFEST]
  says: ['keep spec.instances']
  omits: [remove spec.instances]
- name: a VPA that changes pods
  with: [{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ledger}, updatePolicy: {updateMode: "Recreate"}}}]
  raises: ["OPERATOR_RULE:warning"]
- name: a VPA that only recommends
  with: [{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: ledger}, updatePolicy: {updateMode: "Off"}}}]
  misses: [OPERATOR_RULE]
- name: a manifest above the CPU quota
  mode: [offline]
  set: {spec: {resources: {requests: {cpu: "4"}}, storage: {size: 100Gi}}}
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {requests.cpu: "5"}}}]
  raises: [QUOTA_EXCEEDED]
- name: a manifest above the storage quota
  mode: [offline]
  set: {spec: {resources: {requests: {cpu: "4"}}, storage: {size: 100Gi}}}
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {requests.storage: 150Gi}}}]
  raises: [QUOTA_EXCEEDED]
- name: a manifest inside both
  mode: [offline]
  set: {spec: {resources: {requests: {cpu: "4"}}, storage: {size: 100Gi}}}
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {requests.cpu: "12", requests.storage: 300Gi}}}]
  misses: [QUOTA_EXCEEDED]
- {name: supervised alone, mode: [offline], set: {spec: {instances: 1, primaryUpdateStrategy: supervised}}, raises: ["OPERATOR_RULE:error"]}
- {name: no WAL hints, mode: [offline], set: {spec: {postgresql: {parameters: {wal_log_hints: "off"}}}}, raises: ["OPERATOR_RULE:error"]}
- {name: no WAL hints alone, mode: [offline], set: {spec: {instances: 1, postgresql: {parameters: {wal_log_hints: "off"}}}}, quiet: true}
- name: hibernating
  set: {metadata: {annotations: {cnpg.io/hibernation: "on"}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
- name: the loop is disabled
  set: {metadata: {annotations: {cnpg.io/reconciliationLoop: disabled}}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
