scalable: [LeaderWorkerSet.leaderworkerset.x-k8s.io]
objects:
- apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: llm}
  spec:
    replicas: 2
    leaderWorkerTemplate: {size: 3, workerTemplate: {spec: {containers: [{name: main, resources: {requests: {cpu: "1"}}}]}}}
  status: {replicas: 2, readyReplicas: 2}
runs:
- {name: llm, replicas: 2, labels: {leaderworkerset.sigs.k8s.io/name: llm}}
- {kind: Pod, name: workers, replicas: 4, labels: {leaderworkerset.sigs.k8s.io/name: llm}}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its child leads to it
  target: StatefulSet/llm
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale leaderworkerset.leaderworkerset/llm --replicas=4']
- name: ready leaders are not enough
  runs: [{kind: Pod, name: workers, replicas: 4, ready: 3, labels: {leaderworkerset.sigs.k8s.io/name: llm}}]
  progress: {count: 2, says: "ready 5/6"}
- name: the workers count against the quota
  mode: [offline]
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: limits}, spec: {hard: {requests.cpu: "5"}}}]
  raises: [QUOTA_EXCEEDED]
- {name: above its schema, request: {count: 1000001}, raises: [INVALID_REPLICA_COUNT]}
