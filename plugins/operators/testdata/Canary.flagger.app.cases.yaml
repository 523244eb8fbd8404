objects:
- apiVersion: flagger.app/v1beta1
  kind: Canary
  metadata: {name: web}
  spec: {targetRef: {kind: Deployment, name: web}}
  status: {phase: Succeeded}
runs:
- {kind: Deployment, name: web-primary, replicas: 2}
- {kind: Deployment, name: web, replicas: 0, unowned: true}
cases:
- name: the primary may be scaled
  target: Deployment/web-primary
  request: {count: 4}
  quiet: true
  verdict: UNTIL_NEXT_DEPLOY
  writes: [save workload_deployment.apps_web-primary, scale deployment/web-primary 2 -> 4]
- {name: a primary with an autoscaler, target: Deployment/web-primary, set: {spec: {autoscalerRef: {name: web}}}, verdict: HOLDS}
- name: the idle target points at the primary
  target: Deployment/web
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  says: ['scale deployment/web-primary --replicas=4']
- {name: the idle target at rest, target: Deployment/web, quiet: true, verdict: HOLDS}
- name: the target during a release
  target: Deployment/web
  set: {status: {phase: Progressing}}
  request: {count: 4}
  quiet: true
  misses: [OPERATOR_RULE]
