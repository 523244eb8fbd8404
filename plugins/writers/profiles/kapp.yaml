apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: kapp
title: kapp
upstream:
  repository: github.com/carvel-dev/kapp
  version: v0.60.0
  commit: a89576c503975ec6a238e0cab7ef93d4b0896152
source: MANIFEST
signs:
- annotations: {kapp.k14s.io/identity: .+}
manager: kapp
manifestAnnotation: kapp.k14s.io/original
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: the next kapp deploy sets {{ field }} {{ back }}; kapp-controller runs one at each sync
  remedy: {text: 'set {{ field }} to {{ value }} in the manifest, or give kapp a rebase rule that copies it from the cluster'}
