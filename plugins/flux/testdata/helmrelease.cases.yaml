scalable: [Widget.example.com]
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    labels: &labels {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: flux-system}
    annotations: &annotations {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}
    managedFields: [{manager: helm-controller, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]}}
  status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: shop, namespace: flux-system}
  spec: {interval: 5m}
# Stored beside the HelmRelease, and not beside the workload. It was applied server-side, and declares 3.
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, namespace: flux-system, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT3p3NkNNQXpHWDJYcEdWRDB0clBQNEluRVZGWmtFYnBsSFJwRGVIYzdqZkhXZkg5Ky9WWjRVQklmR0d4YmdlY2hnRjFCTXVaRndJS2pPSVVYT2RncTZFZE11Ymd6WlhTWXNkeU1NMmxPeGhDaCtyT2diUTdOSHJaU0N6ejRXOGxHRkhtRzVOUWVGODZVRGdVN0kvdUJSTWxRMTNYSEdQMzVpN0VHWTVUZG8rMzQ3dGxaYy9xc21ZbHp4NzhSMXF4bGd6VlB1bTRkUzZSZXBhUkozNk5ZYzFSUmx5bHBlbDIwTklieVh3Umhld09sdTBJUS9BQUFBQT09}}
cases:
- name: as deployed
  target: Deployment/web
  source: GITOPS
  display: 3 (flux/shop)
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: an upgrade forces conflicts
  target: Deployment/web
  request: {count: 5}
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  says: ["at its next upgrade"]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: drift is only reported
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: HelmRelease, metadata: {name: shop}, spec: {driftDetection: {mode: warn}}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: drift is corrected
  target: Deployment/web
  request: {count: 5}
  with:
  - &correcting {kind: HelmRelease, metadata: {name: shop}, spec: {driftDetection: {mode: enabled}}}
  says: ["back to 3 within 5m", "--replicas=5 --hold"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: scaled by hand
  target: Deployment/web
  with:
  - *correcting
  - &byHand {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  says: ["back to 3"]
  verdict: REVERTS
  raises: [GITOPS_WILL_REVERT:warning]
- name: stored in a third namespace
  target: Deployment/web
  with:
  - *byHand
  - {kind: HelmRelease, metadata: {name: shop}, spec: {storageNamespace: releases}}
  - {kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, namespace: releases}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: suspended
  target: Deployment/web
  request: {count: 5}
  with:
  - *correcting
  - {kind: HelmRelease, metadata: {name: shop}, spec: {suspend: true}}
  verdict: UNTIL_NEXT_DEPLOY
  misses: [GITOPS_WILL_REVERT]
- name: ignored drift does not survive an upgrade
  target: Deployment/web
  request: {count: 5}
  with:
  - *correcting
  - {kind: HelmRelease, metadata: {name: shop}, spec: {driftDetection: {ignore: [{paths: [/spec/replicas]}]}}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: an exempt object
  target: Deployment/web
  request: {count: 5}
  with:
  - *correcting
  - {kind: Deployment, metadata: {name: web, annotations: {helm.toolkit.fluxcd.io/driftDetection: disabled}}}
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: left out
  target: Deployment/web
  request: {count: 5}
  with:
  - *correcting
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}
  denied: [Secret]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: denied
  target: Deployment/web
  request: {count: 5}
  denied: [HelmRelease]
  raises: [NOT_CHECKED]
  verdict: UNKNOWN
  misses: [GITOPS_WILL_REVERT]
- name: a custom resource, client-side
  target: Widget/cache
  request: {count: 5}
  with:
  - &definition {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {versions: [{name: v1, subresources: {scale: {specReplicasPath: .spec.replicas}}}]}}
  - &widget {apiVersion: example.com/v1, kind: Widget, metadata: {name: cache, labels: *labels, annotations: *annotations, managedFields: [{manager: helm-controller, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  denied: [Secret]
  verdict: HOLDS
  misses: [GITOPS_WILL_REVERT]
- name: a custom resource, to be upgraded server-side
  target: Widget/cache
  request: {count: 5}
  with:
  - *definition
  - *widget
  - {kind: HelmRelease, metadata: {name: shop}, spec: {upgrade: {serverSideApply: enabled}}}
  denied: [Secret]
  verdict: UNTIL_NEXT_DEPLOY
  raises: [GITOPS_WILL_REVERT:warning]
- name: a forced upgrade replaces a custom resource
  target: Widget/cache
  request: {count: 5}
  with: [*definition, *widget, &forcing {kind: HelmRelease, metadata: {name: shop}, spec: {upgrade: {force: true}}}]
  denied: [Secret]
  says: [since it upgrades with force]
  verdict: UNTIL_NEXT_DEPLOY
- name: a forced upgrade resets a count that is left out
  target: Deployment/web
  request: {count: 5}
  with:
  - &omitting {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm-controller, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}
  - {kind: HelmRelease, metadata: {name: shop}, spec: {driftDetection: {mode: enabled}, upgrade: {force: true, serverSideApply: disabled}}}
  denied: [Secret]
  says: [back to its default at its next upgrade]
  verdict: UNTIL_NEXT_DEPLOY
- name: a server-side upgrade is never forced
  target: Deployment/web
  request: {count: 5}
  with: [*omitting, *forcing]
  denied: [Secret]
  verdict: HOLDS
- name: a hold stops drift correction, and not an upgrade
  target: Deployment/web
  request: {count: 5, lasting: true}
  with: [*correcting]
  verdict: UNTIL_NEXT_DEPLOY
  omits: [--hold]
  writes:
  - save workload_deployment.apps_web
  - save exempt_deployment.apps_web
  - amend helmrelease.helm/shop /spec/driftDetection/ignore=[{paths:[/spec/replicas],target:{group:apps,kind:Deployment,name:web,namespace:shop}}]
  - scale deployment/web 3 -> 5
- name: a hold has nothing to write without drift detection
  target: Deployment/web
  request: {count: 5, lasting: true}
  verdict: UNTIL_NEXT_DEPLOY
  writes: [save workload_deployment.apps_web, scale deployment/web 3 -> 5]
