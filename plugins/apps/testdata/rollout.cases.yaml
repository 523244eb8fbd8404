# Revision 1 runs three pods, and revision 2 has two that do not pull.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, annotations: {deployment.kubernetes.io/revision: "2"}}
  spec:
    replicas: 4
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}, annotations: {token: secret-annotation}}
      spec: &next
        containers:
        - name: app
          image: "web:2"
          args: [--password=secret-argument]
          env: [{name: PASSWORD, value: secret-new}, {name: MODE, value: secret-mode}]
          livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: secret-header}]}}
          resources: {requests: {cpu: 500m}}
  status: {observedGeneration: 1, replicas: 5, updatedReplicas: 2, readyReplicas: 3, availableReplicas: 3}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-a
    labels: {app: web}
    annotations: {deployment.kubernetes.io/revision: "1", deployment.kubernetes.io/max-replicas: "5"}
    ownerReferences: &web [{apiVersion: apps/v1, kind: Deployment, name: web, uid: uid-deployment-web, controller: true}]
  spec:
    replicas: 3
    template:
      metadata: {labels: {app: web, pod-template-hash: a}}
      spec: {containers: [{name: app, image: "web:1", env: [{name: PASSWORD, value: secret-old}]}]}
  status: {replicas: 3, readyReplicas: 3}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-b
    labels: {app: web}
    annotations: {deployment.kubernetes.io/revision: "2", deployment.kubernetes.io/max-replicas: "5"}
    ownerReferences: *web
  spec:
    replicas: 2
    template:
      metadata: {labels: {app: web, pod-template-hash: b}, annotations: {token: secret-annotation}}
      spec: *next
  status: {replicas: 2}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-b-1
    labels: {app: web}
    creationTimestamp: "2026-01-05T11:59:50Z"
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-b, uid: uid-replicaset-web-b, controller: true}]
  spec: {nodeName: n1}
  status: {phase: Pending, containerStatuses: [{name: app, image: "web:2", state: {waiting: {reason: ErrImagePull}}}]}

cases:
- name: the new pods do not pull
  target: Deployment/web
  raises: [ROLLOUT_STALLED, PODS_PENDING]
  says:
  - revision 2 has 0 of 2 pods ready
  - kubectl rollout undo deployment/web --to-revision=1
  - "container app: image web:1 → web:2"
  - "container app: args added"
  - "container app: env PASSWORD changed"
  - requests.cpu (none) → 500m
  omits: [secret-]
- name: the new pods are only starting
  target: Deployment/web
  with: [&starting {kind: Pod, metadata: {name: web-b-1}, status: {containerStatuses: []}}]
  misses: [ROLLOUT_STALLED]
  quiet: true
- name: past the progress deadline
  target: Deployment/web
  with:
  - *starting
  - {kind: Deployment, metadata: {name: web}, status: {conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}
  raises: [ROLLOUT_STALLED]
  says: [progress deadline of 600s]
- name: paused on purpose
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {paused: true}}]
  misses: [ROLLOUT_STALLED]
  says: [the rollout is paused]
- name: a higher count adds broken pods
  target: Deployment/web
  request: {count: 8}
  raises: [ROLLOUT_STALLED:warning]
  says: [at 8 replicas the stalled revision gets 4 pods]
- name: available pods of every revision count, and the surge is no surplus
  target: Deployment/web
  denied: [Pod]
  with: [{kind: Deployment, metadata: {name: web}, status: {readyReplicas: 4, availableReplicas: 4}}]
  progress: {count: 4, done: true, says: 3 on an older revision}
- name: more than the surge is
  target: Deployment/web
  denied: [Pod]
  with: [{kind: Deployment, metadata: {name: web}, status: {replicas: 6, readyReplicas: 4, availableReplicas: 4}}]
  progress: {count: 4, done: false}
