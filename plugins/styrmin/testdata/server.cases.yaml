endToEnd:
  STYRMIN_CLUSTER_MISMATCH: styrmin_server_test.go
  STYRMIN_CONFIG_UNMAPPABLE: styrmin_server_test.go
  STYRMIN_CONFIG_CHANGED: styrmin_server_test.go
objects:
- apiVersion: styrmin.io/v1alpha1
  kind: StyrminDeployment
  metadata: {name: site}
  spec:
    deploymentId: 11111111-2222-4333-8444-555555555555
    appName: shop
    parameters: {password: hunter2}
    context:
      deployment: {config: {env_vars: {KEY: hunter2}, components: {web: {replicas: 3}, mailer: {replicas: 2}}}}
      components:
        web: {enabled: true, replica_override: 3, config: {replicas: 2, identifier: {label: {tier: web}}}}
        db: {enabled: false, config: {singleton: true, identifier: {label: {tier: db}}}}
  status: {phase: Ready}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: {tier: web, styrmin/component: web, styrmin/deployment_id: 11111111-2222-4333-8444-555555555555}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
  status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
cases:
- name: an override, read from the resource alone
  target: Deployment/web
  quiet: true
  misses: [DRIVER_VALUE_IGNORED, STYRMIN_SERVER_REQUIRED]
  verdict: HOLDS
  display: 3 (override)
  omits: [hunter2]
- name: a stopped singleton, by the start of the id
  target: styrmin/1111
  component: db
  source: DRIVER_DEFAULT
  display: "1 (driver default, singleton), stopped: 0 pods"
- name: an orphan
  target: styrmin/1111
  component: mailer
  raises: [ORPHANED_OVERRIDE]
  display: "2 (override, not applied: no longer declared)"
- name: a name needs the server
  target: styrmin/shop-eu
  outcome: FAILED
  says: [STYRMIN_ADDRESS is not set, 11111111-2222]
- name: a scale needs the server
  target: Deployment/web
  request: {count: 5}
  raises: ["STYRMIN_SERVER_REQUIRED:error"]
  verdict: UNTIL_NEXT_DEPLOY
  says: [STYRMIN_ADDRESS, next deploy of this deployment sets 3]
- name: a singleton is refused before the server is missed
  target: styrmin/1111
  component: db
  request: {count: 2}
  raises: [SINGLETON_REPLICA_OVERRIDE]
  misses: [STYRMIN_SERVER_REQUIRED]
- name: a count that left the server's
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}]
  raises: [OVERRIDE_DRIFT]
  verdict: UNTIL_NEXT_DEPLOY
- name: a deploy under way is no drift
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
  - {kind: StyrminDeployment, metadata: {name: site}, status: {phase: CreatingHelmRelease}}
  misses: [OVERRIDE_DRIFT]
- name: a valid driver value is taken
  target: styrmin/1111
  component: db
  with: [{kind: StyrminDeployment, metadata: {name: site}, spec: {context: {components: {db: {config: {replicas: 1}}}}}}]
  misses: [DRIVER_VALUE_IGNORED]
- name: an invalid driver value is passed over
  target: styrmin/1111
  component: db
  with: [{kind: StyrminDeployment, metadata: {name: site}, spec: {context: {components: {db: {config: {replicas: 3}}}}}}]
  raises: [DRIVER_VALUE_IGNORED]
  display: "1 (driver default, singleton), stopped: 0 pods"
- name: the labels tell of a server when its resource is forbidden
  target: Deployment/web
  request: {count: 5}
  denied: [StyrminDeployment]
  raises: [STYRMIN_SERVER_REQUIRED, NOT_CHECKED]
- name: a forbidden resource is nothing to a workload without the labels
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, labels: null}}]
  denied: [StyrminDeployment]
  quiet: true
- name: parking a namespace passes over it
  target: Deployment/web
  request: {action: stop, all: true}
  outcome: SKIPPED
- name: a deploy that was rolled back
  target: Deployment/web
  with:
  - {kind: StyrminDeployment, metadata: {name: site}, status: {phase: Failed, conditions: [{type: Ready, reason: RolledBack, message: hunter2}]}}
  - &old {kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
  raises: [STYRMIN_DEPLOY_FAILED, OVERRIDE_DRIFT]
  says: [Failed (RolledBack), the counts from before that deploy run]
  omits: [hunter2]
- name: a failure of an earlier deploy
  target: Deployment/web
  with: [*old, {kind: StyrminDeployment, metadata: {name: site}, spec: {instanceId: b}, status: {phase: Failed, instanceId: a}}]
  misses: [STYRMIN_DEPLOY_FAILED, OVERRIDE_DRIFT]
