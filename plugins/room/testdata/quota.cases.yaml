objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    strategy: {type: Recreate}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: [{name: app, image: web, resources: {requests: {cpu: 250m}}}]
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- apiVersion: v1
  kind: Node
  metadata: {name: big}
  status: {allocatable: {cpu: "64", memory: 256Gi, pods: "110", example.com/gpu: "8"}}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: compute}
  spec: {hard: {requests.cpu: "1.3"}}
  status: {used: {requests.cpu: 500m}}
cases:
- name: one more than the quota admits
  target: Deployment/web
  request: {count: 6}
  raises: [QUOTA_EXCEEDED:error]
  outcome: REFUSED
  says:
  - "resourcequota/compute admits 3 more pods, so 5 of 6 replicas: requests.cpu is at 500m of 1300m, and a replica takes 250m"
  - kubectl styrmin scale deployment/web --replicas=5
  - 'kubectl patch resourcequota compute --type=merge -p ''{"spec":{"hard":{"requests.cpu":"1500m"}}}'' -n shop'
  - room for 3 more (5 in all)
- name: as many as the quota admits
  target: Deployment/web
  request: {count: 5}
  misses: [QUOTA_EXCEEDED, NO_ROOM_FOR_SURGE]
  quiet: true
- name: the highest count
  target: Deployment/web
  request: {count: 2147483647}
  raises: [QUOTA_EXCEEDED:error, INSUFFICIENT_CAPACITY]
  says: ['"requests.cpu":"536870911750m"']
- name: a quota too large for 64 bits of thousandths
  target: Deployment/web
  request: {count: 6}
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {requests.cpu: 900P}}}]
  quiet: true
- name: explain shows the room without a change
  target: Deployment/web
  quiet: true
  says: [room for 3 more (5 in all) by quota alone]
- name: a count that is held back today is a warning
  target: Deployment/web
  mode: [wide, brief]
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}]
  raises: [QUOTA_EXCEEDED:warning]
- name: lowering a count that still does not fit is not refused
  target: Deployment/web
  request: {count: 7}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 9}}]
  raises: [QUOTA_EXCEEDED:warning]
- name: a quota that is overdrawn in what the pods do not use
  target: Deployment/web
  request: {count: 3}
  with:
  - kind: ResourceQuota
    metadata: {name: compute}
    spec: {hard: {requests.example.com/gpu: "1", requests.storage: 1Gi}}
    status: {used: {requests.example.com/gpu: "4", requests.storage: 9Gi}}
  quiet: true
- name: a healthy row reads no quota
  target: Deployment/web
  mode: [wide, brief]
  denied: [ResourceQuota, LimitRange, Node]
  quiet: true
- name: a decrease reads no quota and no node
  target: Deployment/web
  request: {count: 1}
  denied: [ResourceQuota, LimitRange, Node]
  misses: [NOT_CHECKED]
- name: quotas that cannot be read
  target: Deployment/web
  request: {count: 6}
  denied: [ResourceQuota]
  raises: [NOT_CHECKED:warning]
  misses: [QUOTA_EXCEEDED]
  says: [by nodes alone]
- name: a terminating pod will give its quota back
  target: Deployment/web
  request: {count: 4}
  with:
  - &stopped {kind: Deployment, metadata: {name: web}, spec: {replicas: 0}, status: {replicas: 0, readyReplicas: 0}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: old, deletionTimestamp: "2026-01-05T12:00:10Z"}
    spec: &half {nodeName: big, containers: [{name: app, resources: {requests: {cpu: 500m}}}]}
  raises: [QUOTA_EXCEEDED:warning]
  says: [the rest can follow]
- name: the quota's status still counts pods that are gone
  target: Deployment/web
  request: {count: 4}
  with: [*stopped]
  raises: [QUOTA_EXCEEDED:warning]
- name: a pod that stays keeps its quota
  target: Deployment/web
  request: {count: 4}
  with: [*stopped, {apiVersion: v1, kind: Pod, metadata: {name: old}, spec: *half}]
  raises: [QUOTA_EXCEEDED:error]

- name: the count fits and the surge does not
  target: Deployment/web
  request: {count: 5}
  with: [{kind: Deployment, metadata: {name: web}, spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}}}]
  raises: [NO_ROOM_FOR_SURGE:warning]
  misses: [QUOTA_EXCEEDED]
  says: ["5 fit, but the next rollout's surge adds 2 more pods and resourcequota/compute admits 0", '"requests.cpu":"1750m"']
- name: the surge fits too
  target: Deployment/web
  request: {count: 4}
  with: [{kind: Deployment, metadata: {name: web}, spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}}}]
  misses: [NO_ROOM_FOR_SURGE]
- name: an audit mentions a surge that does not fit
  target: Deployment/web
  mode: [wide, audit]
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}}
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {requests.cpu: 900m}}}
  raises: [NO_ROOM_FOR_SURGE:info]
  quiet: true

- name: a quota demands a limit that the pods lack
  target: Deployment/web
  request: {count: 3}
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}]
  raises: [QUOTA_EXCEEDED:error]
  says: [container app lacks limits.memory, room for 0 more]
- name: an audit finds that demand before a pod is lost
  target: Deployment/web
  mode: [wide, audit]
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}]
  raises: [QUOTA_EXCEEDED:warning]
- name: a LimitRange supplies the limit
  target: Deployment/web
  request: {count: 3}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, default: {memory: 1Gi}}]}}
  quiet: true
- name: the supplied limit is charged
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 4Gi}}, status: {used: {limits.memory: 2Gi}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, default: {memory: 1Gi}}]}}
  raises: [QUOTA_EXCEEDED:error]
  says: [so 4 of 5 replicas]
- name: a LimitRange that cannot be read may supply it
  target: Deployment/web
  request: {count: 3}
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}]
  denied: [LimitRange]
  raises: [QUOTA_EXCEEDED:info, NOT_CHECKED]
- name: a running pod shows that a webhook supplies it
  target: Deployment/web
  request: {count: 3}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: web-1
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: uid-deployment-web, controller: true}]
    spec: {replicas: 2, selector: {matchLabels: {app: web}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web-1-a
      labels: {app: web, pod-template-hash: "1"}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: uid-replicaset-web-1, controller: true}]
    spec: {nodeName: big, containers: [{name: app, resources: {requests: {cpu: 250m}, limits: {memory: 1Gi}}}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  raises: [QUOTA_EXCEEDED:warning]
  says: [pod web-1-a would pass]
- name: an injected container counts, and is no ground for a refusal
  target: Deployment/web
  request: {count: 4}
  with:
  - &revision
    apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      name: web-1
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: uid-deployment-web, controller: true}]
    spec: {replicas: 1, selector: {matchLabels: {app: web}}}
  - &single {kind: Deployment, metadata: {name: web}, spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}}
  - &meshed
    apiVersion: v1
    kind: Pod
    metadata:
      name: web-1-a
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: uid-replicaset-web-1, controller: true}]
    spec: {nodeName: big, containers: [{name: app, resources: {requests: {cpu: 250m}}}, {name: proxy, resources: {requests: {cpu: 250m}}}]}
    status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
  raises: [QUOTA_EXCEEDED:warning]
  says: [so 2 of 4 replicas, counting injected container proxy]
- name: the count does not fit without that container either
  target: Deployment/web
  request: {count: 6}
  with: [*revision, *single, *meshed]
  raises: [QUOTA_EXCEEDED:error]
- name: resources of the whole pod waive the demand
  target: Deployment/web
  request: {count: 3}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}
  - {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {resources: {limits: {memory: 1Gi}}}}}}
  quiet: true
- name: a container's limit is its request before any LimitRange
  target: Deployment/web
  request: {count: 4}
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, resources: {limits: {cpu: 500m}}}]}}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, defaultRequest: {cpu: 10m}}]}}
  raises: [QUOTA_EXCEEDED:error]
  says: [a replica takes 500m]
- name: a runtime class adds its overhead
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {runtimeClassName: sandbox}}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox, overhead: {podFixed: {cpu: 100m}}}
  raises: [QUOTA_EXCEEDED:error]
  says: [a replica takes 350m]

- name: a request below a LimitRange's minimum
  target: Deployment/web
  request: {count: 3}
  with: [{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, min: {cpu: 251m}}]}}]
  raises: [QUOTA_EXCEEDED:error]
  says: ["limitrange/sizes admits no new pod: container app requests 250m cpu, below the minimum of 251m"]
- name: a request at both ends of the range
  target: Deployment/web
  request: {count: 3}
  with: [{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, min: {cpu: 250m}, max: {cpu: 250m}}]}}]
  quiet: true
- name: a request above the default limit
  target: Deployment/web
  request: {count: 3}
  with: [{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}]
  raises: [QUOTA_EXCEEDED:error]
  says: [above its default limit of 200m]
- name: either of two rival defaults may win
  target: Deployment/web
  request: {count: 3}
  with:
  - {apiVersion: v1, kind: LimitRange, metadata: {name: small}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: large}, spec: {limits: [{type: Container, default: {cpu: "1"}}]}}
  raises: [QUOTA_EXCEEDED:info]

- name: a scope that leaves these pods out
  target: Deployment/web
  request: {count: 6}
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {scopes: [Terminating]}}]
  misses: [QUOTA_EXCEEDED]
- name: scopes that take them in
  target: Deployment/web
  request: {count: 6}
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {scopes: [NotTerminating, NotBestEffort]}}]
  raises: [QUOTA_EXCEEDED:error]
- name: the default priority class puts them in scope
  target: Deployment/web
  request: {count: 6}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 1, globalDefault: true}
  raises: [QUOTA_EXCEEDED:error]
- name: a priority class that is not the default
  target: Deployment/web
  request: {count: 6}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 1}
  misses: [QUOTA_EXCEEDED]
- name: an ephemeral volume is a claim
  target: Deployment/web
  request: {count: 4}
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {persistentvolumeclaims: "3"}}, status: {used: {persistentvolumeclaims: "2"}}}
  - {kind: Deployment, metadata: {name: web}, spec: {template: {spec: {volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {}}}}]}}}}
  raises: [QUOTA_EXCEEDED:error]
  says: [so 3 of 4 replicas]

- name: a manifest beside a quota that is too small
  target: Deployment/web
  mode: [offline, audit, wide]
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 6}}]
  raises: [QUOTA_EXCEEDED:error]
  says: [admits at most 5 of 6 replicas, raise the quota's requests.cpu to 1500m]
- name: a manifest's status counts for nothing
  target: Deployment/web
  mode: [offline, audit, wide]
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}
  - {kind: ResourceQuota, metadata: {name: compute}, status: {used: {requests.cpu: "1.3"}}}
  misses: [QUOTA_EXCEEDED]
- name: the cluster may hold a LimitRange that the manifests do not
  target: Deployment/web
  mode: [offline, audit, wide]
  with: [{kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}]
  raises: [QUOTA_EXCEEDED:info]
- name: a manifest's LimitRange takes its default from its maximum
  target: Deployment/web
  mode: [offline, audit, wide]
  with:
  - {kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 10Gi}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}
  misses: [QUOTA_EXCEEDED]
- name: two manifests fit one by one and not together
  mode: [offline, audit, wide]
  with:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec: {selector: {matchLabels: {app: api}}, template: {spec: {containers: [{name: app, resources: {requests: {cpu: 801m}}}]}}}
  raises: [QUOTA_EXCEEDED:error]
  says: ["2 workloads together need 1301m of requests.cpu, and resourcequota/compute allows 1300m"]
- name: two manifests fit together
  mode: [offline, audit, wide]
  with:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec: {selector: {matchLabels: {app: api}}, template: {spec: {containers: [{name: app, resources: {requests: {cpu: 800m}}}]}}}
  misses: [QUOTA_EXCEEDED]
- name: a manifest leaves its count to an HPA whose minimum is too much
  target: Deployment/web
  mode: [offline, audit, wide]
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: null}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 6, maxReplicas: 9}
  raises: [QUOTA_EXCEEDED:error]
  says: [admits at most 5 of 6 replicas]
- name: only the maximum of a manifest's HPA is too much
  target: Deployment/web
  mode: [offline, audit, wide]
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: null}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 5, maxReplicas: 9}
  misses: [QUOTA_EXCEEDED]
- name: the minimum of an HPA counts in the sum of the manifests
  mode: [offline, audit, wide]
  with:
  - {kind: Deployment, metadata: {name: web}, spec: {replicas: null}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 5, maxReplicas: 9}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec: {selector: {matchLabels: {app: api}}, template: {spec: {containers: [{name: app, resources: {requests: {cpu: 51m}}}]}}}
  raises: [QUOTA_EXCEEDED:error]
  says: [together need 1301m]
