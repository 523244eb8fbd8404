# Each release is stored as Helm stores it, and has the value password: hunter2.
scalable: [Widget.example.com]
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}
    managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 100m}}}]}}
  status: {observedGeneration: 1, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
# Applied server-side; declares 3.
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT3p3NkNNQXpHWDJYcEdWRDB0clBQNEluRVZGWmtFYnBsSFJwRGVIYzdqZkhXZkg5Ky9WWjRVQklmR0d4YmdlY2hnRjFCTXVaRndJS2pPSVVYT2RncTZFZE11Ymd6WlhTWXNkeU1NMmxPeGhDaCtyT2diUTdOSHJaU0N6ejRXOGxHRkhtRzVOUWVGODZVRGdVN0kvdUJSTWxRMTNYSEdQMzVpN0VHWTVUZG8rMzQ3dGxaYy9xc21ZbHp4NzhSMXF4bGd6VlB1bTRkUzZSZXBhUkozNk5ZYzFSUmx5bHBlbDIwTklieVh3Umhld09sdTBJUS9BQUFBQT09}}
cases:
- name: as deployed
  target: Deployment/web
  source: CHART
  display: 3 (chart)
  verdict: HOLDS
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  says: ["revision 1 is deployed: chart shop 1.2.0, applied server-side"]
  omits: ["hunter2"]
- name: as deployed needs no permission for Secrets
  target: Deployment/web
  denied: [Secret]
  verdict: HOLDS
  misses: [NOT_CHECKED]
- name: server-side
  target: Deployment/web
  request: {count: 5}
  raises: [HELM_UPGRADE_CONFLICT:warning]
  misses: [HELM_UPGRADE_RESETS]
  verdict: UNTIL_NEXT_DEPLOY
  says: ["conflict with \"styrmin\"", "back to 3", "--post-renderer styrmin --post-renderer-args=--namespace=shop"]
  omits: ["hunter2"]
- name: server-side to zero has no owner to conflict with
  target: Deployment/web
  request: {count: 0}
  raises: [HELM_UPGRADE_RESETS]
  misses: [HELM_UPGRADE_CONFLICT]
  verdict: UNTIL_NEXT_DEPLOY
- name: client-side
  target: Deployment/web
  request: {count: 5}
  with:
  # By Helm 3; declares 3 for the Deployment and for a Widget.
  - &clientSide {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTNYT1BXN0RNQXdGNEtzSW5HMm5UamZOT1VPNmVHRWtPaFlTVVlJbzV3ZUc3MTRwUWRFQWFUZUNmUHp3RnJoUUVoY1lkTitBNHpHQVhrQXk1bGxBZzZWNERuZXlzRFpnSmt5NVhqMWx0Sml4em95ZVNrNm1FS0g1dGFEdnR0MEhyUFV0OE9pT05SdFI1QnFTTGVkcDVreHBXMW1QN0VhU0lrUGJ0Z05qZFBzbm94WEdLSnRMUC9ESnNkVnE5MmpqaWZQQVB5VzBXbW9IcmE1MFdBZVdTS2FzVWtrNmc2TFZaMW0rdVhSREg4L1VtZUJmK0M5bmovUVhiZEJNOUI4TzZ6Yy9YSCtQUkFFQUFBPT0=}}
  - &updated {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  raises: [HELM_UPGRADE_RESETS:warning]
  misses: [HELM_UPGRADE_CONFLICT]
  verdict: UNTIL_NEXT_DEPLOY
  says: ["silently set the count back to 3"]
- name: back to the declared count
  target: Deployment/web
  request: {count: 3}
  with:
  - &byHand {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  verdict: HOLDS
- name: scaled by hand
  target: Deployment/web
  with:
  - *byHand
  raises: [HELM_UPGRADE_CONFLICT]
  source: MANUAL
  says: ["conflict with \"kubectl\""]
  omits: ["--post-renderer"]
- name: scaled by hand in a table
  target: Deployment/web
  with:
  - *byHand
  mode: [wide, brief]
  raises: [HELM_UPGRADE_CONFLICT]
  verdict: UNTIL_NEXT_DEPLOY
- name: the chart leaves the count out
  target: Deployment/web
  request: {count: 5}
  with:
  # By Helm 3; declares no count.
  - &omitting {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT01RN0NNQXhGcjFKNWJndnRtSmt6TUdVeGpVc2ppQlBGYVN0VTVlNGtJTVQyNWYvOTlBN1lLSXIxREdwb3dmTHNRUjBnQ2RNcW9NQlFlUG9YR2NndFRBdkdWRnRIQ1EwbXJKblJVZG5KNGdPMGZ4WU0vZGlmSWRjM3o3TzkxMjFBa2QxSFUrcGw1VVJ4ckZpSGJHZVNRb2F1NnpSanNOY3ZSalVZZ3B5MlFmUERzbEhONVdQamlKUG1uNFJxanVxZ21wMXVXYk1FbXNxcEpNaHZZNlBTSnR3QUFBQT0=}}
  - &atOne {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 1}}
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  verdict: HOLDS
- name: a default of 1 in a table needs no release
  target: Deployment/web
  with:
  - *atOne
  mode: [wide, brief]
  denied: [Secret]
  verdict: HOLDS
  display: 1 (chart)
  misses: [NOT_CHECKED]
- name: a count of 1 may be a default, so managed fields do not answer
  target: Deployment/web
  request: {count: 5}
  with:
  - *atOne
  denied: [Secret]
  verdict: UNKNOWN
  raises: [NOT_CHECKED]
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
- name: a server-side apply that does not own the count leaves it out
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 1}}
  denied: [Secret]
  verdict: HOLDS
  misses: [NOT_CHECKED, HELM_UPGRADE_CONFLICT]
- name: without Secrets, managed fields answer
  target: Deployment/web
  request: {count: 5}
  denied: [Secret]
  raises: [HELM_UPGRADE_CONFLICT]
  misses: [NOT_CHECKED]
  verdict: UNTIL_NEXT_DEPLOY
- name: without Secrets, client-side
  target: Deployment/web
  request: {count: 5}
  with:
  - *updated
  denied: [Secret]
  raises: [HELM_UPGRADE_RESETS]
  verdict: UNTIL_NEXT_DEPLOY
- name: a program of another name runs Helm
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: terraform, operation: Update, fieldsV1: {"f:metadata": {"f:annotations": {"f:meta.helm.sh/release-name": {}}}, "f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  denied: [Secret]
  raises: [HELM_UPGRADE_RESETS]
- name: without Secrets, after our write, the ledger answers
  target: Deployment/web
  with:
  - &byUs {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  denied: [Secret]
  ledger: [{key: declared_helm_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  raises: [HELM_UPGRADE_CONFLICT]
  misses: [NOT_CHECKED]
  verdict: UNTIL_NEXT_DEPLOY
- name: a note on a deleted namesake does not count
  target: Deployment/web
  with:
  - *byUs
  denied: [Secret]
  ledger: [{key: declared_helm_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-old, path: [spec, replicas], declared: "3", wrote: "4"}]}}]
  verdict: UNKNOWN
- name: a note outlasts a restore from backup, which keeps our write
  target: Deployment/web
  with:
  - *byUs
  denied: [Secret]
  ledger: [{key: declared_helm_deployment.apps_web, entry: {at: "2026-01-05T11:59:50Z", fields: [{kind: Deployment.apps, name: web, uid: uid-old, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: UNTIL_NEXT_DEPLOY
- name: without Secrets, after a scale by hand
  target: Deployment/web
  with:
  - *byHand
  denied: [Secret]
  raises: [NOT_CHECKED]
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  verdict: UNKNOWN
  says: ["list secrets in namespace shop"]
- name: stored elsewhere
  target: Deployment/web
  with:
  - *byHand
  without: [Secret/sh.helm.release.v1.shop.v1]
  verdict: UNKNOWN
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  says: ["nothing shows whether Helm release shop declares the count"]
- name: an upgrade since our write has left the count
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, time: "2026-01-05T11:30:00Z", fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  denied: [Secret]
  ledger: [{key: declared_helm_deployment.apps_web, entry: {at: "2026-01-05T11:00:00Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  verdict: HOLDS
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
- name: someone may have scaled after that upgrade
  target: Deployment/web
  with:
  - {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, time: "2026-01-05T11:30:00Z", fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kubectl, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  denied: [Secret]
  ledger: [{key: declared_helm_deployment.apps_web, entry: {at: "2026-01-05T11:00:00Z", fields: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, path: [spec, replicas], declared: "3", wrote: "5"}]}}]
  raises: [HELM_UPGRADE_CONFLICT]
- name: a damaged release
  target: Deployment/web
  with:
  - *byHand
  - {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: aHVudGVyMiE=}}
  verdict: UNKNOWN
  raises: [NOT_CHECKED]
  says: ["not in Helm's format"]
  omits: ["hunter2"]
- name: a failed revision is not the one that runs
  target: Deployment/web
  with:
  - *byHand
  - {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v10, labels: {owner: helm, name: shop, status: failed, version: "10"}}, data: {release: ""}}
  raises: [HELM_UPGRADE_CONFLICT]
  misses: [NOT_CHECKED]
- name: the object has left the release
  target: Deployment/web
  with:
  - *byHand
  # Has only a Widget.
  - &other {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT1FRNkNNQkJGcjlMTUdsQncxNFBvaHMya0hhRFJUcHRPUVEzaDdyWXh4dDNrL3o4dmI0ZU5rcmpBb1BzR0hFOEI5QTZTTWE4Q0dpekZSM2lUaGFNQnMyREt0ZldVMFdMR2VqTjZLanRaUW9UbXo0SytHN296SFBVdDhPVG11bzBvOGd6SmxucFpPVk1hS3RZanU0bWtrS0Z0MjVFeHV1c1hveFc5ME1jSGRTYjQwOWFQZkhkc3RibzVPMU1lK2VlaDFWNDF0REpvRmpwR2xraW1oS25JTzRPaTFhV0VjSHdBb3F2a2Urd0FBQUE9}}
  verdict: HOLDS
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
- name: an empty count resets
  target: Deployment/web
  request: {count: 5}
  with:
  # By Helm 3; has replicas: null.
  - &empty {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed, version: "1"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT01RN0NNQXhGcnhKNWJvRjJ6TXdabUxxWXhxVVJqUlBGYVN0VTVlNGtJTVJtL2YvODlBL1lLSXIxRExwcndQTGtRUjhnQ2RNcW9NRlFXUHlMRE9RR3hobGpxcTJqaEFZVDFwdlJVZUZrOWdHYXZ3dTZVMys2UUs1dm5pZjdxR3hBa2QxSFUrcDU1VVN4cjFxSGJDZVNZb2EyYlFmR1lHOWZqVllZZ3B5M2J1Q25aYVBWOWJQR0VhZUJmeU8wT3VvR3JYYTY1NEVsMEZpaVdFZzdvbWpGNjdLVUhQSWJtekhyOHVvQUFBQT0=}}
  - *atOne
  raises: [HELM_UPGRADE_RESETS]
  says: ["back to its default"]
- name: a custom resource, client-side
  target: Widget/cache
  request: {count: 5}
  with:
  - &definition {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {versions: [{name: v1, subresources: {scale: {specReplicasPath: .spec.replicas}}}]}}
  - *clientSide
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: cache, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}, managedFields: [{manager: helm, operation: Update, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  verdict: HOLDS
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
- name: a custom resource, server-side
  target: Widget/cache
  request: {count: 5}
  with:
  - *definition
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: cache, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 3}}
  denied: [Secret]
  raises: [HELM_UPGRADE_CONFLICT]
- name: the label alone proves nothing
  target: Deployment/web
  request: {count: 5}
  with:
  - {kind: Deployment, metadata: {name: web, annotations: null, managedFields: null, labels: {app.kubernetes.io/managed-by: Helm}}}
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  verdict: HOLDS
- name: under an HPA it is one finding
  target: Deployment/web
  with:
  - &scaler {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 2, maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}
  - &byHPA {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}, {manager: kube-controller-manager, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]}, spec: {replicas: 5}}
  raises: [HPA_REPLICAS_IN_MANIFEST]
  misses: [HELM_UPGRADE_CONFLICT, HELM_UPGRADE_RESETS]
  verdict: AUTOSCALED
- name: under an HPA a table reads no release
  target: Deployment/web
  with:
  - *scaler
  - *byHPA
  mode: [wide, brief]
  denied: [Secret]
  misses: [NOT_CHECKED]
  verdict: AUTOSCALED
- name: under an HPA check insists on the release
  target: Deployment/web
  with:
  - *scaler
  - *byHPA
  mode: [wide, audit]
  denied: [Secret]
  raises: [NOT_CHECKED]
- name: clear returns to the declared count
  target: Deployment/web
  request: {action: clear}
  with:
  - *byUs
  ledger: [{key: workload_deployment.apps_web, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: 4, from: 4, to: 5}}]
  says: ["returns to 3"]
  verdict: HOLDS
- name: a count that came back from zero has no owner, and the chart still declares one
  target: Deployment/web
  with: [&unowned {kind: Deployment, metadata: {name: web, managedFields: [{manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}]}, spec: {replicas: 4}}]
  raises: [HELM_UPGRADE_RESETS]
  verdict: UNTIL_NEXT_DEPLOY
- name: a scale gives such a count no owner to conflict with
  target: Deployment/web
  request: {count: 5}
  with: [*unowned]
  raises: [HELM_UPGRADE_RESETS]
  misses: [HELM_UPGRADE_CONFLICT]
- name: the last revision decides the method, even one that failed
  target: Deployment/web
  request: {count: 5}
  with: [{apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v2, labels: {owner: helm, name: shop, status: failed, version: "2"}}, data: {release: SDRzSUFBQUFBQUFDQTNYT1BXN0RNQXdGNEtzSW5HMm5UamZOT1VPNmVHRWtPaFlTVVlJbzV3ZUc3MTRwUWRFQWFUZUNmUHp3RnJoUUVoY1lkTitBNHpHQVhrQXk1bGxBZzZWNERuZXlzRFpnSmt5NVhqMWx0Sml4em95ZVNrNm1FS0g1dGFEdnR0MEhyUFV0OE9pT05SdFI1QnFTTGVkcDVreHBXMW1QN0VhU0lrUGJ0Z05qZFBzbm94WEdLSnRMUC9ESnNkVnE5MmpqaWZQQVB5VzBXbW9IcmE1MFdBZVdTS2FzVWtrNmc2TFZaMW0rdVhSREg4L1VtZUJmK0M5bmovUVhiZEJNOUI4TzZ6Yy9YSCtQUkFFQUFBPT0=}}]
  raises: [HELM_UPGRADE_RESETS]
  misses: [HELM_UPGRADE_CONFLICT]
