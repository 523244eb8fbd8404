items:
- target: {namespace: shop, name: checkout, display: deployment/checkout}
  replicas: {desired: 6, current: 7, updated: 2, ready: 5, available: 5, terminating: 1}
  source: {type: OVERRIDE, display: 6 (override)}
  sources:
  - {type: OVERRIDE, name: override, count: 6, detail: set by ana 2h ago, decides: true}
  - {type: CHART, name: Helm release shop, count: 3, detail: sets the count on each upgrade}
  writtenBy:
  - {manager: styrmin, operation: Update, subresource: scale}
  - {manager: helm, operation: Apply, time: "2026-01-04T09:00:00Z"}
  forecast:
    verdict: UNTIL_NEXT_DEPLOY
    message: the next upgrade of release shop sets 3
    remedy: "to keep 6:  helm upgrade shop CHART --post-renderer styrmin"
  revisions:
  - {revision: 1, name: checkout-1, created: "2025-12-01T12:00:00Z", images: ["example.com/shop/checkout:1.0"]}
  - {revision: 3, name: checkout-3, desired: 5, current: 5, ready: 5, created: "2026-01-04T09:00:00Z", isRollbackTarget: true,
     images: ["example.com/shop/checkout@sha256:0123456789abcdef0123456789abcdef"]}
  - {revision: 4, name: checkout-4, desired: 2, current: 2, created: "2026-01-05T11:45:00Z", isCurrent: true,
     images: ["example.com/shop/checkout:1.2"], changeCause: switch to the new payment provider everywhere}
  findings:
  - {code: OVERRIDE_SET, severity: info, message: an override of 6 stands}
  - code: ROLLOUT_STALLED
    severity: warning
    message: revision 4 has made no progress for 10m, with 0 of its 2 pods ready, while revision 3 still serves with 5 pods
    remedy: "to go back to revision 3:  kubectl rollout undo deployment/checkout --to-revision=3 -n shop --context production-eu\nor mend the image"
  - {code: QUOTA_EXCEEDED, severity: error, message: quota compute admits no more pods}
  - {code: PODS_NOT_READY, severity: warning, message: 2 pods cannot pull their image}
  changes:
  - {name: INC-4211, reason: traffic x3, by: on-call, at: "2026-01-05T03:00:00Z", expires: "2026-01-07T03:00:00Z", state: IN_EFFECT}
  - {name: sale, by: ana, at: "2026-01-05T08:00:00Z", expires: "2026-01-05T09:00:00Z", state: LOST, message: "lost: helm set 4"}
  details:
  - {title: Stuck pods, lines: [2 of 7], columns: [POD, WHY], rows: [[checkout-4-a, ImagePullBackOff], [checkout-4-b, ImagePullBackOff]]}
  notes: [pod/checkout-4-a belongs to deployment/checkout]
- target: {namespace: shop, name: search, display: deployment/search}
  replicas: {desired: 4, current: 4, updated: 4, ready: 4, available: 4, terminating: 0}
  source: {type: AUTOSCALER, display: "4 (hpa/search, 2-8)"}
  sources: [{type: AUTOSCALER, name: hpa/search, detail: keeps 2-8 pods, decides: true}]
  forecast: {verdict: AUTOSCALED, message: hpa/search moves the count between 2 and 8}
  revisions: [{revision: 7, name: search-7, desired: 4, current: 4, ready: 4, isCurrent: true, images: ["search:2"]}]
- target: {namespace: shop, name: queue, display: statefulset/queue}
  replicas: {desired: 0, ready: 0}
  source: {type: OVERRIDE, display: "0 (stopped)"}
  forecast: {verdict: HOLDS, message: nothing is known to change this count}
  revisions: [{revision: 1, name: queue-1, isCurrent: true}]
- target: {namespace: ml, name: llm, component: decode, display: dgd/llm}
  replicas: {desired: 2, requested: 200, podsPerReplica: 8}
  outcome: REFUSED
  findings: [{code: LARGE_CHANGE, severity: error, message: 2 to 200 is a hundredfold, file: llm.yaml, line: 12}]
  retry: kubectl styrmin scale dgd/llm --component decode --replicas=200 --allow=LARGE_CHANGE -n ml
