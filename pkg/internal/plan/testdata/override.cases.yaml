objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 5
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
  status: {observedGeneration: 1, replicas: 5, updatedReplicas: 5, readyReplicas: 5, availableReplicas: 5}
cases:
- name: an override that holds
  target: Deployment/web
  ledger:
  - key: &key workload_deployment.apps_web
    entry: &override {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: 3, from: 3, to: 5, by: ada, at: "2026-01-05T09:00:00Z"}
  misses: [OVERRIDE_DRIFT, OVERRIDE_SET]
  quiet: true
  source: OVERRIDE
  display: 5 (override)
- name: check lists an override with its author and age
  target: Deployment/web
  mode: [audit]
  ledger: [{key: *key, entry: *override}]
  raises: ["OVERRIDE_SET:info"]
  misses: [STOPPED]
  says: [by ada 3h ago, scale deployment/web --clear]
- name: the count has left the override
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 7}}]
  ledger: [{key: *key, entry: *override}]
  raises: [OVERRIDE_DRIFT]
  says: [the count is 7, has changed it since, --replicas=5]
- name: a command that was killed before its write
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}]
  ledger: [{key: *key, entry: *override}]
  raises: [OVERRIDE_DRIFT]
  says: [the command from 3 to 5 ended before its write]
- name: the entry of a deleted namesake does not apply
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, uid: newer}, spec: {replicas: 7}}]
  ledger: [{key: *key, entry: *override}]
  misses: [OVERRIDE_DRIFT]
  omits: [override]
- name: check lists the entry of a deleted namesake
  mode: [audit]
  with: [{kind: Deployment, metadata: {name: web, uid: newer}}]
  ledger: [{key: *key, entry: *override}]
  raises: ["OVERRIDE_LEFT_OVER:info"]
  says: [kubectl patch configmap styrmin-ledger-]
- name: the entry of a live workload is not left over
  mode: [audit]
  ledger: [{key: *key, entry: *override}]
  misses: [OVERRIDE_LEFT_OVER]
- name: clear returns to the recorded count
  target: Deployment/web
  request: {action: clear}
  ledger: [{key: *key, entry: *override}]
  says: ["returns to 3, the recorded count"]
- name: clear prefers the count that is declared now
  target: Deployment/web
  request: {action: clear}
  with:
  - kind: Deployment
    metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":4}}'}}
  ledger: [{key: *key, entry: *override}]
  says: [returns to 4, declares now]
- name: a stop keeps the count in its cell
  target: Deployment/web
  mode: [audit]
  with: &atZero
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0}}
  ledger:
  - key: *key
    entry: &stopped {kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 80, source: MANIFEST}, from: 80, to: 0}
  raises: ["STOPPED:info"]
  quiet: true
  display: "80 (manifest), stopped: 0 pods"
- name: a start prints its count, and is no slipped digit
  target: Deployment/web
  request: {action: start}
  with: *atZero
  ledger: [{key: *key, entry: *stopped}]
  misses: [LARGE_CHANGE]
  says: [returning to 80]
- name: starting all leaves a single stop alone
  target: Deployment/web
  request: {action: start, all: true}
  with: *atZero
  ledger: [{key: *key, entry: *stopped}]
  outcome: SKIPPED
  says: [stopped by name]
- name: a start takes no pods away
  target: Deployment/web
  request: {action: start}
  ledger: [{key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 2}}}]
  says: [runs 5 already]
- name: a start with nothing to return to
  target: Deployment/web
  request: {action: start}
  with: *atZero
  outcome: FAILED
  says: [no stop is recorded]
- name: a stop needs the ledger
  target: Deployment/web
  request: {action: stop}
  denied: [ConfigMap]
  raises: ["NOT_RECORDED:error"]
  writes: []
- name: a stop is recorded with the count that ran
  target: Deployment/web
  request: {action: stop}
  ledgerAfter: {*key : {stop: {count: 5}, override: null}}
- name: zero does not need the ledger
  target: Deployment/web
  request: {count: 0}
  denied: [ConfigMap]
  raises: ["NOT_RECORDED:warning"]
- name: a negative count makes an entry damaged
  target: Deployment/web
  ledger: [{key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: -1}}]
  raises: [LEDGER_ENTRY_DAMAGED]
  omits: [5 (override)]
- name: an entry cannot name a path
  mode: [audit]
  ledger: [{key: *key, entry: {kind: Deployment.apps, name: ../secrets/x, uid: u, override: 5}}]
  raises: [LEDGER_ENTRY_DAMAGED]
  misses: [OVERRIDE_LEFT_OVER]
