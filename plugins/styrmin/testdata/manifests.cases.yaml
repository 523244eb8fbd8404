objects:
- apiVersion: styrmin.io/v1
  kind: ApplicationDriver
  metadata: {name: shop}
  spec:
    version: "3"
    info: {}
    helm: {}
    supported_versions: ">=2,<3"
    components:
      web: {replicas: 2, identifier: {label: {tier: web}}}
      db: {singleton: true, identifier: {label: {tier: db}}}
- apiVersion: styrmin/v1
  kind: Deployment
  metadata: {name: eu}
  spec: {driver: shop, version: 2.1.0, config: {components: [{name: web, replicas: 3}]}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, labels: {tier: db}}
  spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}}}
cases:
- name: sound manifests
  mode: [offline, audit]
  quiet: true
  misses: [DUPLICATE_COMPONENT_NAME, COMPONENT_OVERLAP]
- name: a component listed twice
  mode: [offline, audit]
  with: [{kind: Deployment, metadata: {name: eu}, spec: {config: {components: [{name: web, replicas: 3}, {name: web}]}}}]
  raises: [DUPLICATE_COMPONENT_NAME]
  says: ["case.yaml, document 2: spec.config.components.1.name"]
- name: a singleton in a manifest
  mode: [offline, audit]
  with: [{kind: Deployment, metadata: {name: eu}, spec: {config: {components: [{name: db, replicas: 2}]}}}]
  raises: [SINGLETON_REPLICA_OVERRIDE]
- name: two deployments select one workload
  mode: [offline, audit]
  with: [{apiVersion: styrmin/v1, kind: Deployment, metadata: {name: us}, spec: {driver: shop, version: "2.2"}}]
  raises: [COMPONENT_OVERLAP]
- name: a version that no driver supports
  mode: [offline, audit]
  with: [{kind: Deployment, metadata: {name: eu}, spec: {version: "3.0"}}]
  raises: [VALIDATION_ERROR]
  says: [no version of driver shop supports 3.0]
- name: a deployment without its driver
  mode: [offline, audit]
  without: [ApplicationDriver/shop]
  raises: ["NOT_CHECKED:info"]
  quiet: true
- name: a deployment under the apiVersion of a driver
  mode: [offline, audit]
  with: [{apiVersion: styrmin.io/v1, kind: Deployment, metadata: {name: eu}}]
  raises: [VALIDATION_ERROR]
  says: [not Deployment of styrmin.io/v1]
