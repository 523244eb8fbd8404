apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: terraform
title: Terraform or OpenTofu
upstream:
  repository: github.com/hashicorp/terraform-provider-kubernetes
  version: v2
source: MANIFEST
signs: [{manager: true}]
# The first is that of the provider's typed resources, and the second that of kubernetes_manifest.
manager: HashiCorp|Terraform
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: the next terraform apply sets {{ field }} {{ back }}, or fails on a conflict
  remedy: {text: "set {{ field }} to {{ value }} in the configuration, or add it to the resource's ignore_changes"}
