apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: pulumi
title: Pulumi
upstream:
  repository: github.com/pulumi/pulumi-kubernetes
  version: v4
source: MANIFEST
signs: [{manager: true}]
manager: pulumi-kubernetes(-.+)?
outcomes:
- verdict: UNTIL_NEXT_DEPLOY
  severity: warning
  message: the next pulumi up that updates this object sets {{ field }} {{ back }}, or fails on a conflict
  remedy: {text: "set {{ field }} to {{ value }} in the program, or add it to the resource's ignoreChanges"}
