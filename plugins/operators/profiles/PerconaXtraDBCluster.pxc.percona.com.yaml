apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: PerconaXtraDBCluster.pxc.percona.com
title: Percona's operator
upstream:
  repository: github.com/percona/percona-xtradb-cluster-operator
  version: v1.19.0
  commit: b3b0b10a7c2af9e7f8c61a1810fb51a10a12c631
  crd: config/crd/bases/pxc.percona.com_perconaxtradbclusters.yaml
holdsData: true
variables:
  unchecked: spec.?pause.orValue(false) || spec.?allowUnsafeConfigurations.orValue(false)
stopped:
- when: spec.?pause.orValue(false)
  message: spec.pause is set
  remedy: {text: to end that, kubectl: [patch, 'perconaxtradbcluster.pxc/{{ name }}', --type=merge, -p, '{"spec":{"pause":false}}']}
counts:
- path: spec.pxc.size
  scale: true
  component: pxc
  children: {resource: StatefulSet.apps, name: '{{ name }}-pxc'}
  rules:
  - when: "!(count in [3, 5] || variables.unchecked || spec.?unsafeFlags.pxcSize.orValue(false))"
    effect: Halts
    message: the operator takes only 3 or 5 nodes, and with {{ count }} it stops reconciling the cluster; spec.unsafeFlags.pxcSize lifts that
    remedy: {text: for a safe size, replicas: 'count <= 3 ? 3 : 5'}
- path: spec.haproxy.size
  component: haproxy
  when: spec.?haproxy.enabled.orValue(false)
  children: {resource: StatefulSet.apps, name: '{{ name }}-haproxy'}
  rules: &proxies
  - when: "!(count >= 2 || variables.unchecked || spec.?unsafeFlags.proxySize.orValue(false))"
    effect: Halts
    message: with fewer than 2 proxies the operator stops reconciling the cluster; spec.unsafeFlags.proxySize lifts that
    remedy: {text: for a safe size, replicas: 2}
- path: spec.proxysql.size
  component: proxysql
  when: spec.?proxysql.enabled.orValue(false)
  children: {resource: StatefulSet.apps, name: '{{ name }}-proxysql'}
  rules: *proxies
