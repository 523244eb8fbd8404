objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 6
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 10m}}}]}}
cases:
- name: a change is saved together with the override
  target: Deployment/web
  request: {count: 8, change: INC-1, named: true, reason: peak, expiresIn: 3600000000000}
  writes: [save workload_deployment.apps_web, save changes-workload_deployment.apps_web, scale deployment/web 6 -> 8]
  ledgerAfter:
    &changes changes-workload_deployment.apps_web:
      changes: [{name: INC-1, reason: peak, count: 8, expires: "2026-01-05T13:00:00Z", was: {deployment/web: {count: 6}}}]
- name: a count that it has already makes no change
  target: Deployment/web
  request: {count: 6, change: c-abcdef}
  writes: []
- name: a change past its expiry
  target: Deployment/web
  ledger: &expired
  - &override {key: &key workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 6, replaced: 2, from: 4, to: 6}}
  - key: *changes
    entry:
      {kind: Deployment.apps, name: web, uid: uid-deployment-web, recorded: {count: 6}, changes: [
        {name: first, named: true, count: 4, was: {deployment/web: {count: 2}}},
        {name: second, named: true, count: 6, reason: peak, expires: "2026-01-05T10:00:00Z", was: {deployment/web: {count: 4}}}]}
  raises: [CHANGE_EXPIRED:warning]
  misses: [CHANGE_STANDS]
  says: [change second (peak), expired 120m ago, undo second, superseded by second]
- name: a change before its expiry
  target: Deployment/web
  mode: [audit]
  ledger: &standing
  - *override
  - key: *changes
    entry:
      {kind: Deployment.apps, name: web, uid: uid-deployment-web, recorded: {count: 6}, changes: [
        {name: second, named: true, count: 6, expires: "2026-01-05T12:00:01Z", was: {deployment/web: {count: 2}}}]}
  raises: [CHANGE_STANDS:info]
  misses: [CHANGE_EXPIRED]
- name: an undo makes the earlier change stand again
  target: Deployment/web
  request: {undo: [second]}
  ledger: *expired
  misses: [UNDO_LEFT_FIELD]
  writes: [scale deployment/web 6 -> 4, save changes-workload_deployment.apps_web, save workload_deployment.apps_web]
  ledgerAfter: {*key : {override: 4, replaced: 2}, *changes : {changes: [{name: first}], ended: [{name: second}]}}
- name: a later change stays, and inherits the way back
  target: Deployment/web
  request: {undo: [first]}
  ledger: *expired
  writes: [save changes-workload_deployment.apps_web]
  ledgerAfter: {*changes : {changes: [{name: second, was: {deployment/web: {count: 2}}}]}}
- name: an undo leaves a count that someone has set since
  target: Deployment/web
  request: {undo: [second]}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}]
  ledger: *standing
  raises: [UNDO_LEFT_FIELD:warning]
  says: [stays at 9, would have returned to 2]
  writes: [save changes-workload_deployment.apps_web, delete workload_deployment.apps_web]
- name: an undo that was killed after its write leaves nothing to warn of
  target: Deployment/web
  request: {undo: [second]}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}]
  ledger: *standing
  misses: [UNDO_LEFT_FIELD]
  ledgerAfter: {*key : null}
- name: a factor counts from before the change that the target has
  target: Deployment/web
  request: {times: "2", change: second, named: true}
  ledger: *expired
  writes: [save workload_deployment.apps_web, save changes-workload_deployment.apps_web, scale deployment/web 6 -> 8]
- name: a factor is exact, and rounds up
  target: Deployment/web
  request: {times: "1.1"}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 10}}]
  ledgerAfter: {*key : {override: 11}}
- name: a factor below 1 never stops a workload
  target: Deployment/web
  request: {times: "0.01"}
  ledgerAfter: {*key : {override: 1}}
- name: a factor skips a workload at 0
  target: Deployment/web
  request: {times: "2"}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}]
  outcome: SKIPPED
- name: a count that the first release set over a change supersedes it
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 7}}]
  ledger:
  - {key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 7, replaced: 2, from: 6, to: 7}}
  - &second {key: *changes, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, recorded: {count: 6}, changes: [{name: second, count: 6}]}}
  says: [superseded by recorded-]
- name: a change that the first release cleared is gone
  target: Deployment/web
  ledger: [*second]
  omits: [second]
- name: a damaged entry of another target is not this one's finding
  target: Deployment/web
  ledger: [{key: changes-workload_deployment.apps_api, entry: {changes: [{name: "$(reboot)", count: 1}]}}]
  quiet: true
  verdict: HOLDS
- name: an expiry waits for an autoscaler that runs above its own maximum
  target: Deployment/web
  request: {expired: true}
  with:
  - &hpa
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 20}
  ledger: &widened
  - key: hold_hpa_Deployment.apps_web
    entry:
      {kind: Deployment.apps, name: web, mode: floor, bound: {hold: {max: 20}},
       autoscalers: [{name: web, uid: uid-horizontalpodautoscaler-web, settings: {max: {before: 5, from: 5, to: 20}}}]}
  - key: *changes
    entry:
      {kind: Deployment.apps, name: web, uid: uid-deployment-web, recorded: {autoscaler: {max: 20}},
       changes: [{name: room, autoscaler: {max: 20}, expires: "2026-01-05T10:00:00Z"}]}
  raises: [UNDO_POSTPONED:warning]
  outcome: SKIPPED
  writes: []
- name: an expiry goes ahead once the load has fallen
  target: Deployment/web
  request: {expired: true}
  with: [*hpa, {kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}]
  ledger: *widened
  misses: [UNDO_POSTPONED]
  writes: [patch horizontalpodautoscaler/web spec.maxReplicas=5, delete hold_hpa_Deployment.apps_web, save changes-workload_deployment.apps_web]
- name: a maximum below the minimum takes that along
  target: Deployment/web
  request: {action: bound, max: 1}
  with: [*hpa]
  writes: [save hold_hpa_Deployment.apps_web, patch horizontalpodautoscaler/web spec.minReplicas=1 spec.maxReplicas=1, scale deployment/web 6 -> 1]
- name: a minimum is stored as a floor that the first release accepts
  target: Deployment/web
  request: {action: bound, min: 4}
  with: [*hpa]
  ledgerAfter: {hold_hpa_Deployment.apps_web: {mode: floor, count: 4, bound: {hold: {min: 4}}}}
- name: a held step down is a pin
  target: Deployment/web
  request: {by: -2, lasting: true}
  with: [*hpa]
  ledgerAfter: {hold_hpa_Deployment.apps_web: {mode: pin, count: 4}}
- name: bounds need an autoscaler
  target: Deployment/web
  request: {action: bound, max: 9}
  outcome: FAILED
  says: [--min and --max need an HPA]
