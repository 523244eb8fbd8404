package apps

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// checkPods raises one finding for each kind of trouble, and quotes its first pod.
func checkPods(s *framework.Snapshot, t *framework.Target, stuck []stuckPod) []api.Finding {
	var findings []api.Finding
	for _, group := range byReason(stuck, func(p stuckPod) bool { return p.refused || s.Impatient || p.overdue(s) }) {
		first := group[0]
		message := fmt.Sprintf("pod %s %s", first.Name, first.cause)
		if len(group) > 1 {
			message = fmt.Sprintf("pod %s (and %d more) %s", first.Name, len(group)-1, first.cause)
		}
		if first.blocksOrder {
			message += fmt.Sprintf("; %s is OrderedReady, so it adds and removes no pod until %s is ready", t, first.Name)
		}
		finding := first.rule.Raise(podRemedy(s, first), "%s", message)
		if !s.Impatient && !anyOverdue(s, group) {
			finding.Severity = api.SeverityInfo
		}
		findings = append(findings, finding)
	}
	return findings
}

func anyOverdue(s *framework.Snapshot, group []stuckPod) bool {
	return slices.ContainsFunc(group, func(p stuckPod) bool { return p.overdue(s) })
}

// byReason groups the pods that keep accepts, in their order.
func byReason(stuck []stuckPod, keep func(stuckPod) bool) [][]stuckPod {
	var groups [][]stuckPod
	places := map[string]int{}
	for _, p := range stuck {
		if !keep(p) {
			continue
		}
		if _, seen := places[p.reason]; !seen {
			places[p.reason], groups = len(groups), append(groups, nil)
		}
		groups[places[p.reason]] = append(groups[places[p.reason]], p)
	}
	return groups
}

func podRemedy(s *framework.Snapshot, p stuckPod) string {
	if p.crashed != "" {
		return framework.Remedy("to see why it crashed", s.Kubectl(p.Namespace, "logs", p.Name, "-c", p.crashed, "--previous"))
	}
	purpose := "to see its events"
	switch p.reason {
	case "Unschedulable":
		purpose = "add room, or relax what the pod asks for; to see what that is"
	case "ImagePull":
		purpose = "correct the image or its pull secret; to see each attempt"
	case "Finalizer":
		purpose = "check the controller that owns the finalizer; to see the pod"
	}
	return framework.Remedy(purpose, s.Kubectl(p.Namespace, "describe", "pod", p.Name))
}

// checkAvailability names minReadySeconds when a wait ran out on it.
func checkAvailability(s *framework.Snapshot, w *workload) []api.Finding {
	if !s.Impatient || w.minReadySeconds == 0 || w.available >= min(w.ready, w.desired()) {
		return nil
	}
	return []api.Finding{rulePodsNotReady.Raise("run the same command again, with a longer --timeout",
		"%d of %d ready pods are not available yet: minReadySeconds is %d", w.ready-w.available, w.ready, w.minReadySeconds)}
}

func explainStuck(s *framework.Snapshot, stuck []stuckPod) []api.Section {
	const shownPerReason = 3
	section := api.Section{Title: "Stuck pods", Columns: []string{"POD", "FOR", "WHY"}}
	if !anyOverdue(s, stuck) {
		section.Title = "Pods on their way"
	}
	for _, group := range byReason(stuck, func(stuckPod) bool { return true }) {
		for i, p := range group[:min(len(group), shownPerReason)] {
			if i > 0 && p.cause == group[i-1].cause {
				p.cause = "the same"
			}
			section.Rows = append(section.Rows, []string{p.Name, duration.HumanDuration(max(0, s.Now.Sub(p.since))), p.cause})
		}
		if more := len(group) - shownPerReason; more > 0 {
			section.Rows = append(section.Rows, []string{fmt.Sprintf("and %d more", more), "", ""})
		}
	}
	if len(section.Rows) == 0 {
		return nil
	}
	return []api.Section{section}
}
