apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: addon-manager
title: Kubernetes' add-on manager
upstream:
  repository: github.com/kubernetes/kubernetes
  version: v1.37.2
# GKE and AKS keep their system workloads with it.
source: MANIFEST
signs:
- labels: {addonmanager.kubernetes.io/mode: Reconcile}
manager: kubectl|kubectl-client-side-apply|kube-addon-manager
manifestAnnotation: kubectl.kubernetes.io/last-applied-configuration
outcomes:
- verdict: REVERTS
  severity: error
  message: the add-on manager applies this object again every minute, and sets {{ field }} {{ back }}
  remedy: {text: "change it in the add-on's settings at the cluster's provider, or in the manifest on the control plane's nodes"}
