objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {downscaler/uptime: Mon-Fri 08:00-18:00 UTC}
  spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
cases:
- name: in its hours
  request: {count: 3}
  quiet: true
  verdict: AUTOSCALED
  writes: [save workload_deployment.apps_web, scale deployment/web 2 -> 3]
- name: asleep
  set: {metadata: {annotations: {downscaler/original-replicas: "2"}}, spec: {replicas: 0}}
  quiet: true
  verdict: AUTOSCALED
  display: 0 (kube-downscaler)
- name: woken by hand
  set: {metadata: {annotations: {downscaler/original-replicas: "2"}}, spec: {replicas: 0}}
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:error"]
  verdict: REVERTS
  says: ['downscaler/exclude-until=2026-01-05T20:00:00Z']
- name: excluded for now
  set: {metadata: {annotations: {downscaler/original-replicas: "2", downscaler/exclude-until: "2026-01-05 13:00"}}, spec: {replicas: 0}}
  request: {count: 3}
  misses: [WRITER_WILL_REVERT]
  verdict: HOLDS
- name: no longer excluded
  set: {metadata: {annotations: {downscaler/original-replicas: "2", downscaler/exclude-until: "2026-01-05 11:00"}}, spec: {replicas: 0}}
  request: {count: 3}
  raises: ["WRITER_WILL_REVERT:error"]
- {name: at zero with no mark, set: {spec: {replicas: 0}}, request: {count: 3}, raises: ["WRITER_WILL_REVERT:warning"], verdict: UNKNOWN}
