objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 0
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
cases:
- name: a start returns to what is declared now, if the stop interrupted the declared count
  target: Deployment/web
  request: {action: start}
  with: [&declares4 {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":4}}'}}}]
  ledger: &stoppedAsDeclared
  - key: &key workload_deployment.apps_web
    entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 10, source: MANIFEST, all: true}, from: 10, to: 0}
  writes: [scale deployment/web 0 -> 4, delete workload_deployment.apps_web]
- name: a start returns to a count that was set by hand
  target: Deployment/web
  request: {action: start}
  with: [*declares4]
  ledger: &stoppedByHand
  - {key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 100, source: MANUAL}, from: 100, to: 0}}
  writes: [scale deployment/web 0 -> 100, delete workload_deployment.apps_web]
- name: a start leaves a retired service at 0
  target: Deployment/web
  request: {action: start}
  with: [&declares0 {kind: Deployment, metadata: {name: web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"replicas":0}}'}}}]
  ledger: *stoppedAsDeclared
  writes: [delete workload_deployment.apps_web]
- name: a start returns to a standing override
  target: Deployment/web
  request: {action: start}
  with: [*declares4]
  ledger: [{key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 9, replaced: 2, stop: {count: 2, source: MANIFEST}, from: 2, to: 0}}]
  writes: [save workload_deployment.apps_web, scale deployment/web 0 -> 9, save workload_deployment.apps_web]
  ledgerAfter: {*key : {override: 9, replaced: 2, stop: null}}
- name: a second stop keeps the larger count
  target: Deployment/web
  request: {action: stop}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 1}}]
  ledger: *stoppedByHand
  ledgerAfter: {*key : {stop: {count: 100}}}
  says: [--start returns to 100]
- name: a second stop takes a larger count
  target: Deployment/web
  request: {action: stop}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 120}}]
  ledger: *stoppedByHand
  ledgerAfter: {*key : {stop: {count: 120}}}
- name: a count near the one at the stop is no slipped digit
  target: Deployment/web
  request: {count: 90}
  ledger: *stoppedByHand
  misses: [LARGE_CHANGE]
  ledgerAfter: {*key : {override: 90, replaced: 100, stop: null}}
- name: a count far from the one at the stop is one
  target: Deployment/web
  request: {count: 1000}
  ledger: *stoppedByHand
  raises: [LARGE_CHANGE]
- name: an old override does not drop a count that was set by hand unchallenged
  target: Deployment/web
  request: {action: clear}
  with: [{kind: Deployment, metadata: {name: web}, spec: {replicas: 210}}]
  ledger: [{key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 5, replaced: 1, from: 1, to: 5}}]
  raises: [LARGE_CHANGE]
- name: a workload that was restored from backup starts
  target: Deployment/web
  request: {action: start, all: true}
  with: [&restored {kind: Deployment, metadata: {name: web, uid: restored}}]
  ledger: *stoppedAsDeclared
  writes: [scale deployment/web 0 -> 10, delete workload_deployment.apps_web]
  says: [created again since the stop]
- name: a restored workload whose source declares 0 does not
  target: Deployment/web
  request: {action: start}
  with: [*restored, *declares0]
  ledger: *stoppedByHand
  writes: [delete workload_deployment.apps_web]
- name: the stop of a restored workload is not left over
  mode: [audit]
  with: [*restored]
  ledger: *stoppedByHand
  misses: [OVERRIDE_LEFT_OVER]

- name: a stop whose write is outstanding is set aside
  target: Deployment/web
  request: {action: start}
  with: [{kind: Deployment, metadata: {name: web, generation: 7}, spec: {replicas: 3}}]
  ledger:
  - key: *key
    entry: &stopping {writeId: a, kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 3, all: true}, from: 3, to: 0, bound: {writeId: a, generation: 7}}
  writes: [save pending-workload_deployment.apps_web, delete workload_deployment.apps_web]
- name: a stop that was written and undone is dropped
  target: Deployment/web
  request: {action: start}
  with: [{kind: Deployment, metadata: {name: web, generation: 9}, spec: {replicas: 3}}]
  ledger: [{key: *key, entry: *stopping}]
  writes: [delete workload_deployment.apps_web]
- name: a generation from before the first release rewrote the entry does not count
  target: Deployment/web
  request: {action: start}
  with: [{kind: Deployment, metadata: {name: web, generation: 9}, spec: {replicas: 3}}]
  ledger: [{key: *key, entry: {writeId: b, kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: 3, all: true}, from: 3, to: 0, bound: {writeId: a, generation: 7}}}]
  writes: [save pending-workload_deployment.apps_web, delete workload_deployment.apps_web]
- name: a stop that was set aside stands once its write lands
  target: Deployment/web
  request: {action: start, all: true}
  ledger: &setAside [{key: pending-workload_deployment.apps_web, entry: {at: "2026-01-01T00:00:00Z", entries: [*stopping]}}]
  writes: [scale deployment/web 0 -> 3, delete pending-workload_deployment.apps_web]
- name: until then it does not
  target: Deployment/web
  with: [{kind: Deployment, metadata: {name: web, generation: 7}, spec: {replicas: 3}}]
  ledger: *setAside
  misses: [OVERRIDE_DRIFT]
  omits: [stopped]
- name: an entry that is set aside is as untrusted as any
  target: Deployment/web
  ledger: [{key: pending-workload_deployment.apps_web, entry: {entries: [{kind: Deployment.apps, name: web, uid: uid-deployment-web, stop: {count: -3}, from: 3, to: 0}]}}]
  raises: [LEDGER_ENTRY_DAMAGED]

- name: a clear returns to the chart's count, not to post-render's
  target: Deployment/web
  request: {action: clear}
  with:
  - &scaledUnderHelm
    kind: Deployment
    metadata:
      name: web
      annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}
      managedFields:
      - {manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {}}}}
      - {manager: styrmin, operation: Update, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}
    spec: {replicas: 4}
  # Holds 9, with a note that the chart has 2.
  - &noted {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v2, labels: {owner: helm, name: shop, status: deployed, version: "2"}}, data: {release: SDRzSUFBQUFBQUFDQTBWUHkyN0RJQkQ4RmJTWFhGd244UzFjMjIvb2ljc0dOZ3FLdlNEQWppS0xmKzlDRy9VMk95K0dIVFpLMlFjR3JhWkJnZWRiRUxoRExsaldMQkFjeFRtOHlFRVYzZDR4bFc1WXFLRERndjFnWEtoNTh6MUVFTnQvS1p6SDAzanEyUTNubFhMM0orbjBGai9EeXExdHFrMWZrUDJOY2lNQW8vLys3ZEFLWTh6SDdXejQ0ZGxwOWRYM0xNVEY4SHVFZExZSldqM3BPaWhrRGpKZndsbUV4M29sVythUFhGNXA4WHhNeEk0U1NkTmhONUFqMmZGdlRqYWdoZXAvRkRnTkJwNHBGQko4RVp6SWh1VGFVZXVoVnNNdEt3KzgwMXBkaElUNkE5OE1XOTlVQVFBQQ==}}
  ledger: &overridden [{key: *key, entry: {kind: Deployment.apps, name: web, uid: uid-deployment-web, override: 4, replaced: 3, from: 9, to: 4}}]
  writes: [scale deployment/web 4 -> 2, hand back spec.replicas of deployment/web to "helm", delete workload_deployment.apps_web]
  quiet: true
- name: the forecast names the chart's count too
  target: Deployment/web
  with: [*scaledUnderHelm, *noted]
  ledger: *overridden
  misses: [FIELD_NOT_HANDED_BACK]
  says: [without the post-renderer, back to 2]
- name: a count of ours that the chart cannot have given is not the chart's
  target: Deployment/web
  request: {action: clear}
  with:
  - *scaledUnderHelm
  # Holds 4 with no note, as the first release's post-render leaves it. The values say 2.
  - {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v2, labels: {owner: helm, name: shop, status: deployed, version: "2"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT3NRN0NNQXhFZnlYeWpFcXBtTExDTnpCMU1ZMnJSalJPVktkRnFNcS9rd1FRbTMxM2ZyNGRObHJFZWdhdHVvTUN5NlBQNHc0U01hNlNSekFVWnY4aUF5bjd3NFJMckFGSEVRMUdyQXVqbzVLVnlRZklzVDhVVGszYnRQVjJ3M2tscWZrbE0rMkFGNzl5b1hXcCtBN1pqaVJGQUF6MjltRm9oU0hJY1R2MS9MQnN0THJXUG80NDl2d3JrWm1sZ2xaUHVxZWVKZENRcGU4WDBlcWNSVWh2Vjlubmh1MEFBQUE9}}
  ledger: *overridden
  says: ["returns to 3, the recorded count"]
- name: a count that was moved into the chart is the chart's
  target: Deployment/web
  request: {action: clear}
  with:
  - *scaledUnderHelm
  # Holds 4, and the values say 4.
  - &chartHas4 {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v2, labels: {owner: helm, name: shop, status: deployed, version: "2"}}, data: {release: SDRzSUFBQUFBQUFDQTBXT3NRN0NNQXhFZnlYeWpFcUxtTExDTnpCMU1ZMnJSalJPVktkRnFNcS9rd1FRMi9sOGZyNGRObHJFZWdhdFRnY0Zsa2VmNVE0U01hNlNKUmdLczMrUmdaVDN3NFJMckFGSEVRMUdyQU9qbzVLVnlRZklzVDhVdXFadDJucTc0YnlTMVB5U21YYkFpMSs1ME02cDdCMnlIVW1LQVJqczdjUFFDa09RNDliMS9MQnN0THJXUG80NDl2d3JrWm1sZ2xaUHVxZWVKZENRcmU4WEtROTZodlFHN1NVL3RPMEFBQUE9}}
  ledger: *overridden
  writes: [hand back spec.replicas of deployment/web to "helm", delete workload_deployment.apps_web]
- name: a count that we still own will fail the next deploy
  target: Deployment/web
  with: [*scaledUnderHelm, *chartHas4]
  raises: ["FIELD_NOT_HANDED_BACK:warning"]
  says: [a deploy by helm with another value will fail]
- name: a note on a deploy tool is listed once its workload is gone
  mode: [audit]
  ledger:
  - key: declared_helm_deployment.apps_old
    entry: {fields: [{kind: Deployment.apps, name: old, uid: u, path: [spec, replicas], declared: "2", wrote: "5"}]}
  raises: [OVERRIDE_LEFT_OVER]
  says: [declared_helm_deployment.apps_old]
