apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: olm
title: OLM
upstream:
  repository: github.com/operator-framework/operator-lifecycle-manager
  version: v0.46.0
  commit: 992bb097749e5994eedc5e4882583df952d8a70e
source: MANIFEST
signs:
- labels: {olm.owner.kind: ClusterServiceVersion, olm.owner: .+}
manager: olm
outcomes:
# OLM does not compare the count. It reinstalls an operator whose Deployment it finds unavailable, or not yet observed.
- verdict: UNKNOWN
  severity: warning
  message: OLM sets {{ field }} {{ back }} when it reinstalls the operator, which any change of the Deployment can set off
  remedy:
    text: to set it in spec.install.spec.deployments, until the operator's next upgrade
    kubectl: [edit, "clusterserviceversion/{{ labels['olm.owner'] }}"]
