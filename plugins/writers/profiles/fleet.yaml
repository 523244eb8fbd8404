apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: fleet
title: Fleet
upstream:
  repository: github.com/rancher/fleet
  version: August 2026
  commit: 3b2c622ce176b11644abc7fb768f87c3ffb5a3ab
source: GITOPS
signs:
- annotations: {objectset.rio.cattle.io/id: .+, meta.helm.sh/release-name: .+}
helm: true
# Only the management cluster has BundleDeployments. The id is a prefix and the name of one.
related:
  bundles:
    resource: BundleDeployment.fleet.cattle.io
    crd: charts/fleet-crd/templates/crds.yaml
    name: "{{ annotations['objectset.rio.cattle.io/id'].substring(annotations['objectset.rio.cattle.io/id'].indexOf('-') + 1) }}"
    allNamespaces: true
variables:
  correcting: related.bundles.filter(b, b.?spec.correctDrift.enabled.orValue(false))
  plain: variables.correcting.all(b, size(b.spec.?options.diff.comparePatches.orValue([])) == 0)
outcomes:
- when: size(related.bundles) > 0 && size(variables.correcting) == 0
  verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: Fleet shows the bundle as modified, and sets {{ field }} {{ back }} when it next deploys it
  remedy: &source {text: 'set {{ field }} to {{ value }} in its repository, or list it under diff.comparePatches in fleet.yaml'}
- when: size(related.bundles) > 0 && size(variables.correcting) == size(related.bundles) && variables.plain
  verdict: REVERTS
  severity: warning
  message: Fleet corrects drift in this bundle, and sets {{ field }} {{ back }} by itself
  remedy: *source
- verdict: UNKNOWN
  severity: warning
  message: Fleet sets {{ field }} {{ back }} at its next deploy, and by itself if the GitRepo has correctDrift, which does not show here
  remedy: *source
