apiVersion: kubectl-styrmin/v1
kind: WriterProfile
name: kube-green
title: kube-green
upstream:
  repository: github.com/kube-green/kube-green
  version: v0.7.1
  commit: 1045c7062173af5b204863ccd533567aa0492584
source: AUTOSCALER
related:
  schedules: {resource: SleepInfo.kube-green.com, crd: config/crd/bases/kube-green.com_sleepinfos.yaml}
signs: [{related: schedules}]
manager: kube-green
variables:
  own: >-
    related.schedules.filter(s,
      (self.kind == 'Deployment' && s.spec.?suspendDeployments.orValue(true) || self.kind == 'StatefulSet' && s.spec.?suspendStatefulSets.orValue(true)) &&
      !s.spec.?excludeRef.orValue([]).exists(ref, ref.?kind.orValue('') == self.kind && ref.?name.orValue('') == name ||
        ref.?matchLabels.orValue({}).exists(key, labels[?key] == optional.of(ref.matchLabels[key]))) &&
      s.spec.?includeRef.orValue([]).all(ref, (ref.?kind.orValue('') != self.kind || ref.?name.orValue(name) == name) &&
        ref.?matchLabels.orValue({}).all(key, labels[?key] == optional.of(ref.matchLabels[key]))))
  schedule: variables.own[0]
when: size(variables.own) > 0
outcomes:
- when: count == 0 && !(wrote && variables.own.exists(s, has(s.spec.wakeUpAt)))
  verdict: HOLDS
  message: kube-green wakes only what it has put to sleep, and only with a wakeUpAt
- when: variables.own.exists(s, has(s.spec.wakeUpAt))
  verdict: AUTOSCALED
  message: >-
    sleepinfo/{{ variables.schedule.metadata.name }} sets 0 at {{ variables.schedule.spec.sleepAt }}, and gives the count back when it wakes
  remedy: &exclude {text: 'to keep it running, list it in spec.excludeRef', kubectl: [edit, 'sleepinfo/{{ variables.schedule.metadata.name }}']}
- verdict: REVERTS
  message: sleepinfo/{{ variables.schedule.metadata.name }} sets 0 at {{ variables.schedule.spec.sleepAt }}, and has no wakeUpAt
  remedy: *exclude
