apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Pooler.postgresql.cnpg.io
title: CloudNativePG
upstream:
  repository: github.com/cloudnative-pg/cloudnative-pg
  version: v1.30.0
  commit: a95a534dbe0854495b863bbc1b7651f74d310916
  crd: config/crd/bases/postgresql.cnpg.io_poolers.yaml
counts:
- path: spec.instances
  scale: true
  default: 1
  children:
    resource: Deployment.apps
    outcomes:
    - verdict: UNTIL_NEXT_DEPLOY
      message: the operator sets {{ spec.?instances.orValue(1) }} again when the Pooler's spec next changes
