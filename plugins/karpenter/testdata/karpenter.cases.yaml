# The one node is full, so each further pod of 1 cpu needs a new one.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: web, resources: {requests: {cpu: "1"}}}]}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- {apiVersion: v1, kind: Node, metadata: {name: one, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: "2", pods: "9"}}}
- {apiVersion: v1, kind: Pod, metadata: {name: filler}, spec: {nodeName: one, containers: [{name: app, resources: {requests: {cpu: "2"}}}]}}
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: default}
  spec:
    limits: {cpu: "8"}
    template:
      metadata: {labels: {team: shop}}
      spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}
  status: {resources: {cpu: "4", nodes: "1"}}
cases:
- name: the pool has room for the rest
  target: Deployment/web
  request: {count: 6}
  says: [nodepool/default can add nodes for the rest]
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: its limit has room for one less
  target: Deployment/web
  request: {count: 7}
  says: ["nodepool/default is at 4 of its limit of 8 cpu, which leaves room for at most 4 more pods"]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a second pool takes the rest
  target: Deployment/web
  request: {count: 7}
  with: [{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spare}}]
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: a limit on nodes
  target: Deployment/web
  request: {count: 6}
  with: [{kind: NodePool, metadata: {name: default}, spec: {limits: {nodes: "1"}}}]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: what is left of the limit is less than its smallest node
  target: Deployment/web
  request: {count: 6}
  with: [{kind: NodePool, metadata: {name: default}, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["8"]}]}}}}]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: pods that each take a whole node use more of the limit than they request
  target: Deployment/web
  request: {count: 6}
  set: &bulky {spec: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: "3"}}}]}}}}
  with: [&fours {kind: NodePool, metadata: {name: default}, spec: {limits: {cpu: "16"}, template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["4"]}]}}}}]
  says: [leaves room for at most 3 more pods]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: one such pod less
  target: Deployment/web
  request: {count: 5}
  set: *bulky
  with: [*fours]
  raises: [INSUFFICIENT_CAPACITY:info]
- name: the pod is larger than its largest node
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: "3"}}}]}}}}
  with: [{kind: NodePool, metadata: {name: default}, spec: {limits: null, template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["1", "2"]}]}}}}]
  says: [makes no node with more than 2 cpu]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a zone that it has
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {nodeSelector: {topology.kubernetes.io/zone: b, team: shop, kubernetes.io/arch: arm64}}}}}
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: a zone that it lacks
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {nodeSelector: {topology.kubernetes.io/zone: c}}}}}
  says: [makes no node that suits their node selector]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a label that it does not name
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {nodeSelector: {disk: fast}}}}}
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: one of two affinity terms is enough
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}, {matchExpressions: [{key: disk, operator: NotIn, values: [slow]}]}]}}}}}}}
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: a taint that the pods do not tolerate
  target: Deployment/web
  request: {count: 6}
  with: [&tainted {kind: NodePool, metadata: {name: default}, spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}]}}}}]
  says: [has the taint gpu]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: and one that they do
  target: Deployment/web
  request: {count: 6}
  with: [*tainted]
  set: {spec: {template: {spec: {tolerations: [{key: gpu, operator: Exists}]}}}}
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
- name: a claim that does not exist is beyond any node
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {volumes: [{name: files, persistentVolumeClaim: {claimName: files}}]}}}}
  says: [suits claim files]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: pods that must join one on its node
  target: Deployment/web
  request: {count: 6}
  set: {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}}}}}}
  says: [suits their pod affinity]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a pool that is not ready
  target: Deployment/web
  request: {count: 6}
  with: [{kind: NodePool, metadata: {name: default}, status: {conditions: [{type: Ready, status: "False"}]}}]
  says: [is not ready]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a pool of a fixed size
  target: Deployment/web
  request: {count: 6}
  with: [{kind: NodePool, metadata: {name: default}, spec: {replicas: 1}}]
  omits: [nodepool]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: pools that may not be read
  target: Deployment/web
  request: {count: 6}
  denied: [NodePool]
  raises: [INSUFFICIENT_CAPACITY:info]
  quiet: true
