# Entries as released versions store them. They must open for ever, so never edit one to make a test pass.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {tier: web}}
  spec:
    replicas: 5
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: web}]}}
  status: {observedGeneration: 1, replicas: 5, updatedReplicas: 5, readyReplicas: 5, availableReplicas: 5}
cases:
- name: an override
  target: Deployment/web
  ledger:
  - key: workload_deployment.apps_web
    entry: {writeId: A, by: on-call, at: "2026-01-05T10:00:00Z", kind: Deployment.apps, name: web, uid: uid-deployment-web,
      override: 5, replaced: 2, from: 2, to: 5}
  request: {action: clear}
  display: 5 (override)
  says: [returns to 2, on-call]
- name: a stop
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}]
  ledger:
  - key: workload_deployment.apps_web
    entry: {writeId: A, by: on-call, at: "2026-01-05T10:00:00Z", kind: Deployment.apps, name: web, uid: uid-deployment-web,
      stop: {count: 4, source: MANIFEST, all: true}, from: 4, to: 0}
  request: {action: start, all: true}
  display: "4 (manifest), stopped: 0 pods"
  says: [returning to 4]
- name: a pin
  target: Deployment/web
  with:
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 5, maxReplicas: 5}
  ledger:
  - key: hold_hpa_Deployment.apps_web
    entry: {writeId: A, by: on-call, at: "2026-01-05T10:00:00Z", kind: Deployment.apps, name: web, mode: pin, count: 5, autoscalers: [
      {name: web, uid: uid-horizontalpodautoscaler-web, settings: {min: {before: 2, from: 2, to: 5}, max: {before: 8, from: 8, to: 5}}}]}
  request: {action: clear}
  says: [hpa/web allows 2-8]
- name: a component
  target: styrmin/eu
  component: web
  ledger:
  - key: driver_shop_3
    entry: {name: shop, version: "3", supportedVersions: ">=2", components: [{name: web, label: {key: tier, value: web}, replicas: 2}]}
  - {key: deployment_eu, entry: {name: eu, driver: shop, driverVersion: "3", version: "2.1"}}
  - {key: component_eu_web, entry: {deployment: eu, component: web, override: 5, replaced: {uid-deployment-web: 1}, from: 2, to: 5}}
  request: {action: clear}
  display: 5 (override)
  says: [driver default]
  misses: [LEDGER_ENTRY_DAMAGED]
