objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 4
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: [{name: app, image: app, resources: {requests: {cpu: 100m, memory: 64Mi}}}]
  status: {observedGeneration: 1, replicas: 4, updatedReplicas: 4, readyReplicas: 4, availableReplicas: 4}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 8
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
  status:
    desiredReplicas: 4
    currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 65, averageValue: 65m}}}]
    conditions:
    - {type: AbleToScale, status: "True", reason: ReadyForNewScale}
    - {type: ScalingActive, status: "True", reason: ValidMetricFound}
    - {type: ScalingLimited, status: "False", reason: DesiredWithinRange}
cases:
- name: a pin above the maximum
  target: Deployment/web
  request: {count: 12, hold: pin}
  writes:
  - save hold_hpa_Deployment.apps_web
  - patch horizontalpodautoscaler/web spec.minReplicas=12 spec.maxReplicas=12
  - scale deployment/web 4 -> 12
  quiet: true
  verdict: HOLDS
  says: [hpa/web is pinned at 12, "to return it to 2-8: kubectl styrmin scale deployment/web --clear"]
- name: a floor inside the bounds
  target: Deployment/web
  request: {count: 6, hold: floor}
  quiet: true
  verdict: AUTOSCALED
  misses: [FLOOR_AT_MAXIMUM]
  says: ["hpa/web: 2-8 → 6-8, a floor of 6"]
- name: a floor above the maximum leaves no room to grow
  target: Deployment/web
  request: {count: 16, hold: floor}
  raises: ["FLOOR_AT_MAXIMUM:warning"]
  says: [allows 16-16, can no longer grow]
- name: a floor at the maximum does not hide an overload
  target: Deployment/web
  with:
  - kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {minReplicas: 4, maxReplicas: 4}
    status: {conditions: [{type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True", reason: TooManyReplicas}]}
  ledger:
  - key: hold_hpa_Deployment.apps_web
    entry: {kind: Deployment.apps, name: web, mode: floor, count: 4, autoscalers: [
      {name: web, uid: uid-horizontalpodautoscaler-web, settings: {min: {before: 2, from: 2, to: 4}, max: {before: 3, from: 3, to: 4}}}]}
  raises: [FLOOR_AT_MAXIMUM, HPA_AT_MAXIMUM]
- name: a floor under the running count writes no count
  target: Deployment/web
  request: {count: 3, hold: floor}
  writes: [save hold_hpa_Deployment.apps_web, patch horizontalpodautoscaler/web spec.minReplicas=3]
- name: a floor that the minimum keeps already
  target: Deployment/web
  request: {count: 2, hold: floor}
  says: [nothing to undo]
- name: a floor of zero
  target: Deployment/web
  request: {count: 0, hold: floor}
  raises: [INVALID_REPLICA_COUNT]
- name: a pin with no autoscaler
  target: Deployment/web
  request: {count: 6, hold: pin}
  without: [HorizontalPodAutoscaler/web]
  outcome: FAILED
- name: a pin that cannot be recorded
  target: Deployment/web
  request: {count: 6, hold: pin}
  denied: [ConfigMap]
  raises: ["NOT_RECORDED:error"]
- name: a pin shows in the cell
  target: Deployment/web
  with: [&pinned {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 4, maxReplicas: 4}}]
  ledger: &pin
  - key: hold_hpa_Deployment.apps_web
    entry:
      {by: ada, at: "2026-01-05T09:00:00Z", kind: Deployment.apps, name: web, mode: pin, count: 4, autoscalers: [
        {name: web, uid: uid-horizontalpodautoscaler-web, settings: {min: {before: 2, from: 2, to: 4}, max: {before: 8, from: 8, to: 4}}}]}
  quiet: true
  misses: [AUTOSCALER_HELD, HOLD_NOT_IN_EFFECT]
  display: 4 (hpa/web, pinned, was 2-8)
  verdict: HOLDS
- name: an audit lists a pin
  target: Deployment/web
  mode: [audit]
  with: [*pinned]
  ledger: *pin
  raises: [AUTOSCALER_HELD]
  says: ["hpa/web has a pin of 4, set by ada 3h ago"]
- name: a plain count under a pin
  target: Deployment/web
  request: {count: 6}
  with: [*pinned]
  ledger: *pin
  raises: [HPA_OUT_OF_BOUNDS]
  says: [to release the pin and return to 2-8]
- name: a pin that never reached the HPA
  target: Deployment/web
  ledger: *pin
  raises: [HOLD_NOT_IN_EFFECT]
  display: 4 (hpa/web, 2-8, pin of 4 not in effect)
- name: a release
  target: Deployment/web
  request: {action: clear}
  with: [*pinned]
  ledger: *pin
  quiet: true
  misses: [HOLD_SETTING_CHANGED]
  verdict: AUTOSCALED
  says: ["the pin is released, and hpa/web allows 2-8"]
- name: a release that cannot read the HPA is not done
  target: Deployment/web
  request: {action: clear}
  with: [*pinned]
  ledger: *pin
  denied: [HorizontalPodAutoscaler]
  outcome: FAILED
  says: ["its hpa is held"]
- name: with nothing held, a clear needs no HPA
  target: Deployment/web
  request: {action: clear}
  denied: [HorizontalPodAutoscaler]
  raises: [NOT_CHECKED]
- name: a release far above the maximum is no slipped digit
  target: Deployment/web
  request: {action: clear}
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 200}}
  - {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 200, maxReplicas: 200}}
  ledger:
  - key: hold_hpa_Deployment.apps_web
    entry: {kind: Deployment.apps, name: web, mode: pin, count: 200, autoscalers: [
      {name: web, uid: uid-horizontalpodautoscaler-web, settings: {min: {before: 2, from: 2, to: 200}, max: {before: 8, from: 8, to: 200}}}]}
  misses: [LARGE_CHANGE, HPA_OUT_OF_BOUNDS]
  says: [so the count goes to 8]
- name: a release leaves a changed maximum alone
  target: Deployment/web
  request: {action: clear}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 4, maxReplicas: 20}}]
  ledger: *pin
  raises: [HOLD_SETTING_CHANGED]
  says: [from maxReplicas 4 to maxReplicas 20, at first it had maxReplicas 8, allows 2-20]
- name: a release never makes the minimum pass the maximum
  target: Deployment/web
  request: {action: clear}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 1, maxReplicas: 1}}]
  ledger:
  - key: hold_hpa_Deployment.apps_web
    entry: {kind: Deployment.apps, name: web, mode: pin, count: 1, autoscalers: [
      {name: web, uid: uid-horizontalpodautoscaler-web, settings: {min: {before: 2, from: 2, to: 1}, max: {before: 8, from: 8, to: 3}}}]}
  says: ["hpa/web keeps 1-1: its earlier settings (minReplicas 2, maxReplicas 8) do not fit"]
- name: a release leaves an HPA alone that scales something else now
  target: Deployment/web
  request: {action: clear}
  with: [*pinned, &moved {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {name: api}}}]
  ledger: *pin
  raises: [HOLD_SETTING_CHANGED]
  says: [no longer scales deployment/web, "minReplicas 2, maxReplicas 8"]
- name: a new HPA of the same name is not pinned
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web, uid: new}}]
  ledger: *pin
  quiet: true
  display: 4 (hpa/web, 2-8)
- name: an HPA that was restored from backup is still pinned
  target: Deployment/web
  request: {action: clear}
  with: [*pinned, {kind: HorizontalPodAutoscaler, metadata: {name: web, uid: new}}]
  ledger: *pin
  writes: [patch horizontalpodautoscaler/web spec.minReplicas=2 spec.maxReplicas=8, delete hold_hpa_Deployment.apps_web]
- name: a release returns to the bounds that are declared now
  target: Deployment/web
  request: {action: clear}
  with:
  - *pinned
  - {kind: HorizontalPodAutoscaler, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"minReplicas":3,"maxReplicas":10}}'}}}
  ledger: *pin
  writes: [patch horizontalpodautoscaler/web spec.minReplicas=3 spec.maxReplicas=10, delete hold_hpa_Deployment.apps_web]
- name: an entry whose HPA has moved on
  with: [*moved]
  ledger: *pin
  raises: [HOLD_LEFT_OVER]
- name: an entry whose HPA is there
  with: [*pinned]
  ledger: *pin
  misses: [HOLD_LEFT_OVER]
- name: an entry that names another field
  target: Deployment/web
  request: {count: 6, hold: pin}
  ledger:
  - key: hold_hpa_Deployment.apps_web
    entry: {kind: Deployment.apps, name: web, mode: pin, count: 4, autoscalers: [{name: web, uid: uid-horizontalpodautoscaler-web, settings: {image: {before: 1}}}]}
  outcome: REFUSED
  says: ['"image" is no setting of an autoscaler']
