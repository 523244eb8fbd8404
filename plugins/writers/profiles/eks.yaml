apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: eks
title: the EKS add-on
upstream:
  repository: docs.aws.amazon.com/eks/latest/userguide/kubernetes-field-management.html
  version: December 2026
source: MANIFEST
signs: [{manager: true}]
manager: eks
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: EKS manages {{ field }}, so the add-on's next update sets it {{ back }} or fails on a conflict
  remedy: {text: "set it in the add-on's configuration values, with aws eks update-addon"}
