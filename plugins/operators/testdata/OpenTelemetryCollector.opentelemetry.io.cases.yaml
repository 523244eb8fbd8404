scalable: [OpenTelemetryCollector.opentelemetry.io]
objects:
- apiVersion: opentelemetry.io/v1beta1
  kind: OpenTelemetryCollector
  metadata: {name: otel}
  spec: {replicas: 2}
  status: {scale: {selector: workload=otel-collector}}
runs:
- {kind: Deployment, name: otel-collector, replicas: 2}
cases:
- {name: settled, quiet: true, progress: {count: 2, done: true}}
- {name: not reached yet, progress: {count: 4}}
- name: its child leads to it
  target: Deployment/otel-collector
  request: {count: 4}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: ['scale opentelemetrycollector.opentelemetry/otel --replicas=4']
- name: below its autoscaler
  set: {spec: {autoscaler: {minReplicas: 2, maxReplicas: 5}}}
  request: {count: 1}
  raises: ["OPERATOR_RULE:error"]
- name: above its autoscaler
  set: {spec: {autoscaler: {minReplicas: 2, maxReplicas: 5}}}
  request: {count: 6}
  raises: ["OPERATOR_RULE:error"]
- {name: a DaemonSet, set: {spec: {mode: daemonset}}, request: {count: 3}, raises: ["OPERATOR_RULE:error"]}
- name: a pin on its HPA
  with: [{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, ownerReferences: [{apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, name: otel, uid: uid-opentelemetrycollector-otel, controller: true}]}, spec: {scaleTargetRef: {apiVersion: opentelemetry.io/v1beta1, kind: OpenTelemetryCollector, name: otel}, minReplicas: 1, maxReplicas: 5}}]
  request: {count: 3, hold: pin}
  raises: ["AUTOSCALER_OWNED:error"]
  says: ['spec.autoscaler']
- name: paused
  set: {spec: {managementState: unmanaged}}
  request: {count: 4}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 4, deadEnd: true}
