apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: k3s
title: the k3s add-on
upstream:
  repository: github.com/k3s-io/k3s
  version: commit 0301210
source: MANIFEST
signs:
- annotations: {objectset.rio.cattle.io/owner-gvk: 'k3s\.cattle\.io/v1, Kind=Addon'}
manager: deploy@.*|k3s|rke2
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: the server applies this add-on again when it restarts or the file changes, and sets {{ field }} {{ back }}
  remedy: {text: "change the add-on's file in the server's manifests folder; a packaged one has to be disabled and replaced by a copy"}
