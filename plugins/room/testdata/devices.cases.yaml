# The node has three devices, of which a claim has one. Of the other two, one is large.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}], containers: [{name: app, image: web, resources: {requests: {cpu: "1"}}}]}
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}
- {apiVersion: v1, kind: Node, metadata: {name: one}, status: {allocatable: {cpu: "99", pods: "99"}}}
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu}
  spec: {extendedResourceName: example.com/gpu, selectors: [{cel: {expression: 'device.driver == "gpu.example"'}}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: one}
  spec: {driver: gpu.example, nodeName: one, pool: {name: one}, devices: [{name: a}, {name: b, attributes: {large: {bool: false}}}, {name: c, attributes: {large: {bool: true}}}]}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: other}
  status: {allocation: {devices: {results: [{driver: gpu.example, pool: one, device: a}]}}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: gpu}
  spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
cases:
- name: as many pods as free devices
  target: Deployment/web
  request: {count: 4}
  quiet: true
  misses: [INSUFFICIENT_CAPACITY, NOT_CHECKED]
- name: one more
  target: Deployment/web
  request: {count: 5}
  says: ["devices (less than 1 device of class gpu free)"]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: a selector narrows them
  target: Deployment/web
  request: {count: 4}
  with: [{kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: 'device.attributes["gpu.example"].large'}}]}}]}}}}]
  says: [so 3 of 4]
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: one that is not understood raises no alarm
  target: Deployment/web
  request: {count: 4}
  with: [{kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: 'semver("1.0.0").major() == 2'}}]}}]
  quiet: true
  says: [a selector on devices of class gpu]
- name: an extended resource that a class serves
  target: Deployment/web
  request: {count: 4}
  set: &extended {spec: {template: {spec: {resourceClaims: null, containers: [{name: app, resources: {limits: {example.com/gpu: "1"}}}]}}}}
  misses: [INSUFFICIENT_CAPACITY]
- name: runs out with the devices
  target: Deployment/web
  request: {count: 5}
  set: *extended
  raises: [INSUFFICIENT_CAPACITY:warning]
- name: and is not held against the nodes where the devices may not be read
  target: Deployment/web
  request: {count: 5}
  set: *extended
  denied: [ResourceSlice]
  quiet: true
  says: [could not be listed]
- name: a quota on the devices of a class
  target: Deployment/web
  request: {count: 4}
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: "1"}}}]
  raises: [QUOTA_EXCEEDED:error]
- name: a quota on claims that has room
  target: Deployment/web
  request: {count: 4}
  with: [{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {count/resourceclaims.resource.k8s.io: "2"}}}]
  misses: [QUOTA_EXCEEDED]
- name: gang scheduling is named
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {spec: {schedulingGroup: {podGroupName: web}}}}}
  says: [leaves out gang scheduling]
