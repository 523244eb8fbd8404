package vpa

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

const evicts = "it evicts pods to give them the recommended requests"

var modeWords = map[string]string{
	autoscaling.ModeOff:               "it only advises",
	autoscaling.ModeInitial:           "new pods get the recommended requests, running ones keep theirs",
	autoscaling.ModeRecreate:          evicts,
	autoscaling.ModeAuto:              evicts,
	autoscaling.ModeInPlaceOrRecreate: "it resizes running pods, and evicts those that it cannot",
	autoscaling.ModeInPlace:           "it resizes running pods, and never evicts",
}

var conditionWords = map[string]string{
	"LowConfidence":     "it has little history to go by",
	"FetchingHistory":   "it is still loading history",
	"NoPodsMatched":     "it finds no pods",
	"ConfigDeprecated":  "its configuration is deprecated",
	"ConfigUnsupported": "it does nothing, because its configuration is not supported",
}

func (plugin) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	all, _ := autoscaling.VPAs.Of(s, t)
	active := autoscaling.ActiveVPA(s, t)
	var sections []api.Section
	for _, vpa := range all {
		section := api.Section{Title: "Vertical autoscaler " + vpa.String(), Lines: lines(vpa, active), Rows: rows(vpa)}
		if section.Rows == nil {
			section.Lines = append(section.Lines, "it has no recommendation yet")
		} else {
			section.Columns = []string{"CONTAINER", "RESOURCE", "RECOMMENDED", "RANGE", "APPLIED"}
		}
		sections = append(sections, section)
	}
	return sections
}

func lines(vpa, active *autoscaling.VPA) []string {
	lines := []string{fmt.Sprintf("mode %s: %s", vpa.Mode(), cmp.Or(modeWords[vpa.Mode()], "a mode that this release does not know"))}
	if vpa.Mode() != autoscaling.ModeOff && vpa != active {
		lines = append(lines, fmt.Sprintf("it has no effect, because %s is older", active))
	}
	for _, condition := range vpa.Status.Conditions {
		if words, known := conditionWords[condition.Type]; known && condition.Status == metav1.ConditionTrue {
			if condition.Message != "" {
				words += ": " + condition.Message
			}
			lines = append(lines, words)
		}
	}
	return lines
}

func rows(vpa *autoscaling.VPA) [][]string {
	var rows [][]string
	for _, recommendation := range vpa.Status.Recommendation.Containers {
		for _, name := range slices.Sorted(maps.Keys(recommendation.Target)) {
			applied := "no"
			if vpa.Mode() != autoscaling.ModeOff && vpa.Policy(recommendation.ContainerName).Controls(name) {
				applied = "yes"
			}
			span := amount(recommendation.LowerBound, name) + " to " + amount(recommendation.UpperBound, name)
			rows = append(rows, []string{recommendation.ContainerName, string(name), amount(recommendation.Target, name), span, applied})
		}
	}
	return rows
}

// amount formats a quantity. The recommender gives memory in bytes, which it rounds up to whole mebibytes.
func amount(list corev1.ResourceList, name corev1.ResourceName) string {
	const mebibyte = 1 << 20
	quantity, set := list[name]
	switch {
	case !set:
		return "?"
	case name == corev1.ResourceMemory:
		return resource.NewQuantity((quantity.Value()+mebibyte-1)/mebibyte*mebibyte, resource.BinarySI).String()
	}
	return quantity.String()
}
