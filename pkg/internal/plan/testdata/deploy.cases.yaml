objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":2}}'}}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: web, resources: {requests: {cpu: "1"}}}]}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- name: a manifest that loses its count
  target: Deployment/web
  manifest: {spec: {replicas: null}}
  raises: [DEPLOY_DROPS_PODS:warning]
  says: [from 2 to its default of 1]
- name: one that never had it
  target: Deployment/web
  set: {metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}}
  manifest: {spec: {replicas: null}}
  misses: [DEPLOY_DROPS_PODS]
- name: a manifest of 0
  target: Deployment/web
  manifest: {spec: {replicas: 0}}
  raises: [DEPLOY_DROPS_PODS:warning]
- name: a lower count is only a change
  target: Deployment/web
  manifest: {spec: {replicas: 1}}
  quiet: true
  misses: [DEPLOY_DROPS_PODS, DEPLOY_UNDOES_CHANGE]
- name: a manifest against an override
  target: Deployment/web
  ledger: &override [{key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 2, replaced: 1, from: 1, to: 2}}]
  manifest: {spec: {replicas: 1}}
  raises: [DEPLOY_UNDOES_CHANGE:warning]
- name: one that carries it
  target: Deployment/web
  ledger: *override
  manifest: {}
  misses: [DEPLOY_UNDOES_CHANGE]
