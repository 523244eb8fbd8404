apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: ClusterVersion.config.openshift.io
title: OpenShift's cluster version operator
upstream:
  repository: github.com/openshift/api
  version: August 2026
  commit: 2a3d73913b5a7caec4c57d5c3d04f51106ec4da3
  crd: config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusterversions-Default.crd.yaml
instead: it stands for the release of OpenShift, which sets the counts of its own operators
workloads:
- resource: Deployment.apps
  outcomes:
  - when: >-
      spec.?overrides.orValue([]).exists(o, o.unmanaged && o.kind == 'Deployment' &&
        o.name == child.metadata.name && o['namespace'] == child.metadata['namespace'])
    verdict: HOLDS
    message: spec.overrides of clusterversion/{{ name }} marks this Deployment as unmanaged
  remedy:
    text: the release of OpenShift sets this count; an unmanaged entry in spec.overrides exempts it, and blocks upgrades
    kubectl: [edit, 'clusterversion/{{ name }}']
