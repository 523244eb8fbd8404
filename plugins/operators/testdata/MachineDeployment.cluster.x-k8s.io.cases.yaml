scalable: [MachineDeployment.cluster.x-k8s.io, MachineSet.cluster.x-k8s.io]
objects:
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineDeployment
  metadata: {name: nodes, labels: {cluster.x-k8s.io/cluster-name: prod}}
  spec: {replicas: 3, clusterName: prod}
  status: {replicas: 3, readyReplicas: 3}
- {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: prod}, spec: {}}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    name: nodes-x
    ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: nodes, uid: uid-machinedeployment-nodes, controller: true}]
  spec: {replicas: 3}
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
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: "", topology.cluster.x-k8s.io/deployment-name: w}}}
  with: [{kind: Cluster, metadata: {name: prod}, spec: {topology: {workers: {machineDeployments: [{name: w, replicas: 3}]}}}}]
  request: {count: 5}
  raises: ["OPERATOR_RULE:error"]
  verdict: REVERTS
- name: the topology leaves the count out
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: "", topology.cluster.x-k8s.io/deployment-name: w}}}
  with: [{kind: Cluster, metadata: {name: prod}, spec: {topology: {workers: {machineDeployments: [{name: w}]}}}}]
  request: {count: 5}
  quiet: true
- name: the topology cannot be read
  set: {metadata: {labels: {topology.cluster.x-k8s.io/owned: "", topology.cluster.x-k8s.io/deployment-name: w}}}
  denied: [Cluster]
  request: {count: 5}
  raises: ["OPERATOR_RULE:warning"]
  verdict: UNKNOWN
- name: under the cluster autoscaler
  set: {metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"}}}
  request: {count: 5}
  verdict: AUTOSCALED
  says: ['0-9', 'min-size=5']
- name: its MachineSet leads to it
  target: MachineSet/nodes-x
  request: {count: 5}
  raises: ["OWNED_BY_CONTROLLER:error"]
  says: ['scale machinedeployment.cluster/nodes --replicas=5']
