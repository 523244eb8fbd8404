objects:
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {schedule: "0 3 * * *", suspend: false}}
cases:
- name: a stop saves before it suspends
  target: CronJob/report
  request: {action: stop, all: true}
  writes: [save cronjob_report, patch cronjob/report spec.suspend=true]
  ledgerAfter: {cronjob_report: {name: report, uid: uid-cronjob-report, all: true}}
  verdict: HOLDS
  quiet: true
- name: one that someone else suspended is not recorded
  target: CronJob/report
  request: {action: stop, all: true}
  with: &suspended
  - {kind: CronJob, metadata: {name: report, generation: 2}, spec: {suspend: true}}
  outcome: SKIPPED
  writes: []
- name: and is not resumed
  target: CronJob/report
  request: {action: start}
  with: *suspended
  writes: []
- name: one that a controller owns is skipped
  target: CronJob/report
  request: {action: stop, all: true}
  with:
  - {kind: CronJob, metadata: {name: report, ownerReferences: [{apiVersion: a.example/v1, kind: Backup, name: b, uid: b, controller: true}]}}
  outcome: SKIPPED
  says: [controlled by backup/b]
- name: a stop needs the ledger
  target: CronJob/report
  request: {action: stop, all: true}
  denied: [ConfigMap]
  raises: ["NOT_RECORDED:error"]
  writes: []
- name: a start resumes before it forgets
  target: CronJob/report
  request: {action: start, all: true}
  with: *suspended
  ledger: &ours
  - {key: cronjob_report, entry: {by: ada, name: report, uid: uid-cronjob-report, generation: 1, all: true}}
  writes: [patch cronjob/report spec.suspend=false, delete cronjob_report]
- name: a start of everything leaves one that was suspended singly
  target: CronJob/report
  request: {action: start, all: true}
  with: *suspended
  ledger:
  - {key: cronjob_report, entry: {name: report, uid: uid-cronjob-report}}
  outcome: SKIPPED
- name: one that was resumed and suspended again by hand stays
  target: CronJob/report
  request: {action: start, all: true}
  with:
  - kind: CronJob
    metadata:
      name: report
      generation: 4
      managedFields: [{manager: kubectl-patch, operation: Update, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:suspend": {}}}}]
    spec: {suspend: true}
  ledger: *ours
  writes: [delete cronjob_report]
  says: [kubectl-patch has suspended it too]
- name: one whose manifest has come to suspend it stays
  target: CronJob/report
  request: {action: start, all: true}
  with:
  - {kind: CronJob, metadata: {name: report, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"suspend":true}}'}}, spec: {suspend: true}}
  ledger: *ours
  writes: [delete cronjob_report]
- name: one that was restored from backup is resumed
  target: CronJob/report
  request: {action: start, all: true}
  with:
  - kind: CronJob
    metadata:
      name: report
      uid: another
      managedFields: [{manager: velero, operation: Update, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:suspend": {}}}}]
    spec: {suspend: true}
  ledger: *ours
  writes: [patch cronjob/report spec.suspend=false, delete cronjob_report]
- name: a start sets aside the entry of a stop that has yet to write
  target: CronJob/report
  request: {action: start, all: true}
  ledger: *ours
  writes: [save pending-cronjob_report, delete cronjob_report]
- name: and that entry stands again once the write lands
  target: CronJob/report
  request: {action: start, all: true}
  with: *suspended
  ledger:
  - {key: pending-cronjob_report, entry: {at: "2026-01-05T11:59:00Z", entries: [{name: report, uid: uid-cronjob-report, generation: 1, all: true}]}}
  writes: [patch cronjob/report spec.suspend=false, delete pending-cronjob_report]
- name: a manifest that declares the field ends the suspension
  target: CronJob/report
  request: {action: stop}
  with:
  - {kind: CronJob, metadata: {name: report, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"suspend":false}}'}}}
  verdict: UNTIL_NEXT_DEPLOY
- name: a manifest that leaves it out does not
  target: CronJob/report
  request: {action: stop}
  with:
  - {kind: CronJob, metadata: {name: report, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{}}'}}}
  verdict: HOLDS
- name: self-heal would resume it at once
  target: CronJob/report
  request: {action: stop}
  with:
  - kind: CronJob
    metadata:
      name: report
      annotations:
        argocd.argoproj.io/tracking-id: "shop:batch/CronJob:shop/report"
        kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"suspend":false}}'
  - &application
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop, namespace: argocd}
    spec: {destination: {server: "https://kubernetes.default.svc", namespace: shop}, syncPolicy: {automated: {selfHeal: true}}}
    status: {resources: [{group: batch, kind: CronJob, namespace: shop, name: report}]}
  raises: ["GITOPS_WILL_REVERT:error"]
  writes: []
- name: self-heal leaves a field alone that Git does not have
  target: CronJob/report
  request: {action: stop}
  with:
  - kind: CronJob
    metadata:
      name: report
      annotations:
        argocd.argoproj.io/tracking-id: "shop:batch/CronJob:shop/report"
        kubectl.kubernetes.io/last-applied-configuration: '{"spec":{}}'
  - *application
  verdict: HOLDS
  quiet: true

- name: check lists a suspension
  mode: [audit]
  with: *suspended
  ledger: *ours
  raises: ["CRONJOB_SUSPENDED:info"]
  says: [suspended by ada, scale cronjob/report --start]
- name: check does not list someone else's
  mode: [audit]
  with: *suspended
  misses: [CRONJOB_SUSPENDED]
- name: check warns of one that runs again
  mode: [audit]
  ledger: *ours
  raises: ["OVERRIDE_DRIFT:warning"]
  misses: [CRONJOB_SUSPENDED]
- name: check lists the entry of a deleted CronJob
  mode: [audit]
  without: [CronJob/report]
  ledger: *ours
  raises: [OVERRIDE_LEFT_OVER]
