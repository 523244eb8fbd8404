objects:
- apiVersion: styrmin.io/v1
  kind: ApplicationDriver
  metadata: {name: shop}
  spec: {version: "4", supported_versions: ">=2", parameters: [{name: replicas_web, default: 1}]}
- {apiVersion: styrmin.io/v1, kind: ApplicationDriver, metadata: {name: shop}, spec: {info: {}, helm: {}, version: "5", supported_versions: ">=2"}}
- {apiVersion: styrmin/v1, kind: Deployment, metadata: {name: eu}, spec: {driver: shop, version: 2.1.0, parameters: {replicas_web: 1}}}
cases:
- name: a dropped parameter at its default
  mode: [offline, audit]
  misses: [RETIRED_PARAMETER_VALUE]
- name: a dropped parameter with a value of its own
  mode: [offline, audit]
  with: [{kind: Deployment, metadata: {name: eu}, spec: {parameters: {replicas_web: 3}}}]
  raises: [RETIRED_PARAMETER_VALUE]
  says: [spec.parameters.replicas_web]
- name: a parameter that no driver among the files declares
  mode: [offline, audit]
  with: [{kind: Deployment, metadata: {name: eu}, spec: {parameters: {replicas_worker: 1}}}]
  raises: [RETIRED_PARAMETER_VALUE]
  says: [declares no parameter replicas_worker]
