apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: helmchart
title: the HelmChart of k3s or RKE2
upstream:
  repository: github.com/k3s-io/helm-controller
  version: December 2026
source: GITOPS
related:
  chart: {resource: HelmChart.helm.cattle.io, name: "{{ annotations['meta.helm.sh/release-name'] }}", allNamespaces: true}
signs:
- annotations: {meta.helm.sh/release-name: .+}
  related: chart
when: >-
  related.chart.exists(chart,
    chart.?spec.targetNamespace.orValue(chart.metadata['namespace']) == annotations[?'meta.helm.sh/release-namespace'].orValue(''))
helm: true
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: the next change of helmchart/{{ related.chart[0].metadata.name }} upgrades the release, which sets {{ field }} {{ back }}
  remedy: {text: 'set it in the valuesContent of that HelmChart, or of a HelmChartConfig with its name'}
