apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: kube-downscaler
title: kube-downscaler
upstream:
  repository: github.com/caas-team/py-kube-downscaler
  version: v26.4.0
  commit: a1e034911bde9a9fee5a3ddca0513819efbe65ad
source: AUTOSCALER
signs:
- annotations: {downscaler/original-replicas: .*}
- annotations: {downscaler/uptime: .*}
- annotations: {downscaler/downtime: .*}
- annotations: {downscaler/downscale-period: .*}
- annotations: {downscaler/force-downtime: .*}
variables:
  marked: "'downscaler/original-replicas' in annotations"
  floor: annotations[?'downscaler/downtime-replicas'].orValue('0')
  asleep: variables.marked && string(previous) == variables.floor
  until: annotations[?'downscaler/exclude-until'].orValue('')
  # Its formats of time all begin as RFC 3339 does, so they compare as text.
  excluded: >-
    annotations[?'downscaler/exclude'].orValue('false').lowerAscii() != 'false' ||
    variables.until.matches(r'^\d{4}-\d\d-\d\d') && variables.until.replace(' ', 'T') > string(now)
wrote: variables.asleep
outcomes:
- when: variables.excluded && !(variables.marked && string(count) == variables.floor)
  verdict: HOLDS
  message: "kube-downscaler leaves it alone {{ variables.until != '' ? 'until ' + variables.until : 'for downscaler/exclude' }}"
- when: variables.asleep && count > previous
  verdict: REVERTS
  severity: error
  message: kube-downscaler has it down for now (downscaler/original-replicas), and sets {{ variables.floor }} again, by default within 30 seconds
  remedy: &exclude
    text: to exempt it for 8 hours
    kubectl: [annotate, '{{ self.kind.lowerAscii() }}/{{ name }}', --overwrite, "downscaler/exclude-until={{ now + duration('8h') }}"]
- when: variables.asleep
  verdict: AUTOSCALED
  message: kube-downscaler has it down for now, and sets {{ annotations['downscaler/original-replicas'] }} again when its hours begin
- when: count > previous && (previous == 0 || variables.marked)
  verdict: UNKNOWN
  severity: warning
  message: its downscaler annotations give it hours, and outside them kube-downscaler scales it down within a minute
  remedy: *exclude
- verdict: AUTOSCALED
  message: kube-downscaler scales it down outside the hours of its annotations, and gives the count back afterwards
