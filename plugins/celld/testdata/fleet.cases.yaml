scalable: [CelldFleet.celld.eric.dev]
objects:
- apiVersion: celld.eric.dev/v1alpha1
  kind: CelldFleet
  metadata: {name: cells}
  spec:
    profile: Bucket
    replicas: 3
    storage: {bucket: cells, region: north-1}
    placement: {azCount: 2, zones: [north-1a, north-1b]}
  status:
    observedGeneration: 1
    desiredReplicas: 3
    appliedReplicas: 3
    readyReplicas: 3
    replicas: 3
    replicaObservationValid: true
    conditions: [{type: Ready, status: "True", reason: Provisioned}]
- metadata: {name: cells-0, labels: &labels {celld.eric.dev/fleet-uid: uid-celldfleet-cells}}
  spec: {nodeName: a1}
  <<: &pod {apiVersion: v1, kind: Pod, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
- {<<: *pod, metadata: {name: cells-1, labels: *labels}, spec: {nodeName: b1}}
- {<<: *pod, metadata: {name: cells-2, labels: *labels}, spec: {nodeName: b2}}
- metadata: {name: a1, labels: {kubernetes.io/hostname: a1, topology.kubernetes.io/zone: north-1a}}
  <<: &node {apiVersion: v1, kind: Node, status: {allocatable: {cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}}
- {<<: *node, metadata: {name: a2, labels: {kubernetes.io/hostname: a2, topology.kubernetes.io/zone: north-1a}}}
- {<<: *node, metadata: {name: b1, labels: {kubernetes.io/hostname: b1, topology.kubernetes.io/zone: north-1b}}}
- {<<: *node, metadata: {name: b2, labels: {kubernetes.io/hostname: b2, topology.kubernetes.io/zone: north-1b}}}
- {<<: *node, metadata: {name: b3, labels: {kubernetes.io/hostname: b3, topology.kubernetes.io/zone: north-1b}}}
- {<<: *node, metadata: {name: b4, labels: {kubernetes.io/hostname: b4, topology.kubernetes.io/zone: north-1b}}}
- {<<: *node, metadata: {name: c1, labels: {kubernetes.io/hostname: c1, topology.kubernetes.io/zone: north-1c}}}
cases:
- name: a healthy fleet
  target: CelldFleet/cells
  quiet: true
  verdict: HOLDS
  misses: [CELLD_INVALID_PLACEMENT, CELLD_BLOCKED, CELLD_PAUSED]
  says: [north-1a 1 1 north-1b 2 2, spec.replicas decides, memory 512Mi (default) 1Gi (default), shutdownSeconds is 20 (default)]
  progress: {count: 3, done: true}
- {name: a healthy row needs no pods, target: CelldFleet/cells, mode: [wide, brief], denied: [Pod, Node], quiet: true}
- {name: a sound manifest, target: CelldFleet/cells, mode: [offline, audit], with: [{kind: CelldFleet, metadata: {name: cells}, spec: {replicas: null}, status: null}], quiet: true}

- {name: below azCount, target: CelldFleet/cells, request: {count: 1}, raises: ["CELLD_BELOW_AZ_COUNT:error"], says: [--replicas=2]}
- {name: at azCount, target: CelldFleet/cells, request: {count: 2}, quiet: true, misses: [CELLD_BELOW_AZ_COUNT]}
- {name: zero, target: CelldFleet/cells, request: {count: 0}, raises: ["INVALID_REPLICA_COUNT:error"]}
- {name: above a hundred, target: CelldFleet/cells, request: {count: 101}, raises: ["INVALID_REPLICA_COUNT:error"]}
- {name: stopping everything skips it, target: CelldFleet/cells, request: {action: stop, all: true}, outcome: SKIPPED}
- name: a policy minimum below azCount
  target: CelldFleet/cells
  mode: [offline]
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {minReplicas: 1}}}]
  raises: ["CELLD_BELOW_AZ_COUNT:error"]
- name: a minimum above the default maximum
  target: CelldFleet/cells
  mode: [offline]
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {minReplicas: 11}}}]
  raises: ["CELLD_INVALID_SIZING:error"]
  says: [maxReplicas 10 (default)]
- name: wrong zones
  target: CelldFleet/cells
  mode: [offline]
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {placement: {mode: Loose, zones: [north-1a, north-1a, south-1a]}}}]
  raises: ["CELLD_INVALID_PLACEMENT:error"]
  says: [azCount is 2, north-1a twice, zone "south-1a" is not, mode is "Loose"]
- {name: no zones, target: CelldFleet/cells, mode: [offline], with: [{kind: CelldFleet, metadata: {name: cells}, spec: {placement: null}}], raises: [CELLD_INVALID_PLACEMENT]}

- name: a lone request above the default limit
  target: CelldFleet/cells
  with: [&big {kind: CelldFleet, metadata: {name: cells}, spec: {execution: {memoryRequest: 2Gi}}}]
  raises: ["CELLD_INVALID_SIZING:error"]
  says: [memoryLimit of 1Gi (default) is below memoryRequest of 2Gi, '{"memoryLimit":"2Gi"}']
- {name: bad sizing locks nobody out, target: CelldFleet/cells, request: {count: 4}, with: [*big], raises: ["CELLD_INVALID_SIZING:warning"]}
- name: a request at the default limit, and just enough grace
  target: CelldFleet/cells
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {execution: {memoryRequest: 1024Mi, cpuRequest: "2"}, lifecycle: {shutdownSeconds: 25}}}]
  misses: [CELLD_INVALID_SIZING]
- {name: no quantity, target: CelldFleet/cells, with: [{kind: CelldFleet, metadata: {name: cells}, spec: {execution: {cpuLimit: lots}}}], raises: [CELLD_INVALID_SIZING]}
- name: a shutdown that outlasts the default grace
  target: CelldFleet/cells
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {lifecycle: {shutdownSeconds: 26}}}]
  raises: [CELLD_INVALID_SIZING]
  says: [must be at least 31]

- {name: all that Strict can place, target: CelldFleet/cells, request: {count: 5}, quiet: true, misses: [INSUFFICIENT_CAPACITY], says: [room for 2 more, north-1b 2 2 4]}
- name: a short zone, although hosts are free
  target: CelldFleet/cells
  request: {count: 6}
  raises: ["INSUFFICIENT_CAPACITY:warning"]
  says: [5 of 6 members fit, "north-1a is short, with a host for 2 of 3", add 1 node in north-1a]
  omits: [north-1b is short]
- name: ordinals that are pinned to zones
  target: CelldFleet/cells
  request: {count: 5}
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {bucketWorkload: Ordered}}]
  says: [4 of 5 members fit, north-1a is short]
- name: a host that is too small
  target: CelldFleet/cells
  request: {count: 4}
  with: [{kind: Node, metadata: {name: a2}, status: {allocatable: {memory: 256Mi}}}]
  says: [3 of 4 members fit, north-1a is short]
- {name: Relaxed shares hosts, target: CelldFleet/cells, request: {count: 9}, with: [{kind: CelldFleet, metadata: {name: cells}, spec: {placement: {mode: Relaxed}}}], quiet: true}
- name: a persistent fleet keeps its volumes
  target: CelldFleet/cells
  request: {count: 2}
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {profile: PersistentFleet}}]
  says: ["goes first: cells-2. Its volume stays"]

- name: a count under an automatic policy
  target: CelldFleet/cells
  request: {count: 4}
  with: [&automatic {kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {mode: Automatic}}}]
  raises: ["CELLD_CAPACITY_MANAGED:warning"]
  verdict: AUTOSCALED
  says: [4 is applied once, within 3-10]
- name: a count outside the bounds of a shadow policy
  target: CelldFleet/cells
  request: {count: 2}
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {}}}]
  quiet: true
  misses: [CELLD_CAPACITY_MANAGED]
  says: [the policy only recommends]
- name: a policy at work is no warning
  target: CelldFleet/cells
  with: [*automatic, &moved {kind: CelldFleet, metadata: {name: cells}, spec: {replicas: 2}}]
  quiet: true
  source: AUTOSCALER
  display: 3 (capacity policy, 3-10)
- name: the same value again does nothing
  target: CelldFleet/cells
  request: {count: 2}
  with: [*automatic, *moved]
  raises: ["CELLD_CAPACITY_MANAGED:warning"]
  says: [writing it again does nothing]
  progress: {count: 2, deadEnd: true, says: the fleet runs 3}
- name: an HPA against the policy
  target: CelldFleet/cells
  with:
  - *automatic
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: cells}
    spec: {scaleTargetRef: {apiVersion: celld.eric.dev/v1alpha1, kind: CelldFleet, name: cells}, minReplicas: 3, maxReplicas: 5}
  raises: ["CELLD_CAPACITY_MANAGED:warning"]
  says: ['{"mode":"External"}']
- name: an external shrink needs metrics
  target: CelldFleet/cells
  request: {count: 2}
  with: [{kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {mode: External}}}]
  raises: ["CELLD_CAPACITY_MANAGED:info"]
- name: paused
  target: CelldFleet/cells
  request: {count: 4}
  with: [&paused {kind: CelldFleet, metadata: {name: cells}, spec: {maintenance: {paused: true}}}]
  raises: ["CELLD_PAUSED:warning"]
  progress: {count: 4, deadEnd: true}
- {name: paused with nothing waiting, target: CelldFleet/cells, with: [*paused], quiet: true, progress: {count: 3, done: true}}
- name: Ready while a shrink waits for metrics
  target: CelldFleet/cells
  with: [*moved, {kind: CelldFleet, metadata: {name: cells}, status: {desiredReplicas: 2, conditions: [{type: Ready, status: "True", reason: CapacityUncertain, message: no metrics}]}}]
  raises: [CELLD_BLOCKED]
  progress: {count: 2, says: "applied 3, CapacityUncertain"}
- name: blocked by its configuration
  target: CelldFleet/cells
  with: [*moved, {kind: CelldFleet, metadata: {name: cells}, status: {conditions: [{type: Blocked, status: "True", reason: InvalidConfiguration}]}}]
  progress: {count: 2, deadEnd: true, says: InvalidConfiguration}
- {name: a stale observation, target: CelldFleet/cells, with: [{kind: CelldFleet, metadata: {name: cells}, status: {replicaObservationValid: false}}], progress: {count: 3}}

- name: the workload has only a label
  target: Deployment/cells
  request: {count: 4}
  with:
  - &child
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cells, labels: *labels}
    spec: {replicas: 3, selector: {matchLabels: *labels}, template: {metadata: {labels: *labels}, spec: {containers: [{name: celld}]}}}
  raises: ["OWNED_BY_CONTROLLER:error"]
  verdict: REVERTS
  says: [kubectl styrmin scale celldfleet.celld/cells --replicas=4 -n shop]
- name: a workload left by an earlier fleet
  target: Deployment/cells
  request: {count: 4}
  with: [*child, {kind: CelldFleet, metadata: {name: cells, uid: another}}]
  misses: [OWNED_BY_CONTROLLER]

- name: a manifest with other zones
  target: CelldFleet/cells
  manifest: {spec: {placement: {zones: [north-1a, north-1c]}}}
  raises: ["CELLD_INVALID_PLACEMENT:error"]
  says: ["Strict in north-1a, north-1b in the cluster"]
- {name: a manifest that spells the default mode, target: CelldFleet/cells, manifest: {spec: {placement: {mode: Strict}}}, quiet: true}
- {name: a manifest that mends the sizing, target: CelldFleet/cells, with: [*big], manifest: {spec: {execution: {memoryLimit: 2Gi}}}, quiet: true}

- name: Shadow keeps the count that the policy left
  target: CelldFleet/cells
  request: {count: 3}
  with:
  - &shadow {kind: CelldFleet, metadata: {name: cells}, spec: {capacity: {mode: Shadow}}}
  - {kind: CelldFleet, metadata: {name: cells}, status: {desiredReplicas: 5, appliedReplicas: 5, readyReplicas: 5, replicas: 5}}
  raises: ["CELLD_CAPACITY_MANAGED:warning"]
  says: [keeps the 5 that it has, '{"spec":{"capacity":null}}']
  progress: {count: 3, deadEnd: true}
- {name: Shadow at its spec, target: CelldFleet/cells, with: [*shadow], quiet: true}
- name: a fleet with a policy adopts its workload's count
  target: Deployment/cells
  request: {count: 4}
  with: [*shadow, &members {apiVersion: apps/v1, kind: Deployment, metadata: {name: cells, labels: *labels}, spec: {replicas: 3}}]
  raises: ["OWNED_BY_CONTROLLER:warning"]
  verdict: HOLDS
- {name: but not zero, target: Deployment/cells, request: {count: 0}, with: [*shadow, *members], raises: ["OWNED_BY_CONTROLLER:error"]}
- name: a paused fleet may be stopped through its workload
  target: Deployment/cells
  request: {count: 0}
  with: [*members, {kind: CelldFleet, metadata: {name: cells}, spec: {maintenance: {paused: true}}}]
  raises: ["OWNED_BY_CONTROLLER:warning"]
- name: an HPA below the zones
  target: CelldFleet/cells
  with:
  - &wide
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: wide}
    spec: {scaleTargetRef: {apiVersion: celld.eric.dev/v1alpha1, kind: CelldFleet, name: cells}, minReplicas: 1, maxReplicas: 200}
  raises: ["CELLD_BELOW_AZ_COUNT:warning"]
  says: [outside 2-100]
- name: an HPA inside the fleet's range
  target: CelldFleet/cells
  with: [*wide, {kind: HorizontalPodAutoscaler, metadata: {name: wide}, spec: {minReplicas: 2, maxReplicas: 100}}]
  misses: [CELLD_BELOW_AZ_COUNT, CELLD_INVALID_SIZING]
- name: the members of a manifest ask for node disk
  target: CelldFleet/cells
  mode: [offline, audit]
  with:
  - {kind: CelldFleet, metadata: {name: cells}, spec: {storage: {sizeGiB: 20}}, status: null}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: disk}, spec: {hard: {requests.ephemeral-storage: 25Gi}}}
  raises: [QUOTA_EXCEEDED]
- name: a preview's fleet
  target: CelldFleet/cells
  request: {count: 4}
  with: [{kind: CelldFleet, metadata: {name: cells, ownerReferences: [{apiVersion: celld.eric.dev/v1alpha1, kind: CelldPreview, name: pr, uid: x, controller: true}]}}]
  says: [FleetDrift]
  omits: [would set its count back]
