scalable: [Pooler.postgresql.cnpg.io]
objects:
- apiVersion: postgresql.cnpg.io/v1
  kind: Pooler
  metadata: {name: rw}
  spec: {instances: 2}
runs:
- {kind: Deployment, name: rw, replicas: 2}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its status counts pods that are not ready
  set: {status: {instances: 2}}
  runs: [{kind: Deployment, name: rw, replicas: 2, ready: 1}]
  progress: {count: 2}
- name: its child keeps a count for a while
  target: Deployment/rw
  request: {count: 3}
  raises: ["OWNED_BY_CONTROLLER:warning"]
  verdict: UNTIL_NEXT_DEPLOY
