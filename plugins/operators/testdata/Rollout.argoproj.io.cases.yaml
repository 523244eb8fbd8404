scalable: [Rollout.argoproj.io]
objects:
- apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: {name: web}
  spec: {replicas: 5, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: "1", phase: Healthy, stableRS: a, currentPodHash: a}
runs:
- {kind: ReplicaSet, name: web-a, replicas: 5, labels: {app: web, rollouts-pod-template-hash: a}, annotations: {rollout.argoproj.io/revision: "1", rollout.argoproj.io/desired-replicas: "5"}}
cases:
- {name: settled, quiet: true, progress: {count: 5, done: true}}
- {name: not reached yet, progress: {count: 7}}
- name: its child leads to it
  target: ReplicaSet/web-a
  request: {count: 7}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale rollout.argoproj/web --replicas=7']
- {name: the generation is a string, set: {metadata: {generation: 2}}, progress: {count: 5, says: "not yet seen"}}
- name: a routed canary comes on top
  set: {status: {currentPodHash: b}}
  runs: [{kind: ReplicaSet, name: web-b, replicas: 1, labels: {app: web, rollouts-pod-template-hash: b}, annotations: {rollout.argoproj.io/revision: "2", rollout.argoproj.io/desired-replicas: "5"}}]
  progress: {count: 5, done: true}
  says: ['web-a', 'web-b']
- name: a canary that is sized for the old count
  set: {spec: {replicas: 4}, status: {currentPodHash: b}}
  runs: [{kind: ReplicaSet, name: web-b, replicas: 1, labels: {app: web, rollouts-pod-template-hash: b}, annotations: {rollout.argoproj.io/revision: "2", rollout.argoproj.io/desired-replicas: "5"}}]
  progress: {count: 4, says: "sized for another count"}
- name: an invalid spec
  set: {spec: {replicas: 6}, status: {conditions: [{type: InvalidSpec, status: "True", message: no such Service}]}}
  progress: {count: 6, deadEnd: true}
- name: the pods of its source do not count
  set: {spec: {workloadRef: {kind: Deployment, name: source, scaleDown: never}}}
  runs: [{kind: Deployment, name: source, replicas: 2, unowned: true}, {kind: ReplicaSet, name: source-x, replicas: 2, unowned: true, labels: {app: web}}]
  raises: ["OPERATOR_RULE:info"]
  progress: {count: 5, done: true}
- name: both run
  target: Deployment/source
  set: {spec: {workloadRef: {kind: Deployment, name: source, scaleDown: never}}}
  runs: [{kind: Deployment, name: source, replicas: 2, unowned: true, labels: {app: web}}]
  raises: ["OPERATOR_RULE:warning"]
  verdict: HOLDS
- name: a source at zero
  target: Deployment/source
  set: {spec: {workloadRef: {kind: Deployment, name: source, scaleDown: never}}}
  runs: [{kind: Deployment, name: source, replicas: 0, unowned: true, labels: {app: web}}]
  quiet: true
- name: a source that is scaled down again
  target: Deployment/source
  set: {spec: {workloadRef: {kind: Deployment, name: source, scaleDown: onsuccess}}}
  runs: [{kind: Deployment, name: source, replicas: 0, unowned: true, labels: {app: web}}]
  request: {count: 2}
  raises: ["OPERATOR_RULE:error"]
  verdict: REVERTS
- name: a migration on its way
  target: Deployment/source
  set: {spec: {workloadRef: {kind: Deployment, name: source, scaleDown: progressively}}, status: {phase: Progressing}}
  runs: [{kind: Deployment, name: source, replicas: 2, unowned: true, labels: {app: web}}]
  raises: ["OPERATOR_RULE:warning"]
- name: a later revision leaves the source alone
  target: Deployment/source
  set: {metadata: {annotations: {rollout.argoproj.io/revision: "2"}}, spec: {workloadRef: {kind: Deployment, name: source, scaleDown: onsuccess}}}
  runs: [{kind: Deployment, name: source, replicas: 0, unowned: true, labels: {app: web}}]
  request: {count: 2}
  verdict: HOLDS
- name: nor do they before it has a ReplicaSet of its own
  set: {spec: {replicas: 2}}
  without: [ReplicaSet/web-a]
  runs: [{kind: ReplicaSet, name: web-a, replicas: 0}, {kind: ReplicaSet, name: source-x, replicas: 2, unowned: true, labels: {app: web}}]
  progress: {count: 2, says: ready 0/2}
- {name: rolled out, progress: {count: 5, updated: true, done: true}}
- name: a canary is reached, and not rolled out
  set: {status: {phase: Paused, currentPodHash: b}}
  progress: {count: 5, updated: true, says: the Rollout is Paused}
- name: an aborted rollout is not done, though its old pods all run
  set: {status: {phase: Degraded, currentPodHash: b, message: RolloutAborted}}
  progress: {count: 5, updated: true, deadEnd: true, says: "the Rollout is degraded: RolloutAborted; to go back:  kubectl argo rollouts undo web"}
- name: the verdict on an earlier revision ends no wait
  set: {metadata: {generation: 2}, status: {phase: Degraded}}
  progress: {count: 5, updated: true}
- {name: paused by hand, set: {spec: {paused: true}, status: {phase: Paused}}, progress: {count: 5, updated: true, deadEnd: true, says: spec.paused is set}}
