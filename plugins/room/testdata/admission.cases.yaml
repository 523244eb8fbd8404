# Unless its template has the annotations that memory_test.go names, the user may try no pod, and the rules only read.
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
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: Node, metadata: {name: big}, status: {allocatable: {cpu: "99", pods: "110"}}}
cases:
- name: Pod Security refuses a raise
  target: Deployment/web
  request: {count: 3}
  with: [&restricted {kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}]
  raises: [POD_ADMISSION_DENIED:warning]
  says: ['violate PodSecurity "restricted:latest"']
- name: and says before a stop that the pods cannot come back
  target: Deployment/web
  request: {action: stop}
  with: [*restricted]
  raises: [POD_ADMISSION_DENIED:warning]
  says: [cannot come back]
- name: check finds it
  target: Deployment/web
  mode: [audit, wide]
  with: [*restricted]
  raises: [POD_ADMISSION_DENIED:warning]
- name: a shrink needs no new pod
  target: Deployment/web
  request: {count: 1}
  with: [*restricted]
  misses: [POD_ADMISSION_DENIED]
- name: a level that the pods meet
  target: Deployment/web
  request: {count: 3}
  with: [{kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}]
  quiet: true
  misses: [POD_ADMISSION_DENIED, NOT_CHECKED]
- name: a level that only warns
  target: Deployment/web
  request: {count: 3}
  with: [{kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/warn: restricted}}}]
  misses: [POD_ADMISSION_DENIED]
- name: with no cluster a patch may yet mend the template
  target: Deployment/web
  mode: [offline]
  with: [*restricted]
  raises: [POD_ADMISSION_DENIED:info]
- name: a dry run that passes outweighs the labels, as in an exempt namespace
  target: Deployment/web
  request: {count: 3}
  with: [*restricted]
  set: {spec: {template: {metadata: {annotations: {case/sidecar: 1m}}}}}
  misses: [POD_ADMISSION_DENIED]
- name: a missing account and class
  target: Deployment/web
  request: {count: 3}
  set: &named {spec: {template: {spec: {serviceAccountName: web, priorityClassName: gold}}}}
  raises: [POD_ADMISSION_DENIED:warning]
  says: [ServiceAccount web does not exist; PriorityClass gold does not exist]
- name: names that only another kind has built in
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {spec: {serviceAccountName: system-web, priorityClassName: default}}}}
  says: [ServiceAccount system-web does not exist; PriorityClass default does not exist]
- name: names that Kubernetes creates itself
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {spec: {serviceAccountName: default, priorityClassName: system-node-critical}}}}
  misses: [POD_ADMISSION_DENIED]
- name: a class that may not be read is passed over in silence
  target: Deployment/web
  request: {count: 3}
  set: *named
  with: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}]
  denied: [PriorityClass]
  quiet: true
  omits: [permission]
- name: a policy that does not look at the user
  target: Deployment/web
  request: {count: 3}
  set: &policed {spec: {template: {metadata: {annotations: {case/refused: "ValidatingAdmissionPolicy 'images' with binding 'all' denied request: no such registry"}}}}}
  with: [&policy {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: images}, spec: {validations: [{expression: "false"}]}}]
  raises: [POD_ADMISSION_DENIED:warning]
  says: [no such registry]
- name: a policy that does
  target: Deployment/web
  request: {count: 3}
  set: *policed
  with: [*policy, {kind: ValidatingAdmissionPolicy, metadata: {name: images}, spec: {matchConditions: [{name: people, expression: "request.userInfo.username != ''"}]}}]
  quiet: true
  misses: [POD_ADMISSION_DENIED]
- name: a webhook that refuses this very spec
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {metadata: {annotations: {case/refused: 'admission webhook "gate.example" denied the request: not signed', case/only: web}}}}}
  raises: [POD_ADMISSION_DENIED:info]
  says: [not signed]
- name: a webhook that refuses any pod of the user
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {metadata: {annotations: {case/refused: 'admission webhook "gate.example" denied the request: not signed'}}}}}
  misses: [POD_ADMISSION_DENIED]
  quiet: true
- name: security context constraints are the user's own
  target: Deployment/web
  request: {count: 3}
  set: {spec: {template: {metadata: {annotations: {case/refused: unable to validate against any security context constraint}}}}}
  misses: [POD_ADMISSION_DENIED, NOT_CHECKED]
- name: a full quota says nothing against a stop
  target: Deployment/web
  request: {action: stop}
  set: {spec: {template: {metadata: {annotations: {case/refused: "exceeded quota: compute"}}}}}
  misses: [POD_ADMISSION_DENIED]
- name: a quota's demand does
  target: Deployment/web
  request: {action: stop}
  set: {spec: {template: {metadata: {annotations: {case/refused: "failed quota: compute: must specify limits.cpu"}}}}}
  raises: [POD_ADMISSION_DENIED:warning]
- name: the quota is charged for what admission adds
  unlisted: true
  target: Deployment/web
  request: {count: 4}
  set: {spec: {template: {metadata: {annotations: {case/sidecar: "1"}}}}}
  with: [&quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {requests.cpu: "5"}}, status: {used: {requests.cpu: "2"}}}]
  raises: [QUOTA_EXCEEDED:error]
  says: [a replica takes 2]
- name: and without that the count fits
  target: Deployment/web
  request: {count: 4}
  with: [*quota]
  misses: [QUOTA_EXCEEDED]
- name: a policy on the count of a built-in workload
  target: Deployment/web
  request: {count: 8}
  set: {metadata: {annotations: {case/rejected: at most 5, case/only: "8"}}}
  raises: [ADMISSION_DENIED:warning]
  says: [later edits of deployment/web are rejected]
- name: a policy that rejects every edit has nothing against the count
  target: Deployment/web
  request: {count: 8}
  set: {metadata: {annotations: {case/rejected: frozen}}}
  misses: [ADMISSION_DENIED]
- name: a quota stops an autoscaler short
  target: Deployment/web
  mode: [audit, wide]
  with:
  - *quota
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 6}}
  raises: [AUTOSCALER_MAX_UNREACHABLE:warning]
  says: ["hpa/web may grow to 6, and resourcequota/compute stops it at 5"]
- name: a maximum that just fits
  target: Deployment/web
  mode: [audit, wide]
  with: [*quota, *hpa, {kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 5}}]
  misses: [AUTOSCALER_MAX_UNREACHABLE]
- name: only check says so
  target: Deployment/web
  with: [*quota, *hpa]
  misses: [AUTOSCALER_MAX_UNREACHABLE]
- name: the nodes stop it short
  target: Deployment/web
  mode: [audit, wide]
  with: [*hpa, {kind: Node, metadata: {name: big}, status: {allocatable: {cpu: "3"}}}]
  raises: [AUTOSCALER_MAX_UNREACHABLE:info]
- name: larger pods in a manifest meet the quota
  target: Deployment/web
  with: [*quota]
  manifest: {spec: {template: {spec: {containers: [{name: app, image: web, resources: {requests: {cpu: "3"}}}]}}}}
  raises: [QUOTA_EXCEEDED:error]
  says: [needs 4 more of requests.cpu]
- name: more pods that are smaller do not
  target: Deployment/web
  with: [*quota]
  manifest: {spec: {replicas: 9, template: {spec: {containers: [{name: app, image: web, resources: {requests: {cpu: 500m}}}]}}}}
  misses: [QUOTA_EXCEEDED]
- name: a manifest's own template meets Pod Security
  target: Deployment/web
  with: [*restricted]
  manifest: {}
  raises: [POD_ADMISSION_DENIED:warning]
