package apps

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// shownFields are those whose values are printed. Any other may hold a secret, and is only named.
var shownFields = []string{
	"image", "imagePullPolicy", "resources", "ports", "nodeSelector", "nodeName", "tolerations", "serviceAccountName",
	"priorityClassName", "runtimeClassName", "schedulerName", "imagePullSecrets", "terminationGracePeriodSeconds",
	"kubectl.kubernetes.io/restartedAt",
}

// parts are the named pieces of something, each as JSON.
type parts map[string]json.RawMessage

// diffTemplates says what differs, one line for each field.
func diffTemplates(before, after *corev1.PodTemplateSpec) []string {
	before, after = withoutHash(before), withoutHash(after)
	return slices.Concat(
		diffContainers("container", before.Spec.Containers, after.Spec.Containers),
		diffContainers("init container", before.Spec.InitContainers, after.Spec.InitContainers),
		diffParts("", podParts(before.Spec), podParts(after.Spec), isShown),
		diffParts("volume ", byName(before.Spec.Volumes, volumeName), byName(after.Spec.Volumes, volumeName), neverShown),
		diffParts("label ", partsOf(before.Labels), partsOf(after.Labels), func(string) bool { return true }),
		diffParts("annotation ", partsOf(before.Annotations), partsOf(after.Annotations), isShown),
	)
}

func diffContainers(noun string, before, after []corev1.Container) []string {
	var lines []string
	for _, next := range after {
		prefix := noun + " " + next.Name
		i := slices.IndexFunc(before, func(c corev1.Container) bool { return c.Name == next.Name })
		if i < 0 {
			lines = append(lines, fmt.Sprintf("%s added, with image %s", prefix, next.Image))
			continue
		}
		lines = slices.Concat(lines,
			diffParts(prefix+": ", partsOf(before[i], "env"), partsOf(next, "env"), isShown),
			diffParts(prefix+": env ", byName(before[i].Env, envName), byName(next.Env, envName), neverShown))
	}
	for _, previous := range before {
		if !slices.ContainsFunc(after, func(c corev1.Container) bool { return c.Name == previous.Name }) {
			lines = append(lines, noun+" "+previous.Name+" removed")
		}
	}
	return lines
}

func diffParts(prefix string, before, after parts, shown func(name string) bool) []string {
	all := parts{}
	maps.Copy(all, before)
	maps.Copy(all, after)
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		from, to := string(before[name]), string(after[name])
		switch {
		case from == to:
		case shown(name):
			lines = append(lines, fmt.Sprintf("%s%s %s → %s", prefix, name, valueText(before[name]), valueText(after[name])))
		case from == "":
			lines = append(lines, prefix+name+" added")
		case to == "":
			lines = append(lines, prefix+name+" removed")
		default:
			lines = append(lines, prefix+name+" changed")
		}
	}
	return lines
}

func valueText(value json.RawMessage) string {
	var text string
	switch {
	case len(value) == 0 || string(value) == "{}":
		return "(none)"
	case json.Unmarshal(value, &text) == nil:
		return text
	}
	return string(value)
}

func podParts(spec corev1.PodSpec) parts {
	return partsOf(spec, "containers", "initContainers", "volumes", "serviceAccount")
}

// partsOf splits an API struct or a map into its fields. API types always encode.
func partsOf(value any, except ...string) parts {
	var fields parts
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &fields)
	for _, name := range except {
		delete(fields, name)
	}
	return fields
}

func byName[T any](items []T, name func(T) string) parts {
	named := make(map[string]T, len(items))
	for _, item := range items {
		named[name(item)] = item
	}
	return partsOf(named)
}

func envName(variable corev1.EnvVar) string  { return variable.Name }
func volumeName(volume corev1.Volume) string { return volume.Name }
func isShown(name string) bool               { return slices.Contains(shownFields, name) }
func neverShown(string) bool                 { return false }
