# What KWOK does in a kubelet's place. A pod's fate follows from its images and its label testbed/state:
#
#   image registry.invalid/...   ImagePullBackOff
#   image INVALID...             InvalidImageName
#   testbed/state: crashloop     CrashLoopBackOff
#   testbed/state: unready       running, not ready
#   testbed/state: manual        left alone, for a test that writes the status itself
#   none of these                ready at once
#
# The label can change on a live pod. Pods and nodes get no address, so nothing can dial one.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-status}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
    - {key: .status.phase, operator: In, values: [Pending, Running]}
    - {key: '.metadata.labels["testbed/state"]', operator: NotIn, values: [manual]}
    # Act only while the first container's status differs from the pod's fate.
    - key: >-
        ( if any(.spec.containers[]; .image | startswith("registry.invalid/")) then "ImagePullBackOff"
          elif any(.spec.containers[]; .image | startswith("INVALID")) then "InvalidImageName"
          elif .metadata.labels["testbed/state"] == "crashloop" then "CrashLoopBackOff"
          elif .metadata.labels["testbed/state"] == "unready" then "false"
          else "true" end
        ) == (.status.containerStatuses[0] | .state.waiting.reason // (.ready | tostring)) | tostring
      operator: In
      values: ["false"]
  next:
    patches:
    - subresource: status
      root: status
      type: strategic
      template: |
        {{ $now := Now }}
        {{ $state := index (or .metadata.labels dict) "testbed/state" | default "" }}
        {{ $waiting := "" }}
        {{ if eq $state "crashloop" }}{{ $waiting = "CrashLoopBackOff" }}{{ end }}
        {{ range .spec.containers }}{{ if hasPrefix "INVALID" .image }}{{ $waiting = "InvalidImageName" }}{{ end }}{{ end }}
        {{ range .spec.containers }}{{ if hasPrefix "registry.invalid/" .image }}{{ $waiting = "ImagePullBackOff" }}{{ end }}{{ end }}
        {{ $ready := and (not $waiting) (ne $state "unready") }}
        {{ $names := list }}{{ range .spec.containers }}{{ $names = append $names .name }}{{ end }}
        phase: {{ if has $waiting (list "ImagePullBackOff" "InvalidImageName") }}Pending{{ else }}Running{{ end }}
        startTime: {{ or .status.startTime $now | Quote }}
        conditions:
        - {type: Initialized, status: "True", lastTransitionTime: {{ $now | Quote }} }
        {{ range list "ContainersReady" "Ready" }}
        - type: {{ . }}
          lastTransitionTime: {{ $now | Quote }}
          status: {{ if $ready }}"True"{{ else }}"False"{{ end }}
          reason: {{ if $ready }}null{{ else }}ContainersNotReady{{ end }}
          message: {{ if $ready }}null{{ else }}"containers with unready status: [{{ join " " $names }}]"{{ end }}
        {{ end }}
        containerStatuses:
        {{ range .spec.containers }}
        - name: {{ .name | Quote }}
          image: {{ .image | Quote }}
          ready: {{ $ready }}
          started: {{ not $waiting }}
          restartCount: {{ if eq $waiting "CrashLoopBackOff" }}3{{ else }}0{{ end }}
          {{ if eq $waiting "ImagePullBackOff" }}
          state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "{{ .image }}"'} }
          {{ else if eq $waiting "InvalidImageName" }}
          state: {waiting: {reason: InvalidImageName, message: 'Failed to apply default image tag "{{ .image }}": invalid reference format'} }
          {{ else if $waiting }}
          state: {waiting: {reason: CrashLoopBackOff, message: 'back-off 40s restarting failed container={{ .name }}'} }
          lastState: {terminated: {reason: Error, exitCode: 1, startedAt: {{ $now | Quote }}, finishedAt: {{ $now | Quote }} } }
          {{ else }}
          state: {running: {startedAt: {{ $now | Quote }} } }
          {{ end }}
        {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-delete}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
    - {key: .metadata.deletionTimestamp, operator: Exists}
  next:
    delete: true
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: node-ready}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions:
    - {key: '.status.conditions[]? | select(.type == "Ready") | .status', operator: NotIn, values: ["True"]}
    - {key: '.metadata.labels["testbed/state"]', operator: NotIn, values: [manual]}
  next:
    patches:
    - subresource: status
      root: status
      type: strategic
      template: |
        conditions:
        - {type: Ready, status: "True", reason: KubeletReady, lastHeartbeatTime: {{ Now | Quote }}, lastTransitionTime: {{ Now | Quote }} }
