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
scalable: [Pool.example.com]
cases:
- name: the metrics call for more than the maximum
  target: Deployment/web
  with:
  - kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {maxReplicas: 4}
    status: &limited
      currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 140}}}]
      conditions:
      - {type: ScalingActive, status: "True", reason: ValidMetricFound}
      - {type: ScalingLimited, status: "True", reason: TooManyReplicas}
  raises: [HPA_AT_MAXIMUM]
  says: [maximum of 4, cpu is 140% against 70%]
- name: at the maximum and content
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 4}}]
  misses: [HPA_AT_MAXIMUM]
- name: the maximum was just raised
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: *limited}]
  misses: [HPA_AT_MAXIMUM]
- name: no metrics
  target: Deployment/web
  with:
  - &failing
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    status:
      currentMetrics: null
      conditions:
      - {type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: "the HPA was unable to compute the replica count: no metrics returned"}
      - {type: ScalingLimited, status: "True", reason: TooManyReplicas}
  raises: [HPA_INACTIVE]
  misses: [HPA_MISSING_REQUESTS, HPA_AT_MAXIMUM]
  says: ["it cannot get a metric: no metrics returned"]
  omits: [more replicas than its maximum]
- name: just started from zero
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {conditions: [{type: ScalingActive, status: "False", reason: ScalingDisabled}]}}]
  misses: [HPA_INACTIVE]
- name: it cannot write the count
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {conditions: [{type: AbleToScale, status: "False", reason: FailedUpdateScale, message: denied}]}}]
  says: ["it cannot write the count: denied"]
- name: another HPA selects the same pods
  target: Deployment/web
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, status: {conditions: [{type: ScalingActive, status: "False", reason: AmbiguousSelector}]}}]
  raises: [HPA_DUPLICATE]
  misses: [HPA_INACTIVE]

- name: a container with no request
  target: Deployment/web
  with: [*failing, &bare {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, image: app}]}}}}]
  raises: [HPA_MISSING_REQUESTS]
  misses: [HPA_INACTIVE]
  says: [no cpu request in container app]
- name: a limit stands in for the request
  target: Deployment/web
  with: [*failing, {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, resources: {limits: {cpu: 1}}}]}}}}]
  misses: [HPA_MISSING_REQUESTS]
- name: a LimitRange gives the request
  target: Deployment/web
  with: [*failing, *bare, {apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, defaultRequest: {cpu: 50m}}]}}]
  misses: [HPA_MISSING_REQUESTS]
- name: a request for the whole pod
  target: Deployment/web
  with: [*failing, *bare, {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {resources: {requests: {cpu: 1}}}}}}]
  misses: [HPA_MISSING_REQUESTS]
- name: a native sidecar counts
  target: Deployment/web
  with: [*failing, {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {initContainers: [{name: proxy, restartPolicy: Always}]}}}}]
  says: [no cpu request in container proxy]
- name: an init container does not count
  target: Deployment/web
  with: [*failing, {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {initContainers: [{name: migrate}]}}}}]
  misses: [HPA_MISSING_REQUESTS]
- name: an average value needs no request
  target: Deployment/web
  with:
  - *failing
  - *bare
  - &average
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 200m}}}]}
  misses: [HPA_MISSING_REQUESTS]
  says: [cpu unknown 200m per pod]
- name: a manifest with no metrics means CPU
  target: Deployment/web
  mode: [offline]
  with: [*bare, {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {metrics: null}, status: null}]
  raises: [HPA_MISSING_REQUESTS]

- name: a custom kind with no selector
  target: Pool/workers
  with:
  - {apiVersion: example.com/v1, kind: Pool, metadata: {name: workers}, spec: {replicas: 3}, status: {replicas: 3}}
  - kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: example.com/v1, kind: Pool, name: workers}}
    status: null
  raises: [HPA_NO_SELECTOR]
  display: 3 (hpa/web, 2-8)
- name: a custom kind with a selector
  target: Pool/workers
  with:
  - {apiVersion: example.com/v1, kind: Pool, metadata: {name: workers}, spec: {replicas: 3}, status: {replicas: 3, selector: app=workers}}
  - kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: example.com/v1, kind: Pool, name: workers}}
    status: null
  misses: [HPA_NO_SELECTOR]

- name: a VPA on the same resource
  target: Deployment/web
  with:
  - &vpa {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  raises: [HPA_VPA_CONFLICT]
  says: [vpa/web (mode Recreate)]
- name: a VPA that only advises
  target: Deployment/web
  with: [*vpa, {kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {updatePolicy: {updateMode: "Off"}}}]
  misses: [HPA_VPA_CONFLICT]
- name: a VPA on memory alone
  target: Deployment/web
  with: [*vpa, {kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {resourcePolicy: {containerPolicies: [{containerName: "*", controlledResources: [memory]}]}}}]
  misses: [HPA_VPA_CONFLICT]
- name: a named policy replaces the default one whole
  target: Deployment/web
  with:
  - *vpa
  - {kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {resourcePolicy: {containerPolicies: [{containerName: app}, {containerName: "*", mode: "Off"}]}}}
  raises: [HPA_VPA_CONFLICT]
- name: a VPA that controls no resource
  target: Deployment/web
  with: [*vpa, {kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {resourcePolicy: {containerPolicies: [{containerName: app, controlledResources: []}]}}}]
  misses: [HPA_VPA_CONFLICT]
- name: a VPA beside an average value
  target: Deployment/web
  with: [*vpa, *average]
  misses: [HPA_VPA_CONFLICT]
- name: a manifest's minimum is above its maximum
  mode: [offline, audit, wide]
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 9}}]
  raises: [VALIDATION_ERROR]
  says: ["maxReplicas is 8, and has to be at least 9"]
- name: a manifest's minimum is its maximum
  mode: [offline, audit, wide]
  with: [{kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 8}}]
  misses: [VALIDATION_ERROR]
