objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, labels: {tier: web}}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: db, labels: {tier: db}}
  spec:
    replicas: 1
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: app}]}}
  status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
cases:
- name: a driver default
  target: styrmin/eu
  component: web
  ledger: &ledger
  - &driver
    key: driver_shop_3
    entry:
      name: shop
      version: "3"
      components:
      - {name: web, label: {key: tier, value: web}, replicas: 2}
      - {name: db, label: {key: tier, value: db}, singleton: true}
      - {name: cache, label: {key: tier, value: cache}}
  - &deployment {key: deployment_eu, entry: {name: eu, driver: shop, driverVersion: "3", version: "2.1"}}
  quiet: true
  misses: [ORPHANED_OVERRIDE]
  source: DRIVER_DEFAULT
  display: 2 (driver default)
- name: a workload shows its component's cell
  target: Deployment/db
  ledger: *ledger
  quiet: true
  display: 1 (driver default, singleton)
- name: the chart's count
  target: styrmin/eu
  component: cache
  ledger: *ledger
  source: CHART
  display: chart
- name: an orphan
  target: styrmin/eu
  component: mailer
  ledger: &orphan [*driver, *deployment, {key: component_eu_mailer, entry: {deployment: eu, component: mailer, override: 3}}]
  raises: [ORPHANED_OVERRIDE]
  source: CHART
  display: "3 (override, not applied: no longer declared)"
- name: an orphan may be sent again
  target: styrmin/eu
  component: mailer
  request: {count: 3}
  ledger: *orphan
  misses: [UNKNOWN_COMPONENT_REPLICA_OVERRIDE]
- name: an orphan may not change
  target: styrmin/eu
  component: mailer
  request: {count: 2}
  ledger: *orphan
  raises: [UNKNOWN_COMPONENT_REPLICA_OVERRIDE]
- name: an orphan may be cleared
  target: styrmin/eu
  component: mailer
  request: {action: clear}
  ledger: *orphan
  says: [the orphaned override of 3 is removed]
  quiet: true
- name: an unknown component
  target: styrmin/eu
  component: wbe
  request: {count: 2}
  ledger: *ledger
  raises: [UNKNOWN_COMPONENT_REPLICA_OVERRIDE]
  says: ["driver shop version 3", "cache, db, web"]
- name: the range is checked before the name
  target: styrmin/eu
  component: wbe
  request: {count: 0}
  ledger: *ledger
  raises: [INVALID_REPLICA_COUNT]
  misses: [UNKNOWN_COMPONENT_REPLICA_OVERRIDE]
- name: a singleton through its workload
  target: Deployment/db
  request: {count: 2}
  ledger: *ledger
  raises: [SINGLETON_REPLICA_OVERRIDE]
- name: a singleton takes 1 through its workload
  target: Deployment/db
  request: {count: 1}
  ledger: *ledger
  misses: [SINGLETON_REPLICA_OVERRIDE]
- name: a singleton takes 1
  target: styrmin/eu
  component: db
  request: {count: 1}
  ledger: *ledger
  misses: [SINGLETON_REPLICA_OVERRIDE]
- name: zero is no count
  target: Deployment/web
  request: {count: 0}
  ledger: *ledger
  raises: [INVALID_REPLICA_COUNT]
  says: [scale styrmin/eu --component web --stop]
- name: above the default maximum
  target: styrmin/eu
  component: web
  request: {count: 21}
  ledger: *ledger
  raises: [REPLICA_COUNT_ABOVE_MAXIMUM]
  says: [STYRMIN_MAX_REPLICA_COUNT]
- name: a limit replaces the default maximum
  target: styrmin/eu
  component: web
  request: {count: 21, limit: 30}
  ledger: *ledger
  misses: [REPLICA_COUNT_ABOVE_MAXIMUM]
- name: a workload that left the default
  target: styrmin/eu
  component: web
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 6}}]
  ledger: *ledger
  raises: [OVERRIDE_DRIFT]
  says: [deployment/web, the count is 6]
- name: a count for a stopped component is stored
  target: styrmin/eu
  component: web
  request: {count: 4}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}]
  ledger: [*driver, *deployment, {key: component_eu_web, entry: {deployment: eu, component: web, override: 3, stop: {}}}]
  display: "3 (override), stopped: 0 pods"
  says: [4 is stored for its start]
- name: a step through a stopped workload starts from the stored count
  target: Deployment/web
  request: {by: 1}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 0}}]
  ledger: [*driver, *deployment, {key: component_eu_web, entry: {deployment: eu, component: web, override: 3, stop: {}}}]
  says: [4 is stored for its start]
- name: a damaged entry costs no other workload
  target: Deployment/db
  ledger: [*driver, *deployment, {key: component_eu_web, entry: {deployment: eu, component: web, override: -3}}]
  quiet: true
- name: the manifest that installed a workload still has its forecast
  target: Deployment/web
  with:
  - kind: Deployment
    metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":1}}'}}
  ledger: *ledger
  display: 2 (driver default)
  verdict: UNTIL_NEXT_DEPLOY
