objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 8
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: web}]}}
  status: {observedGeneration: 1, replicas: 8, updatedReplicas: 8, readyReplicas: 8, availableReplicas: 8}
cases:
- {name: a fraction, target: Deployment/web, request: {malformed: "2.5"}, raises: [VALIDATION_ERROR], says: ["2.5"], outcome: REFUSED}
- {name: a fraction cannot be allowed, target: Deployment/web, request: {malformed: "2.5", allow: [VALIDATION_ERROR]}, outcome: REFUSED}
- {name: a step past the largest count, target: Deployment/web, request: {by: 2147483640}, raises: [VALIDATION_ERROR]}
- {name: a step to the largest count, target: Deployment/web, request: {by: 2147483639}, misses: [VALIDATION_ERROR]}
- {name: a step below zero, target: Deployment/web, request: {by: -9}, raises: [INVALID_REPLICA_COUNT], says: [at most 8]}
- {name: a step to zero, target: Deployment/web, request: {by: -8}, misses: [INVALID_REPLICA_COUNT]}

- {name: above the limit, target: Deployment/web, request: {count: 11, limit: 10}, raises: [REPLICA_COUNT_ABOVE_MAXIMUM]}
- {name: at the limit, target: Deployment/web, request: {count: 10, limit: 10}, misses: [REPLICA_COUNT_ABOVE_MAXIMUM]}
- {name: lowered but above the limit, target: Deployment/web, request: {count: 7, limit: 5}, misses: [REPLICA_COUNT_ABOVE_MAXIMUM]}

- {name: tenfold, target: Deployment/web, request: {count: 80}, raises: ["LARGE_CHANGE:error"], says: [8 to 80]}
- {name: tenfold and allowed, target: Deployment/web, request: {count: 80, allow: [LARGE_CHANGE]}, raises: ["LARGE_CHANGE:warning"]}
- {name: just under tenfold, target: Deployment/web, request: {count: 79}, misses: [LARGE_CHANGE]}
- name: a tenth
  target: Deployment/web
  with: &many [{kind: Deployment, metadata: {name: web}, spec: {replicas: 200}}]
  request: {count: 20}
  raises: [LARGE_CHANGE]
- {name: many to zero, target: Deployment/web, with: *many, request: {count: 0}, misses: [LARGE_CHANGE]}
- {name: many tripled, target: Deployment/web, with: *many, request: {count: 600}, misses: [LARGE_CHANGE]}
- name: zero to fifty
  target: Deployment/web
  with: &none [{kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}]
  request: {count: 50}
  misses: [LARGE_CHANGE]
- {name: zero to fifty-one, target: Deployment/web, with: *none, request: {count: 51}, raises: [LARGE_CHANGE]}
- name: tenfold inside an autoscaler's bounds
  target: Deployment/web
  with:
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 100}
  request: {count: 80}
  misses: [LARGE_CHANGE]

- {name: a failed precondition, target: Deployment/web, request: {count: 9, currentReplicas: 7}, outcome: FAILED, says: [it has 8]}
- {name: a hold with no autoscaler, target: Deployment/web, request: {count: 9, hold: pin}, outcome: FAILED, says: [needs an HPA]}

- name: autoscalers cannot be read
  target: Deployment/web
  denied: [HorizontalPodAutoscaler]
  raises: ["NOT_CHECKED:warning"]
  verdict: UNKNOWN
  says: [list horizontalpodautoscalers.autoscaling in namespace shop]
- {name: everything can be read, target: Deployment/web, misses: [NOT_CHECKED], quiet: true}

- {name: a count without the ledger, target: Deployment/web, denied: [ConfigMap], request: {count: 0}, raises: ["NOT_RECORDED:warning"]}
- {name: a stop without the ledger, target: Deployment/web, denied: [ConfigMap], request: {action: stop}, raises: ["NOT_RECORDED:error"]}
- {name: a stop with the ledger, target: Deployment/web, request: {action: stop}, misses: [NOT_RECORDED]}

- name: a damaged entry
  target: Deployment/web
  ledger: [{key: workload_deployment.apps_web, entry: [1]}]
  raises: [LEDGER_ENTRY_DAMAGED]
  verdict: UNKNOWN
- name: the damaged entry of another
  target: Deployment/web
  ledger: [{key: workload_deployment.apps_api, entry: [1]}]
  misses: [LEDGER_ENTRY_DAMAGED]
- name: a newer ledger is read
  target: Deployment/web
  with: &newer [{apiVersion: v1, kind: ConfigMap, metadata: {name: styrmin-ledger-5}, data: {format: "2"}}]
  raises: ["LEDGER_FORMAT_UNKNOWN:warning"]
  says: ['format "2"']
- {name: a newer ledger is to be written, target: Deployment/web, with: *newer, request: {count: 9}, raises: ["LEDGER_FORMAT_UNKNOWN:error"]}
- name: a newer ledger is passed by
  target: Deployment/web
  with: *newer
  request: {count: 9, allow: [LEDGER_FORMAT_UNKNOWN]}
  raises: ["LEDGER_FORMAT_UNKNOWN:warning", "NOT_RECORDED:warning"]
- name: a ledger of our format
  target: Deployment/web
  with: [{apiVersion: v1, kind: ConfigMap, metadata: {name: styrmin-ledger-5}, data: {format: "1"}}]
  request: {count: 9}
  misses: [LEDGER_FORMAT_UNKNOWN, NOT_RECORDED]

- name: a skipped stop promises no start
  target: StatefulSet/db
  with:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 2
      selector: {matchLabels: {app: db}}
      persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}
      volumeClaimTemplates: [{metadata: {name: data}}]
  request: {action: stop, all: true}
  outcome: SKIPPED
  raises: ["SCALE_DOWN_DELETES_VOLUMES:info"]
  omits: [--start returns]
