scalable: [KubeadmControlPlane.controlplane.cluster.x-k8s.io]
objects:
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlane
  metadata: {name: nodes, labels: {cluster.x-k8s.io/cluster-name: prod}}
  spec: {replicas: 3}
  status: {replicas: 3, readyReplicas: 3}
- {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: prod}, spec: {}}
cases:
- {name: settled, quiet: true, progress: {count: 3, done: true}}
- {name: not reached yet, progress: {count: 5}}
- {name: machines are no pods, request: {count: 5}, quiet: true, misses: [NOT_CHECKED], says: ['machine']}
- name: --stop --all passes over machines
  request: {action: stop, all: true, anyKind: true}
  outcome: SKIPPED
  says: ['it counts machines']
- name: paused
  set: {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}}
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 5, deadEnd: true}
- name: its Cluster is paused
  with: [{kind: Cluster, metadata: {name: prod}, spec: {paused: true}}]
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  progress: {count: 5, deadEnd: true}
- name: the topology sets the count
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}}
  with: [{kind: Cluster, metadata: {name: prod}, spec: {topology: {controlPlane: {metadata: {}, replicas: 3}}}}]
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  verdict: REVERTS
- name: the topology leaves the count out
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}}
  with: [{kind: Cluster, metadata: {name: prod}, spec: {topology: {controlPlane: {metadata: {}}}}}]
  request: {count: 5}
  quiet: true
- name: the topology cannot be read
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}}
  denied: [Cluster]
  request: {count: 5}
  raises: ["OPERATOR_RULE:warning"]
  verdict: UNKNOWN
- {name: an even control plane, request: {count: 4}, raises: ["OPERATOR_RULE:error"]}
- name: an even one with external etcd
  set: {spec: {kubeadmConfigSpec: {clusterConfiguration: {etcd: {external: {}}}}}}
  request: {count: 4}
  quiet: true
