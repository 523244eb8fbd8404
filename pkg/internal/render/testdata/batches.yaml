an incident:
  action: set
  list:
    context: prod-eu
    outcome: SCALED
    undo: kubectl styrmin undo INC-4211 -n shop
    items:
    - target: &api {namespace: shop, display: deployment/api}
      replicas: {previous: 3, requested: 6}
      outcome: SCALED
      written: "YES"
      forecast: {verdict: AUTOSCALED, by: hpa/api, message: hpa/api moves the count within 6-20}
      also: &bounds
      - {object: hpa/api, path: spec.minReplicas, before: 3, after: 6}
      - {object: hpa/api, path: spec.maxReplicas, before: 10, after: 20}
      notes: &floor ["hpa/api: 3-10 → 6-20, a floor of 6; to return it to 3-10:  scale deployment/api --clear"]
    - target: &pay {namespace: shop, display: deployment/pay}
      replicas: {previous: 2, requested: 4}
      outcome: SCALED
      written: "YES"
      forecast: &holds {verdict: HOLDS}
      also: &ignored [{object: application/pay, path: spec.ignoreDifferences, after: ignoring}]
    - target: &web {namespace: shop, display: deployment/web}
      replicas: {previous: 4, requested: 8}
      outcome: SCALED
      written: "YES"
      forecast: {verdict: UNTIL_NEXT_DEPLOY, by: Helm release shop, message: release shop declares 4}
      findings: [{code: HELM_UPGRADE_CONFLICT, severity: warning, message: release shop declares 4, remedy: "to keep 8:  helm upgrade"}]
    - target: &db {namespace: shop, display: statefulset/db}
      replicas: {previous: 2, desired: 2}
      outcome: SKIPPED
      message: name its kind to multiply it
one target with its way back:
  action: set
  list:
    items:
    - {context: prod-eu, target: *api, replicas: {previous: 3, requested: 6}, outcome: WRITTEN, written: "YES", also: *bounds, notes: *floor, undo: undo INC-1}
one target that is held in Git:
  action: set
  list:
    items: [{target: *pay, replicas: {previous: 2, requested: 4}, outcome: WRITTEN, written: "YES", also: *ignored}]
one stop:
  action: stop
  list:
    items:
    - &idle
      target: *api
      replicas: {previous: 3, requested: 0}
      outcome: SCALED
      written: "YES"
      message: ready 0/0 (0s)
      forecast: *holds
      notes: [--start returns to 3]
      findings: [{code: HPA_DISABLED_AT_ZERO, severity: info, message: a count of 0 turns hpa/api off, remedy: "to turn it on again:  scale --start"}]
a stop of several namespaces:
  action: stop
  list:
    context: dev
    outcome: SCALED
    message: "still running: deployment/pay"
    findings: [{code: STILL_RUNNING, severity: warning, message: "still running: deployment/pay"}]
    items:
    - *idle
    - target: *web
      replicas: {previous: 1, requested: 0}
      outcome: SCALED
      written: "YES"
      undo: undo night -n shop
      notes: [--start returns to 4]
      forecast: {verdict: UNTIL_NEXT_DEPLOY, by: Helm release shop, message: the next upgrade sets 4}
      findings: [{code: HELM_UPGRADE_RESETS, severity: warning, message: the next upgrade sets 4, remedy: "to keep 0:  helm upgrade"}]
    - target: *pay
      replicas: {previous: 2, requested: 0, desired: 2}
      outcome: SKIPPED
      message: "GITOPS_WILL_REVERT: Argo CD sets 2"
      findings: [{code: GITOPS_WILL_REVERT, severity: info, message: Argo CD sets 2, remedy: "to keep 0:  scale --stop --hold"}]
    - target: {namespace: jobs, display: deployment/worker}
      replicas: {previous: 2, requested: 0}
      outcome: SCALED
      written: "YES"
      undo: undo night -n jobs
      also: [{object: scaledobject/worker, path: metadata.annotations.autoscaling.keda.sh/paused-replicas, after: "0"}]
      notes: [--start returns to 2, scaledobject/worker is paused at 0 until --start]
      forecast: {verdict: UNTIL_NEXT_DEPLOY, by: kubectl apply, message: the next apply sets 2, remedy: "if a deploy wakes it, stop it again"}
a start that finds nothing stopped:
  action: start
  list:
    outcome: SKIPPED
    items:
    - &running {target: *web, replicas: {desired: 1}, outcome: SKIPPED, message: it is not stopped}
    - {target: *api, replicas: {desired: 1}, outcome: SKIPPED, message: it is not stopped}
a start that is refused in part:
  action: start
  list:
    outcome: INCOMPLETE
    message: some targets were written and some were not
    items:
    - {target: *api, replicas: {previous: 0, requested: 9, desired: 0}, outcome: REFUSED, retry: scale --allow=QUOTA_EXCEEDED,
       findings: [{code: QUOTA_EXCEEDED, severity: error, message: room for 4}]}
    - {target: *pay, replicas: {previous: 0, requested: 1}, outcome: SCALED, written: "YES", forecast: *holds, notes: ["returning to 1, the count recorded at the stop"]}
    - {target: *db, replicas: {desired: 0}, outcome: SKIPPED, message: "stopped by name (by ada 2h ago); to start it:  scale statefulset/db --start"}
    - *running
a refusal that holds the others back:
  action: set
  list:
    context: prod-eu
    outcome: REFUSED
    items:
    - {target: *api, outcome: SKIPPED, message: "not written, because deployment/pay did not pass its checks", notes: *floor, also: *bounds}
    - {target: *pay, outcome: REFUSED, retry: scale --allow=LARGE_CHANGE, findings: [{code: LARGE_CHANGE, severity: error, message: 2 to 200}]}
    - {target: *web, outcome: SKIPPED, message: "not written, because deployment/pay did not pass its checks"}
a count that is not reached:
  action: set
  warned: [&stalled {code: ROLLOUT_STALLED, severity: warning, message: revision 2 is stuck, remedy: "to go back:  rollout undo"},
           {code: PODS_PENDING, severity: warning, message: 1 pod has no node, remedy: add room}]
  list:
    outcome: NOT_REACHED
    items:
    - {target: *web, replicas: {previous: 2, requested: 4}, outcome: NOT_REACHED, written: "YES", message: "timed out: ready 2/4", waitAgain: scale deployment/web --replicas=4,
       findings: [*stalled, {code: PODS_PENDING, severity: warning, message: 3 pods have no node, remedy: add room}]}
    - {target: *api, replicas: {previous: 1, requested: 3}, outcome: NOT_REACHED, written: "YES", message: "timed out: ready 1/3", waitAgain: scale deployment/api --replicas=3}
    - {target: *pay, replicas: {previous: 1, requested: 3}, outcome: SCALED, written: "YES", forecast: *holds}
a dry run with few rights:
  action: set
  list:
    outcome: DRY_RUN
    items:
    - target: *web
      replicas: {previous: 2, requested: 1}
      outcome: DRY_RUN
      dryRun: server
      undo: undo what-was-never-made
      forecast: &unknown {verdict: UNKNOWN, message: not everything could be read}
      findings: &unread
      - {code: NOT_CHECKED, severity: warning, message: "missing permission: list scaledobjects.keda.sh in namespace shop", remedy: ask for it}
      - {code: NOT_CHECKED, severity: warning, message: "missing permission: list nodes", remedy: ask for it}
      - {code: NOT_CHECKED, severity: warning, message: "missing permission: list pods in namespace shop", remedy: ask for it}
    - {target: *api, replicas: {previous: 1, requested: 1}, outcome: DRY_RUN, dryRun: server, forecast: *unknown, findings: *unread}
a start in waves that gives everything back:
  action: start
  list:
    outcome: SCALED
    items:
    - {target: *pay, replicas: {previous: 0, requested: 2}, outcome: SCALED, written: "YES", forecast: *holds, notes: [wave 1 of 2],
       also: [{object: kustomization/pay, path: spec.suspend, before: ignoring}]}
    - {target: {namespace: shop, display: cronjob/report}, outcome: WRITTEN, written: "YES", notes: [resumed, wave 2 of 2],
       also: [{object: cronjob/report, path: spec.suspend, before: "true", after: "false"}]}
