scaled:
  items:
  - target: &web {namespace: shop, name: web, display: deployment/web}
    replicas: &up {previous: 3, requested: 5, desired: 5, ready: 5}
    outcome: SCALED
    written: "YES"
    notes: [--clear returns to 3]
    forecast: {verdict: UNTIL_NEXT_DEPLOY, message: the next upgrade fails, remedy: "to keep 5:  helm upgrade"}
    findings: [{code: HELM_UPGRADE_CONFLICT, severity: warning, message: release shop sets this count, remedy: "to keep 5:  helm upgrade"}]
forecast that no finding tells:
  items:
  - target: *web
    replicas: *up
    outcome: WRITTEN
    written: "YES"
    forecast: {verdict: UNTIL_NEXT_DEPLOY, message: the next apply sets 3, remedy: set 5 in the manifest}
several pods in a replica:
  items: [{target: {display: dgd/llm, component: decode}, replicas: {previous: 1, requested: 2, podsPerReplica: 8}, outcome: DRY_RUN, dryRun: server}]
several targets:
  items:
  - {target: *web, replicas: {desired: 1}, outcome: UNCHANGED, findings: &unread [{code: NOT_CHECKED, severity: warning, message: "missing permission: list pods"}]}
  - {target: {namespace: shop, display: deployment/api}, replicas: {previous: 2, requested: 0, desired: 0, ready: 0}, outcome: SCALED, written: "YES", findings: *unread}
  - {target: {namespace: shop, display: deployment/db}, outcome: SKIPPED, message: it is stopped already}
  - {target: {namespace: shop, display: driver/acme/shop}, outcome: WRITTEN, written: "YES"}
refused with its remedy as the retry:
  outcome: REFUSED
  items:
  - target: *web
    outcome: REFUSED
    findings: [{code: HPA_OUT_OF_BOUNDS, severity: error, message: hpa/web allows 2-8, remedy: "to keep at least 12:  scale --autoscaler=floor"}]
    retry: scale --autoscaler=floor
refused for two reasons:
  outcome: REFUSED
  items:
  - target: *web
    outcome: REFUSED
    findings:
    - {code: GITOPS_WILL_REVERT, severity: warning, message: Argo CD sets 3, allowed: true}
    - {code: LARGE_CHANGE, severity: error, message: 3 to 300}
    - {code: QUOTA_EXCEEDED, severity: error, message: room for 4 more}
    retry: scale --allow=LARGE_CHANGE,QUOTA_EXCEEDED
refused twice for one reason:
  outcome: REFUSED
  items:
  - {target: *web, outcome: REFUSED, findings: &large [{code: LARGE_CHANGE, severity: error, message: 3 to 300}], retry: scale --allow=LARGE_CHANGE}
  - {target: {namespace: shop, display: deployment/api}, outcome: REFUSED, findings: *large, retry: scale --allow=LARGE_CHANGE}
failed:
  outcome: FAILED
  message: deployment/web not found
  items: [{target: *web, outcome: FAILED, message: deployment/web not found}]
failed before any target: {outcome: FAILED, message: the server is unreachable}
not reached:
  items:
  - target: *web
    replicas: *up
    outcome: NOT_REACHED
    written: "YES"
    message: ready 3/5 after 5m
    findings: [{code: PODS_PENDING, severity: warning, message: 2 pods fit on no node}]
overwritten:
  items: [{target: *web, replicas: {previous: 3, requested: 5, desired: 3}, outcome: OVERWRITTEN, written: "YES", overwrittenBy: argocd, message: the count is 3 again}]
incomplete:
  items:
  - {target: *web, outcome: INCOMPLETE, written: UNKNOWN, message: the connection was lost}
  - {target: {namespace: shop, display: deployment/api}, outcome: INCOMPLETE, written: PARTLY, message: the ledger kept its entry}
interrupted after the write:
  items: [{target: *web, replicas: *up, outcome: INTERRUPTED, written: "YES"}]
interrupted before the write:
  items: [{target: *web, replicas: *up, outcome: INTERRUPTED, written: "NO"}]
