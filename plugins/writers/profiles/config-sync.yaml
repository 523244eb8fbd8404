apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: config-sync
title: Config Sync
upstream:
  repository: github.com/GoogleContainerTools/kpt-config-sync
  version: v1.22.0
  commit: bd5fadf7ec196a27a637179d0c5f757e3ee49db6
source: GITOPS
signs:
- annotations: {configmanagement.gke.io/managed: enabled}
- manager: true
manager: configsync\.gke\.io
when: annotations[?'configmanagement.gke.io/managed'].orValue('') != 'disabled'
outcomes:
- when: annotations[?'client.lifecycle.config.k8s.io/mutation'].orValue('') == 'ignore'
  verdict: HOLDS
  message: Config Sync leaves this object alone, which has client.lifecycle.config.k8s.io/mutation set to ignore
- verdict: REVERTS
  severity: error
  message: Config Sync always heals drift, and sets {{ field }} {{ back }} within seconds
  remedy: {text: 'set {{ field }} to {{ value }} in its source of truth, or remove it there'}
