scalable: [DynamoGraphDeploymentScalingAdapter.nvidia.com]
objects:
- apiVersion: nvidia.com/v1beta1
  kind: DynamoGraphDeployment
  metadata: {name: chat}
  spec:
    components:
    - &front {name: Frontend, type: frontend}
    - &decode
      name: decode
      type: worker
      replicas: 2
      minAvailable: 2
      scalingAdapter: {}
      multinode: {nodeCount: 8}
      podTemplate: {spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: "1"}}}]}}
  status:
    observedGeneration: 1
    components:
      Frontend: {componentKind: Deployment, componentNames: [chat-frontend], replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
      decode: {componentKind: PodCliqueScalingGroup, componentNames: [chat-0-decode], replicas: 2, updatedReplicas: 2, availableReplicas: 2}
- apiVersion: nvidia.com/v1beta1
  kind: DynamoGraphDeploymentScalingAdapter
  metadata:
    name: chat-decode
    ownerReferences: [{apiVersion: nvidia.com/v1beta1, kind: DynamoGraphDeployment, name: chat, uid: uid-dynamographdeployment-chat, controller: true}]
  spec: {replicas: 2, dgdRef: {name: chat, componentName: decode}}
  status: {replicas: 2}
- apiVersion: v1
  kind: Node
  metadata: {name: gpus}
  status: {allocatable: {cpu: "64", memory: 256Gi, pods: "110", nvidia.com/gpu: "15"}, conditions: [{type: Ready, status: "True"}]}
cases:
- name: the three counts
  target: DynamoGraphDeployment/chat
  component: decode
  quiet: true
  misses: [DYNAMO_ROLE_REPLICAS, DYNAMO_INVALID_MULTINODE, DYNAMO_ADAPTER_STUCK, DYNAMO_ROLE_NOT_SCALABLE]
  says: ["2 × 8 = 16 pods (2 leaders, 14 workers)", "worker 7 14 omitted, default 7", "8 GPUs for each instance, 16 in all", chat-decode owns the count]
  progress: {count: 2, done: true}
- {name: a healthy row needs no pods, target: DynamoGraphDeployment/chat, component: decode, mode: [wide, brief], denied: [Pod, Event], quiet: true}
- {name: a plain component, target: DynamoGraphDeployment/chat, component: Frontend, request: {count: 2}, quiet: true, misses: [DYNAMO_MULTINODE], says: [has no scaling adapter]}
- name: one more instance
  target: DynamoGraphDeployment/chat
  component: decode
  request: {count: 3}
  quiet: true
  raises: ["DYNAMO_MULTINODE:info"]
  misses: [DYNAMO_BELOW_MIN_AVAILABLE]
  says: ["3 × 8 = 24 pods (3 leaders, 21 workers)"]
- {name: seven spare GPUs are no instance, target: DynamoGraphDeployment/chat, component: decode, request: {count: 4}, raises: [INSUFFICIENT_CAPACITY], says: [nvidia.com/gpu]}
- name: a GPU quota counts whole instances
  target: DynamoGraphDeployment/chat
  component: decode
  request: {count: 3}
  with:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: &gpus {requests.nvidia.com/gpu: "23"}}, status: {hard: *gpus, used: {requests.nvidia.com/gpu: "16"}}}
  raises: [QUOTA_EXCEEDED]

- {name: below minAvailable, target: DynamoGraphDeployment/chat, component: decode, request: {count: 1}, raises: ["DYNAMO_BELOW_MIN_AVAILABLE:error"], says: [0 or at least 2]}
- {name: zero is allowed, target: DynamoGraphDeployment/chat, component: decode, request: {count: 0}, misses: [DYNAMO_BELOW_MIN_AVAILABLE]}
- {name: the adapter meets the same rule, target: DynamoGraphDeploymentScalingAdapter/chat-decode, request: {count: 1}, raises: ["DYNAMO_BELOW_MIN_AVAILABLE:error"]}
- {name: the adapter is no child, target: DynamoGraphDeploymentScalingAdapter/chat-decode, request: {count: 3}, quiet: true, misses: [DYNAMO_ADAPTER_IGNORED, OWNED_BY_CONTROLLER]}
- name: a provider's minimum wins
  target: DynamoGraphDeployment/chat
  component: decode
  request: {count: 3}
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{<<: *decode, providerOverride: {value: {spec: {minAvailable: 4}}}}]}}]
  raises: [DYNAMO_BELOW_MIN_AVAILABLE]
  says: [providerOverride.value.spec.minAvailable 4]
- name: an adapter that swallowed a bad count
  target: DynamoGraphDeployment/chat
  component: decode
  with:
  - {kind: DynamoGraphDeploymentScalingAdapter, metadata: {name: chat-decode}, spec: {replicas: 1}}
  - apiVersion: v1
    kind: Event
    metadata: {name: failed}
    involvedObject: {kind: DynamoGraphDeploymentScalingAdapter, name: chat-decode, uid: uid-dynamographdeploymentscalingadapter-chat-decode}
    reason: UpdateFailed
    message: the graph said no
  raises: [DYNAMO_BELOW_MIN_AVAILABLE, DYNAMO_ADAPTER_STUCK]
  says: [the graph said no]
  progress: {count: 1, deadEnd: true, says: the graph keeps 2}
- name: an adapter that was just written
  target: DynamoGraphDeployment/chat
  component: decode
  with: [{kind: DynamoGraphDeploymentScalingAdapter, metadata: {name: chat-decode}, spec: {replicas: 3}, status: {replicas: 3}}]
  misses: [DYNAMO_ADAPTER_STUCK]
  progress: {count: 3, says: has not passed the count on}
- name: an adapter whose component opted out
  target: DynamoGraphDeploymentScalingAdapter/chat-decode
  request: {count: 3}
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: decode}]}}]
  raises: ["DYNAMO_ADAPTER_IGNORED:error"]
  says: [scale dynamographdeployment.nvidia/chat --component decode --replicas=3]
- {name: an adapter with no graph, target: DynamoGraphDeploymentScalingAdapter/chat-decode, without: [DynamoGraphDeployment/chat], raises: ["DYNAMO_ADAPTER_IGNORED:warning"]}
- {name: an adapter's manifest alone, target: DynamoGraphDeploymentScalingAdapter/chat-decode, mode: [offline, audit], without: [DynamoGraphDeployment/chat], quiet: true}
- name: an endpoint picker
  target: DynamoGraphDeployment/chat
  component: epp
  request: {count: 2}
  with: [&epp {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: epp, type: epp, eppConfig: {config: {}}}]}}]
  raises: ["INVALID_REPLICA_COUNT:error"]
- {name: stopping everything skips an endpoint picker, target: DynamoGraphDeployment/chat, component: epp, request: {action: stop, all: true}, with: [*epp], outcome: SKIPPED}

- {name: a role by its path, target: DynamoGraphDeployment/chat, component: decode/worker, request: {count: 9}, raises: ["DYNAMO_ROLE_NOT_SCALABLE:error"], outcome: REFUSED, says: [gives each 7 workers]}
- {name: a role by its name, target: DynamoGraphDeployment/chat, component: leader, request: {count: 2}, raises: [DYNAMO_ROLE_NOT_SCALABLE], says: [--component decode --by=1]}
- {name: a role of a component that has none, target: DynamoGraphDeployment/chat, component: Frontend/worker, request: {count: 2}, misses: [DYNAMO_ROLE_NOT_SCALABLE], outcome: FAILED}
- name: a right sum of wrong roles
  target: DynamoGraphDeployment/chat
  mode: [offline, audit]
  with: [&wrong {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{<<: *decode, roles: [{name: leader, replicas: 2}, {name: worker, replicas: 6}]}]}}]
  raises: ["DYNAMO_ROLE_REPLICAS:error"]
  says: [it must be 1, it must be 7]
- {name: wrong roles lock nobody out, target: DynamoGraphDeployment/chat, request: {count: 3}, with: [*wrong], raises: ["DYNAMO_ROLE_REPLICAS:warning"]}
- name: right roles
  target: DynamoGraphDeployment/chat
  mode: [offline, audit]
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{<<: *decode, roles: [{name: leader}, {name: worker, replicas: 7}]}]}}]
  quiet: true
  misses: [DYNAMO_ROLE_REPLICAS]
- name: a role too many and one missing
  target: DynamoGraphDeployment/chat
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{<<: *decode, roles: [{name: leader}, {name: leader}, {name: helper}]}]}}]
  says: [leader twice, unknown role "helper", but not worker]
- name: roles of another type
  target: DynamoGraphDeployment/chat
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: lpu, type: lpx, roles: [{name: conductor, replicas: 1}, {name: agent, replicas: 4}]}]}}]
  misses: [DYNAMO_ROLE_REPLICAS]
  says: [quota and capacity are not checked]
- name: a leader with no multinode
  target: DynamoGraphDeployment/chat
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: decode, roles: [{name: leader}, {name: worker}]}]}}]
  raises: [DYNAMO_ROLE_REPLICAS]
- name: a multinode frontend
  target: DynamoGraphDeployment/chat
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{<<: *front, multinode: {}}]}}]
  raises: [DYNAMO_INVALID_MULTINODE]

- name: a status from before the write
  target: DynamoGraphDeployment/chat
  component: Frontend
  with: [{kind: DynamoGraphDeployment, metadata: {name: chat, generation: 2}}]
  progress: {count: 1, says: has not seen the count}
- name: a surplus pod
  target: DynamoGraphDeployment/chat
  component: Frontend
  with:
  - metadata: {name: one, labels: &labels {nvidia.com/dynamo-graph-deployment-name: chat, nvidia.com/dynamo-component: Frontend}}
    <<: &pod {apiVersion: v1, kind: Pod, status: {conditions: [{type: Ready, status: "True"}]}}
  - {<<: *pod, metadata: {name: two, labels: *labels}}
  progress: {count: 1, says: 1 to remove}
- name: the next apply fails on the adapter's count
  target: DynamoGraphDeployment/chat
  component: decode
  request: {count: 3}
  with:
  - &applied
    kind: DynamoGraphDeployment
    metadata:
      name: chat
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"components":[{"name":"Frontend"},{"name":"decode","replicas":2}]}}'}
  verdict: UNTIL_NEXT_DEPLOY
  says: [the next kubectl apply of the graph fails]
- {name: the applied count, target: DynamoGraphDeployment/chat, component: decode, with: [*applied], verdict: HOLDS, display: 2 (manifest)}

- name: a component's Deployment
  target: Deployment/chat-frontend
  request: {count: 3}
  with:
  - &child
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: chat-frontend, labels: *labels}
    spec: {replicas: 1, selector: {matchLabels: *labels}, template: {metadata: {labels: *labels}, spec: {containers: [{name: main}]}}}
  raises: ["OWNED_BY_CONTROLLER:error"]
  source: OWNER
  verdict: REVERTS
  says: [kubectl styrmin scale dynamographdeployment.nvidia/chat --component Frontend --replicas=3 -n shop]
- {name: a Deployment whose graph is gone, target: Deployment/chat-frontend, request: {count: 3}, with: [*child], without: [DynamoGraphDeployment/chat], misses: [OWNED_BY_CONTROLLER]}
- name: a graph's component deployment
  target: DynamoComponentDeployment/chat-frontend
  request: {count: 3}
  with: [{apiVersion: nvidia.com/v1beta1, kind: DynamoComponentDeployment, metadata: {name: chat-frontend, labels: *labels}, spec: {replicas: 1}}]
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: [--component Frontend --replicas=3]
- name: a standalone component deployment
  target: DynamoComponentDeployment/solo
  request: {count: 2}
  with: [{apiVersion: nvidia.com/v1beta1, kind: DynamoComponentDeployment, metadata: {name: solo}, spec: {multinode: {}}}]
  quiet: true
  says: [2 × 2 = 4 pods]

- name: a manifest with another nodeCount
  target: DynamoGraphDeployment/chat
  component: decode
  manifest: {spec: {components: [{name: decode, multinode: {nodeCount: 4}, roles: [{name: leader}, {name: worker, replicas: 3}]}]}}
  raises: ["DYNAMO_NODE_COUNT_IMMUTABLE:error"]
  says: [nodeCount 8 in the cluster and nodeCount 4 in the manifest]
- name: a manifest that adds multinode
  target: DynamoGraphDeployment/chat
  component: Frontend
  manifest: {spec: {components: [{name: Frontend, multinode: {}}]}}
  raises: [DYNAMO_NODE_COUNT_IMMUTABLE]
- name: a manifest that is the live graph
  target: DynamoGraphDeployment/chat
  component: decode
  manifest: {}
  quiet: true
  misses: [DYNAMO_NODE_COUNT_IMMUTABLE, DYNAMO_ADAPTER_OWNS_COUNT]
- name: a manifest that changes an adapter's count
  target: DynamoGraphDeployment/chat
  component: decode
  manifest: {spec: {components: [{name: decode, replicas: 3, scalingAdapter: {}, multinode: {nodeCount: 8}}]}}
  raises: ["DYNAMO_ADAPTER_OWNS_COUNT:error"]
  misses: [DYNAMO_NODE_COUNT_IMMUTABLE]
- name: a new component is judged as it stands
  target: DynamoGraphDeployment/chat
  component: prefill
  manifest: {spec: {components: [{name: prefill, multinode: {}, roles: [{name: leader}, {name: worker, replicas: 2}]}]}}
  raises: ["DYNAMO_ROLE_REPLICAS:error"]
- name: a standalone component with another nodeCount
  target: DynamoComponentDeployment/solo
  with: [{apiVersion: nvidia.com/v1beta1, kind: DynamoComponentDeployment, metadata: {name: solo}, spec: {multinode: {}}}]
  manifest: {spec: {multinode: {nodeCount: 3}}}
  raises: [DYNAMO_NODE_COUNT_IMMUTABLE]
- name: an HPA may go below minAvailable
  target: DynamoGraphDeployment/chat
  component: decode
  with:
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: decode}
    spec: {scaleTargetRef: &adapter {apiVersion: nvidia.com/v1beta1, kind: DynamoGraphDeploymentScalingAdapter, name: chat-decode}, maxReplicas: 4}
  raises: ["DYNAMO_BELOW_MIN_AVAILABLE:warning"]
  says: [raise the minimum of hpa/decode to 2]
- name: an HPA stays at minAvailable, and the graph's manifest declares the count
  target: DynamoGraphDeployment/chat
  component: decode
  with:
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: decode}
    spec: {scaleTargetRef: *adapter, minReplicas: 2, maxReplicas: 4}
  - kind: DynamoGraphDeployment
    metadata:
      name: chat
      annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"components": [{"name": "decode", "replicas": 2}]}}'}
  raises: [HPA_REPLICAS_IN_MANIFEST]
  misses: [DYNAMO_BELOW_MIN_AVAILABLE]
  says: [delete the count of decode, edit-last-applied dynamographdeployment.nvidia/chat]

- name: the Planner scales a decode component
  target: DynamoGraphDeployment/chat
  component: a
  request: {count: 3}
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: decode}, {name: plan, type: planner}]}, status: null}
  raises: [DYNAMO_PLANNER_MANAGED]
  verdict: AUTOSCALED
  source: AUTOSCALER
  says: [--component plan --stop]
  writes: [patch dynamographdeployment.nvidia/chat spec.components.0.replicas=3]
- name: a stopped Planner does not
  target: DynamoGraphDeployment/chat
  component: a
  request: {count: 3}
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: decode}, {name: plan, type: planner, replicas: 0}]}, status: null}
  misses: [DYNAMO_PLANNER_MANAGED]
  verdict: HOLDS
- name: nor does it scale a frontend
  target: DynamoGraphDeployment/chat
  component: a
  request: {count: 3}
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: frontend}, {name: plan, type: planner}]}, status: null}
  misses: [DYNAMO_PLANNER_MANAGED]
- name: the templates of roles count against a quota
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: worker, multinode: {}, roles: [{name: leader, podTemplate: {spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: "4"}}}]}}}, {name: worker, podTemplate: {spec: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: "4"}}}]}}}]}]}, status: null}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {requests.nvidia.com/gpu: "7"}}}
  raises: [QUOTA_EXCEEDED]
- name: multinode on a frontend of the older version
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, componentType: frontend, multinode: {}}]}, status: null}
  raises: [DYNAMO_INVALID_MULTINODE]
- name: multinode with no type
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, multinode: {}}]}, status: null}
  raises: [DYNAMO_INVALID_MULTINODE]
- name: a worker role without multinode
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: worker, roles: [{name: worker}]}]}, status: null}
  raises: [DYNAMO_ROLE_REPLICAS]
- name: no roles under multinode
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: worker, multinode: {}, roles: []}]}, status: null}
  raises: [DYNAMO_ROLE_REPLICAS]
- name: a role with no replicas
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: lpx, roles: [{name: agent, replicas: 0}]}]}, status: null}
  raises: [DYNAMO_ROLE_REPLICAS]
- name: an lpx component at zero
  target: DynamoGraphDeployment/chat
  component: a
  mode: [offline, audit]
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: lpx, replicas: 0}]}, status: null}
  raises: [INVALID_REPLICA_COUNT]
- name: a frontend may drop the multinode that it should not have
  target: DynamoGraphDeployment/chat
  component: a
  without: [DynamoGraphDeploymentScalingAdapter/chat-decode]
  with:
  - {kind: DynamoGraphDeployment, metadata: {name: chat}, spec: {components: [{name: a, type: frontend, multinode: {}}]}, status: null}
  manifest: {spec: {components: [{name: a, type: frontend}]}}
  misses: [DYNAMO_NODE_COUNT_IMMUTABLE]
