# Three nodes hold two pods each, so six replicas fit until a case says otherwise.
objects:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    replicas: 1
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: app, image: web, resources: {requests: {cpu: "1"}}}]}
  status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-0
    labels: {app: web, controller-revision-hash: two}
    ownerReferences: &owner [{apiVersion: apps/v1, kind: StatefulSet, name: web, uid: uid-statefulset-web, controller: true}]
  spec: {nodeName: a1, containers: [{name: app, resources: {requests: {cpu: "1"}}}]}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {host: a1, zone: a}}, status: &size {allocatable: {cpu: "2", pods: "9"}}}
- {apiVersion: v1, kind: Node, metadata: {name: a2, labels: {host: a2, zone: a}}, status: *size}
- {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {host: b1, zone: b}}, status: *size}
cases:
- name: one more than the nodes hold
  target: StatefulSet/web
  request: {count: 7}
  raises: [INSUFFICIENT_CAPACITY:warning]
  says:
  - "today's nodes have room for 5 more, so 6 of 7 replicas: the limit is resources (less than 1 cpu free) on 3 nodes"
  - kubectl styrmin scale statefulset/web --replicas=6
  - room for 5 more (6 in all)
- name: as many as the nodes hold
  target: StatefulSet/web
  request: {count: 6}
  misses: [INSUFFICIENT_CAPACITY, NOT_CHECKED]
  quiet: true
- name: a pod that waits today
  target: StatefulSet/web
  mode: [wide, brief]
  with:
  - {kind: StatefulSet, metadata: {name: web}, spec: {replicas: 2, template: {spec: {nodeSelector: {zone: c}}}}, status: {replicas: 2}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: web-1, labels: {app: web}, ownerReferences: *owner}
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
  raises: [INSUFFICIENT_CAPACITY]
  says: ["so 1 of 2 replicas: the limit is node affinity on 3 nodes"]
- name: a pod that is only unready costs no list of nodes
  target: StatefulSet/web
  mode: [wide, brief]
  denied: [Node]
  with: [{kind: StatefulSet, metadata: {name: web}, status: {readyReplicas: 0}}]
  misses: [INSUFFICIENT_CAPACITY, NOT_CHECKED]
- name: nodes that cannot be read
  target: StatefulSet/web
  request: {count: 7}
  denied: [Node]
  raises: [NOT_CHECKED:info]
  verdict: HOLDS
  misses: [INSUFFICIENT_CAPACITY]
- name: no nodes at all
  target: StatefulSet/web
  request: {count: 2}
  without: [Node/a1, Node/a2, Node/b1]
  raises: [INSUFFICIENT_CAPACITY:info]
- name: a finished pod holds nothing and a terminating one does
  target: StatefulSet/web
  request: {count: 6}
  with:
  - {apiVersion: v1, kind: Pod, metadata: {name: done}, spec: {nodeName: a2, containers: [{resources: {requests: {cpu: "2"}}}]}, status: {phase: Succeeded}}
  - {apiVersion: v1, kind: Pod, metadata: {name: going, deletionTimestamp: "2026-01-05T12:00:10Z"}, spec: {nodeName: b1, containers: [{resources: {requests: {cpu: "1"}}}]}}
  says: [so 5 of 6 replicas, they still hold 1 terminating pod]
- name: a taint, a cordon and a pod limit
  target: StatefulSet/web
  request: {count: 2}
  with:
  - {kind: Node, metadata: {name: a1}, status: {allocatable: {pods: "1"}}}
  - {kind: Node, metadata: {name: a2}, spec: {unschedulable: true}}
  - {kind: Node, metadata: {name: b1}, spec: {taints: [{key: soft, effect: PreferNoSchedule}, {key: gpu, effect: NoSchedule}]}}
  says: [the limit is pod limit on 1 node; taint (gpu) on 1 node; cordon on 1 node]
- name: a toleration that admission gave the running pod
  target: StatefulSet/web
  request: {count: 6}
  with:
  - {kind: Node, metadata: {name: b1}, spec: {taints: [{key: gpu, effect: NoSchedule}]}}
  - {kind: Pod, metadata: {name: web-0}, spec: {tolerations: [{key: gpu, operator: Exists}]}}
  misses: [INSUFFICIENT_CAPACITY]
- name: the host's network makes every port a host port
  target: StatefulSet/web
  request: {count: 4}
  with:
  - {kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: &network {hostNetwork: true, containers: [{name: app, ports: [{containerPort: 53}]}]}}}}
  - {kind: Pod, metadata: {name: web-0}, spec: *network}
  says: ["so 3 of 4 replicas: the limit is host port (53/TCP is taken) on 3 nodes"]
- name: a neighbour's anti-affinity closes a zone
  target: StatefulSet/web
  request: {count: 4}
  with:
  - apiVersion: v1
    kind: Pod
    metadata: {name: shy, namespace: other}
    spec:
      nodeName: a2
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}, namespaceSelector: {}}]
  says: ["so 3 of 4 replicas: the limit is pod anti-affinity"]
- name: that anti-affinity is for its own namespace
  target: StatefulSet/web
  request: {count: 4}
  with:
  - apiVersion: v1
    kind: Pod
    metadata: {name: shy, namespace: other}
    spec:
      nodeName: a2
      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}
  misses: [INSUFFICIENT_CAPACITY]
- name: pods that must stay together take the roomiest zone
  target: StatefulSet/web
  request: {count: 9}
  without: [Pod/web-0]
  with:
  - {kind: Node, metadata: {name: b1}, status: {allocatable: {cpu: "3"}}}
  - kind: StatefulSet
    metadata: {name: web}
    spec:
      replicas: 0
      template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}}}
    status: {replicas: 0, readyReplicas: 0}
  says: ["so 4 of 9 replicas: the limit is pod affinity"]
- name: a full zone holds the other back
  target: StatefulSet/web
  request: {count: 6}
  with:
  - kind: StatefulSet
    metadata: {name: web}
    spec: {template: {spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}}}
  says: ["so 5 of 6 replicas: the limit is topology spread (zone b is short, at 2 pods with maxSkew 1)", Room by zone]
- name: a spread that is only wished for
  target: StatefulSet/web
  request: {count: 6}
  with:
  - kind: StatefulSet
    metadata: {name: web}
    spec: {template: {spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]}}}
  misses: [INSUFFICIENT_CAPACITY]
- name: a listed zone has no node
  target: StatefulSet/web
  request: {count: 3}
  with:
  - kind: StatefulSet
    metadata: {name: web}
    spec:
      template:
        spec:
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a, b, c]}]}]}}}
          topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, minDomains: 3, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]
  says: [so 2 of 3 replicas, "zone has 2 domains and minDomains is 3: c is short"]
- name: a ReadWriteOnce claim ties the pods to one node
  target: StatefulSet/web
  request: {count: 3}
  with:
  - {kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: &mount {volumes: [{name: files, persistentVolumeClaim: {claimName: files}}]}}}}
  - {kind: Pod, metadata: {name: web-0}, spec: *mount}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {accessModes: [ReadWriteOnce]}}
  says: [so 2 of 3 replicas, claim files is ReadWriteOnce and in use on another node, "not modelled: which nodes can reach"]
- name: the bound volume allows many nodes
  target: StatefulSet/web
  request: {count: 3}
  with:
  - {kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: *mount}}}
  - {kind: Pod, metadata: {name: web-0}, spec: *mount}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: files}, spec: {accessModes: [ReadWriteOnce]}, status: {accessModes: [ReadWriteOnce, ReadWriteMany]}}
  misses: [INSUFFICIENT_CAPACITY]
- name: a claim that does not exist
  target: StatefulSet/web
  request: {count: 2}
  with: [{kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: *mount}}}]
  says: [claim files does not exist]
- name: what is not modelled is named
  target: StatefulSet/web
  request: {count: 2}
  with:
  - {kind: StatefulSet, metadata: {name: web}, spec: {template: {spec: {schedulerName: gang, resourceClaims: [{name: gpu}]}}}, status: {updatedReplicas: 0}}
  - {kind: Pod, metadata: {name: web-0}, spec: {initContainers: [{name: proxy, resources: {requests: {cpu: 100m}}}]}}
  raises: [NOT_CHECKED:info]
  verdict: HOLDS
  says: [the rules of scheduler gang, the devices of resource claim gpu, container proxy]
- name: the nodes have no room for a surge
  target: Deployment/api
  request: {count: 5}
  with:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 0
      selector: {matchLabels: {app: api}}
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app, resources: {requests: {cpu: "1"}}}]}}
  raises: [NO_ROOM_FOR_SURGE:info]
  misses: [INSUFFICIENT_CAPACITY]
