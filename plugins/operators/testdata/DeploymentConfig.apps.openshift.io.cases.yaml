scalable: [DeploymentConfig.apps.openshift.io]
objects:
- apiVersion: apps.openshift.io/v1
  kind: DeploymentConfig
  metadata: {name: web}
  spec: {replicas: 3, selector: {app: web}}
runs:
- {kind: ReplicationController, name: web-2, replicas: 3, labels: {app: web}, annotations: {openshift.io/deployment-config.latest-version: "2"}}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- name: its child leads to it
  target: ReplicationController/web-2
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale deploymentconfig.apps/web --replicas=5']
- name: to zero
  request: {count: 0}
  writes: [save workload_deploymentconfig.apps.openshift.io_web, scale deploymentconfig.apps/web 3 -> 0]
- {name: a test config, set: {spec: {test: true}}, request: {count: 5}, raises: ["OPERATOR_RULE:error"]}
- {name: rolled out, set: {status: {updatedReplicas: 3}}, progress: {count: 3, updated: true, done: true}}
- name: a failed rollout
  set: {status: {conditions: [{type: Progressing, status: "False", message: web-3 timed out}]}}
  progress: {count: 3, updated: true, deadEnd: true, says: "the rollout has failed: web-3 timed out"}
