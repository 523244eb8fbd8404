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
- name: a healthy target
  target: Deployment/web
  quiet: true
  misses: [HPA_MANAGED, HPA_DUPLICATE, HPA_REPLICAS_IN_MANIFEST, HPA_NO_SELECTOR]
  source: AUTOSCALER
  verdict: AUTOSCALED
  display: 4 (hpa/web, 2-8)
  says: [allows 2-8 and asks for 4, cpu 65% 70%]
- name: above the maximum
  target: Deployment/web
  request: {count: 9}
  raises: ["HPA_OUT_OF_BOUNDS:error"]
  verdict: REVERTS
  says: [hpa/web allows 2-8 and would set 8, --replicas=9 --autoscaler=floor]
- name: below the minimum
  target: Deployment/web
  request: {count: 1}
  raises: ["HPA_OUT_OF_BOUNDS:error"]
  says: [would set 2, --replicas=1 --autoscaler=pin]
- name: at the maximum
  target: Deployment/web
  request: {count: 8}
  raises: [HPA_MANAGED]
  misses: [HPA_OUT_OF_BOUNDS]
  verdict: AUTOSCALED
  says: [it last asked for 4]
- name: a count that is outside already locks nobody out
  target: Deployment/web
  request: {count: 4}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 3}}]
  raises: ["HPA_OUT_OF_BOUNDS:warning"]
- name: equal bounds hold
  target: Deployment/web
  request: {count: 4}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 4, maxReplicas: 4}}]
  misses: [HPA_MANAGED]
  verdict: HOLDS
- name: both directions disabled hold
  target: Deployment/web
  request: {count: 6}
  with:
  - {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {behavior: {scaleUp: {selectPolicy: Disabled}, scaleDown: {selectPolicy: Disabled}}}}
  quiet: true
  verdict: HOLDS
- name: an HPA of another group is not this target's
  target: Deployment/web
  request: {count: 9}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: v1}}}]
  misses: [HPA_OUT_OF_BOUNDS]
  verdict: HOLDS
- name: the version of the reference is ignored
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1beta2}}}]
  source: AUTOSCALER
- name: HPAs that cannot be read
  target: Deployment/web
  request: {count: 9}
  denied: [HorizontalPodAutoscaler]
  raises: [NOT_CHECKED]
  verdict: UNKNOWN
- name: to zero
  target: Deployment/web
  request: {count: 0}
  raises: ["HPA_DISABLED_AT_ZERO:warning"]
  misses: [HPA_OUT_OF_BOUNDS]
  verdict: HOLDS
- name: a stop is on purpose
  target: Deployment/web
  request: {action: stop}
  quiet: true
- name: left at zero
  target: Deployment/web
  with: [&zero {kind: Deployment, metadata: {name: web}, spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0}}]
  raises: [HPA_DISABLED_AT_ZERO]
- name: stopped on purpose
  target: Deployment/web
  with: [*zero]
  ledger:
  - {key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 4, source: AUTOSCALER}, from: 4, to: 0}}
  quiet: true
  misses: [HPA_DISABLED_AT_ZERO]
  says: ["stopped: 0 pods"]
- name: zero under a minimum of zero depends on the version
  target: Deployment/web
  request: {count: 0}
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 0}}]
  misses: [HPA_DISABLED_AT_ZERO]
  verdict: UNKNOWN
- name: from 1.36 on, a zero by hand turns it off under a minimum of zero too
  target: Deployment/web
  request: {count: 0}
  with:
  - {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 0}}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy, metadata: {name: any}}
  raises: [HPA_DISABLED_AT_ZERO]
  verdict: HOLDS
- name: it leaves a zero that it set itself
  target: Deployment/web
  with:
  - &zeroed {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 0}, status: {conditions: [{type: ScaledToZero, status: "True"}]}}
  - &none {kind: Deployment, metadata: {name: web}, spec: {replicas: 0}, status: null}
  misses: [HPA_DISABLED_AT_ZERO]
  verdict: AUTOSCALED
- name: so a stop does not last
  target: Deployment/web
  request: {action: stop}
  with: [*zeroed]
  raises: [HPA_MANAGED]
  says: [the stop does not last]
- name: and a raised minimum brings its own zero back
  target: Deployment/web
  with: [*zeroed, *none, {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2}}]
  misses: [HPA_DISABLED_AT_ZERO]
  verdict: REVERTS
- name: one pod fewer would be over the target
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {currentReplicas: 4}}]
  says: ["but 4 stay: with 3 it would be 87%"]
- name: one pod fewer would still be under the target
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {currentReplicas: 4, currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 40}}}]}}]
  omits: [4 stay]
- name: one metric of two fails
  target: Deployment/web
  with:
  - kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}, {type: External, external: {metric: {name: jobs}, target: {type: Value, value: "5"}}}]}
    status: {conditions: [{type: ScalingActive, status: "False", reason: FailedGetExternalMetric, message: no such metric, lastTransitionTime: "2026-01-05T10:00:00Z"}]}
  raises: [HPA_INACTIVE]
  says: [never shrinks]
- name: two HPAs
  target: Deployment/web
  request: {count: 6}
  with:
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}}
  raises: [HPA_DUPLICATE, HPA_OUT_OF_BOUNDS]
  verdict: REVERTS
  says: [hpa/old and hpa/web]

- name: applied with a count
  target: Deployment/web
  with:
  - kind: Deployment
    metadata:
      name: web
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":3}}'}
  raises: [HPA_REPLICAS_IN_MANIFEST]
  says: [declares 3 replicas while hpa/web, kubectl apply edit-last-applied deployment/web -n shop]
- name: applied without a count
  target: Deployment/web
  with:
  - kind: Deployment
    metadata:
      name: web
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{}}'}
  misses: [HPA_REPLICAS_IN_MANIFEST]
- name: a manifest with a count
  target: Deployment/web
  mode: [offline]
  raises: [HPA_REPLICAS_IN_MANIFEST]
  misses: [HPA_OUT_OF_BOUNDS]
  says: [the manifest declares 4 replicas]
- name: a manifest without a count
  target: Deployment/web
  mode: [offline]
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: null}}]
  quiet: true
- name: a manifest of autoscaling/v1
  target: Deployment/web
  mode: [offline]
  with: [{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {metrics: null, maxReplicas: 3}, status: null}]
  raises: ["HPA_OUT_OF_BOUNDS:error"]
  says: [allows 2-3]

- name: a target that exists
  misses: [AUTOSCALER_TARGET_MISSING]
- name: a target that does not exist
  without: [Deployment/web]
  raises: [AUTOSCALER_TARGET_MISSING]
  says: ["deployment/web, which does not exist"]
- name: a target in the wrong group
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps.example.com/v1}}}]
  raises: [AUTOSCALER_TARGET_MISSING]
- name: a target with no scale subresource
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: DaemonSet}}}]
  says: [no scale subresource]
- name: a manifest that leaves the group out
  mode: [offline]
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: null}}}]
  raises: [AUTOSCALER_TARGET_MISSING]
  says: [the core group, set spec.scaleTargetRef.apiVersion to apps/v1]
- name: a manifest that misspells the name
  mode: [offline]
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {name: wbe}}}]
  raises: [AUTOSCALER_TARGET_MISSING]
- name: a manifest whose target may be elsewhere
  mode: [offline]
  without: [Deployment/web]
  misses: [AUTOSCALER_TARGET_MISSING]
