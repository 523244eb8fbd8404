objects:
- apiVersion: styrmin.io/v1
  kind: ApplicationDriver
  metadata: {name: shop}
  spec: {version: "5", supported_versions: ">=2", default_version: 2.1.0, info: {}, helm: {}}
cases:
- {name: a driver that a server loads, mode: [offline, audit], misses: [DRIVER_NOT_PORTABLE]}
- {name: no helm, mode: [offline, audit], set: {spec: {helm: null}}, raises: ["DRIVER_NOT_PORTABLE:warning"], says: [no spec.helm]}
- {name: a default outside the range, mode: [offline, audit], set: {spec: {default_version: 1.0.0}}, raises: [DRIVER_NOT_PORTABLE]}
- {name: a field that was removed, mode: [offline, audit], set: {spec: {container_overrides: {}}}, raises: [DRIVER_NOT_PORTABLE]}
