package dynamo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

func (j judge) Explain() []api.Section {
	if j.component == nil {
		return nil
	}
	lines := []string{j.podsLine(), j.gpuLine(), j.writeLine(), j.rangeLine(), j.childLine()}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	sections := []api.Section{{Title: "Component " + j.Name, Lines: lines}}
	if j.Multinode != nil {
		sections = append(sections, j.rolesSection())
	}
	return sections
}

func (j judge) podsLine() string {
	switch {
	case !j.hasOnlyNodePods():
		return "An instance has pods beyond its nodes, for other roles or a GPU memory service, so quota and capacity are not checked."
	case j.Multinode == nil:
		return fmt.Sprintf("%s of one pod each.", phrase.Count(j.Count, "instance"))
	case j.Change.Moves():
		return fmt.Sprintf("Instances × nodeCount: %s, from %s.", j.layout(j.Count), j.layout(j.Change.From))
	default:
		return fmt.Sprintf("Instances × nodeCount: %s.", j.layout(j.Count))
	}
}

func gpusOf(pod corev1.PodSpec) (gpus int64) {
	for _, container := range pod.Containers {
		amounts := container.Resources.Limits
		if len(amounts) == 0 {
			amounts = container.Resources.Requests
		}
		for name, amount := range amounts {
			if strings.Contains(string(name), "gpu") {
				gpus += amount.Value()
			}
		}
	}
	return gpus
}

func (j judge) gpuLine() string {
	var perInstance int64
	for _, set := range j.podSets() {
		perInstance += gpusOf(set.Template.Spec) * int64(set.Count)
	}
	if perInstance == 0 || !j.hasOnlyNodePods() {
		return ""
	}
	return fmt.Sprintf("%s for each instance, %d in all.", phrase.Count(perInstance, "GPU"), perInstance*int64(j.Count))
}

func (j judge) writeLine() string {
	switch {
	case j.adapter != nil && j.optsIn:
		return fmt.Sprintf("The scaling adapter %s owns the count, and is what an autoscaler has to target.", j.adapter.GetName())
	case j.optsIn:
		return "The component asks for a scaling adapter, and none was found. Once there is one, it owns the count."
	default:
		return "The component has no scaling adapter, so the count is written to its replicas field."
	}
}

func (j judge) rangeLine() string {
	if j.isEndpointPicker() {
		return "An endpoint picker runs exactly 1 instance."
	}
	if minimum, field := j.minAvailable(); minimum > 1 {
		return fmt.Sprintf("The count is 0, or at least %d (%s, which cannot change).", minimum, field)
	}
	return ""
}

func (j judge) childLine() string {
	if j.status == nil || j.status.Kind == "" {
		return ""
	}
	child := strings.TrimSpace(j.status.Kind + " " + cmp.Or(strings.Join(j.status.Names, ", "), j.status.Name))
	return fmt.Sprintf("It runs as %s, which chooses the instances that a shrink removes.", child)
}

func (j judge) rolesSection() api.Section {
	section := api.Section{
		Title:   "Roles",
		Columns: []string{"ROLE", "PER INSTANCE", "PODS", "DECLARED"},
		Lines:   []string{fmt.Sprintf("A role is a share of one instance, and follows from nodeCount %d. Neither can be scaled or changed.", j.nodeCount())},
	}
	for _, name := range j.roleNames() {
		share, _ := j.podsOfRole(name)
		declared := fmt.Sprintf("omitted, default %d", share)
		if i := slices.IndexFunc(j.Roles, func(r role) bool { return r.Name == name }); i >= 0 && j.Roles[i].Replicas != nil {
			declared = strconv.Itoa(int(*j.Roles[i].Replicas))
		}
		pods := int64(share) * int64(j.Count)
		section.Rows = append(section.Rows, []string{name, strconv.Itoa(int(share)), strconv.FormatInt(pods, 10), declared})
	}
	return section
}
