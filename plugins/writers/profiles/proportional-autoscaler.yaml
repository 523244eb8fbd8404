apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: proportional-autoscaler
title: the cluster-proportional-autoscaler
upstream:
  repository: github.com/kubernetes-sigs/cluster-proportional-autoscaler
  version: v1.10.3
  commit: 5a5dd5a15c16e5435ec020cce319faab2206adae
source: AUTOSCALER
signs: [{manager: true}]
manager: cluster-proportional-autoscaler
outcomes:
- when: wrote && count == previous
  verdict: AUTOSCALED
  message: the cluster-proportional-autoscaler works the count out from the cluster's nodes and cores
- verdict: REVERTS
  severity: error
  message: the cluster-proportional-autoscaler sets its own count again, by default within 10 seconds
  remedy: {text: 'set min, or the ladder, in the ConfigMap that its --configmap names'}
