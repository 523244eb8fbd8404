package apps

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// shownFields are the fields whose values a diff prints.
// Any other field may hold a secret, so the diff only names it unless --show-values is set.
var shownFields = []string{
	"image", "imagePullPolicy", "resources", "ports", "nodeSelector", "nodeName", "tolerations", "serviceAccountName",
	"priorityClassName", "runtimeClassName", "schedulerName", "imagePullSecrets", "terminationGracePeriodSeconds",
	"kubectl.kubernetes.io/restartedAt",
}

// parts holds the fields of a struct, or the entries of a map, as JSON by name.
type parts map[string]json.RawMessage

var _ extension.Differ = plugin{}

func (plugin) Diff(s *framework.Snapshot, t *framework.Target, from, to int64) (api.Section, error) {
	w := workloadOf(t.Object)
	if w == nil || !w.hasRollouts() {
		return api.Section{}, extension.ErrNoRevisions
	}
	h := historyOf(s, w)
	before, err := h.numbered(from)
	if err != nil {
		return api.Section{}, err
	}
	after, err := h.numbered(to)
	if err != nil {
		return api.Section{}, err
	}
	lines := diffTemplates(before.template, after.template, s.ShowValues)
	switch {
	case len(lines) == 0:
		lines = []string{"their pod templates are the same"}
	case !slices.Equal(lines, diffTemplates(before.template, after.template, true)):
		lines = append(lines, "values that may be secret are left out; --show-values shows them")
	}
	return api.Section{Title: fmt.Sprintf("From %s to %s", before, after), Lines: lines}, nil
}

// diffTemplates returns one line for each field that differs. It never reads a Secret, even with allValues.
func diffTemplates(before, after *corev1.PodTemplateSpec, allValues bool) []string {
	before, after = withoutHash(before), withoutHash(after)
	showField := func(name string) bool { return allValues || slices.Contains(shownFields, name) }
	showSecret := func(string) bool { return allValues }
	return slices.Concat(
		diffContainers("container", before.Spec.Containers, after.Spec.Containers, showField, showSecret),
		diffContainers("init container", before.Spec.InitContainers, after.Spec.InitContainers, showField, showSecret),
		diffParts("", podParts(before.Spec), podParts(after.Spec), showField),
		diffParts("volume ", volumeParts(before.Spec), volumeParts(after.Spec), showSecret),
		diffParts("label ", partsOf(before.Labels), partsOf(after.Labels), always),
		diffParts("annotation ", partsOf(before.Annotations), partsOf(after.Annotations), showField),
	)
}

func diffContainers(noun string, before, after []corev1.Container, showField, showSecret func(name string) bool) []string {
	var lines []string
	for _, next := range after {
		prefix := noun + " " + next.Name
		i := slices.IndexFunc(before, func(c corev1.Container) bool { return c.Name == next.Name })
		if i < 0 {
			lines = append(lines, fmt.Sprintf("%s added, with image %s", prefix, next.Image))
			continue
		}
		lines = slices.Concat(lines,
			diffParts(prefix+": ", partsOf(before[i], "env", "resources"), partsOf(next, "env", "resources"), showField),
			diffParts(prefix+": ", resourceParts(before[i].Resources), resourceParts(next.Resources), always),
			diffParts(prefix+": env ", envParts(before[i]), envParts(next), showSecret))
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

// resourceParts has one part for each amount, such as "requests.memory".
func resourceParts(resources corev1.ResourceRequirements) parts {
	amounts := map[string]any{}
	for side, list := range map[string]corev1.ResourceList{"requests.": resources.Requests, "limits.": resources.Limits} {
		for name, amount := range list {
			amounts[side+string(name)] = amount.String()
		}
	}
	if len(resources.Claims) > 0 {
		amounts["resources.claims"] = resources.Claims
	}
	return partsOf(amounts)
}

func envParts(container corev1.Container) parts {
	values := map[string]any{}
	for _, variable := range container.Env {
		values[variable.Name] = strconv.Quote(variable.Value)
		if variable.ValueFrom != nil {
			values[variable.Name] = variable.ValueFrom
		}
	}
	return partsOf(values)
}

func volumeParts(spec corev1.PodSpec) parts {
	sources := map[string]corev1.VolumeSource{}
	for _, volume := range spec.Volumes {
		sources[volume.Name] = volume.VolumeSource
	}
	return partsOf(sources)
}

func always(string) bool { return true }
