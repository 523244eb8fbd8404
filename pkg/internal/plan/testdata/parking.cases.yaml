objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}}}
  status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-1a-x
    labels: {app: web, pod-template-hash: 1a}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1a, uid: rs, controller: true}]
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
cases:
- name: the pods of a stopped workload are on their way out
  request: {action: stop, all: true}
  misses: [STILL_RUNNING]
- name: a bare pod and a Job
  request: {action: stop, all: true}
  with:
  - {apiVersion: v1, kind: Pod, metadata: {name: debug}, status: {phase: Running}}
  - {apiVersion: v1, kind: Pod, metadata: {name: m-1, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: migrate, uid: j, controller: true}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: m-2, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: migrate, uid: j, controller: true}]}}
  raises: ["STILL_RUNNING:warning"]
  says: ["still running: pod/debug, job/migrate"]
  omits: ["job/migrate, job/migrate"]
- name: a pod that has finished
  request: {action: stop, all: true}
  with:
  - {apiVersion: v1, kind: Pod, metadata: {name: debug}, status: {phase: Succeeded}}
  misses: [STILL_RUNNING]
- name: a DaemonSet and an excluded workload are expected
  request: {action: stop, all: true}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {kubectl-styrmin/exclude: "true"}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: l-1, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, uid: d, controller: true}]}}
  raises: ["STILL_RUNNING:info"]
  says: ["deployment/web (excluded), daemonset/logs"]
- name: a workload that was skipped
  request: {action: stop, all: true}
  with:
  - {kind: Deployment, metadata: {name: web, ownerReferences: [{apiVersion: shop.example/v1, kind: Site, name: shop, uid: s, controller: true}]}}
  raises: ["STILL_RUNNING:warning"]
  says: ["deployment/web (skipped)"]
- name: a skipped workload that runs nothing
  request: {action: stop, all: true}
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}
  without: [Pod/web-1a-x]
  misses: [STILL_RUNNING]
- name: pods that cannot be read are no clean bill
  request: {action: stop, all: true}
  denied: [Pod]
  raises: ["NOT_CHECKED:warning"]

- name: the annotation spares a workload from --all
  target: Deployment/web
  request: {action: stop, all: true}
  with: &annotated
  - {kind: Deployment, metadata: {name: web, annotations: {kubectl-styrmin/exclude: "true"}}}
  outcome: SKIPPED
  writes: []
- name: the annotation does not spare a workload that is named
  target: Deployment/web
  request: {action: stop}
  with: *annotated
  writes: [save workload_deployment.apps_web, scale deployment/web 1 -> 0]
- name: only "true" spares
  target: Deployment/web
  request: {action: stop, all: true}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: {kubectl-styrmin/exclude: "false"}}}
  writes: [save workload_deployment.apps_web, scale deployment/web 1 -> 0]

- name: a stop records its wave in the bound part
  target: Deployment/web
  request: {action: stop, wave: {number: 2, order: kind}}
  ledgerAfter: {workload_deployment.apps_web: {stop: {count: 1, wave: null}, bound: {wave: {number: 2, order: kind}}}}
- name: a second stop with no order keeps the wave
  target: Deployment/web
  request: {action: stop}
  ledger:
  - key: workload_deployment.apps_web
    entry: {writeId: a, kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 3}, from: 3, to: 0,
      bound: {writeId: a, wave: {number: 2, order: kind}}}
  ledgerAfter: {workload_deployment.apps_web: {bound: {wave: {number: 2}}}}
- name: a wave ends when an older release rewrites the entry
  target: Deployment/web
  request: {action: stop}
  ledger:
  - key: workload_deployment.apps_web
    entry: {writeId: b, kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 3}, from: 3, to: 0,
      bound: {writeId: a, wave: {number: 2, order: kind}}}
  ledgerAfter: {workload_deployment.apps_web: {bound: {wave: null}}}
