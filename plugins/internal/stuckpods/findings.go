package stuckpods

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// The findings about pods.
var (
	RulePending = framework.Rule{
		Code: "PODS_PENDING", Severity: api.SeverityWarning, Passing: true,
		Meaning: "Pods have not started: they have no node, an image does not pull, or a volume or setting is missing. " +
			"It is info for the first 30 seconds without a node.",
		Advice: "Remove the cause that the message names.",
	}
	RuleNotReady = framework.Rule{
		Code: "PODS_NOT_READY", Severity: api.SeverityWarning, Passing: true,
		Meaning: "Pods have started, but crash or have not been ready for 3 minutes. " +
			"One such pod holds up all scaling of an `OrderedReady` StatefulSet.",
		Advice: "Read the pod's logs and events.",
	}
	RuleTerminating = framework.Rule{
		Code: "PODS_TERMINATING", Severity: api.SeverityWarning, Passing: true,
		Meaning: "Pods are still there 30 seconds after their grace period ended, or when a wait ran out.",
		Advice:  "Look at the pod's finalizers, and at whether its node is up.",
	}
)

// Check raises one finding for each Reason among the pods, and describes the first pod that has it.
func Check(s *framework.Snapshot, t *framework.Target, stuck []Pod) []api.Finding {
	var findings []api.Finding
	for _, group := range byReason(stuck, func(p Pod) bool { return p.failed || s.Overdue(p.due) }) {
		first := group[0]
		message := fmt.Sprintf("pod %s %s", first.Name, first.cause)
		if len(group) > 1 {
			message = fmt.Sprintf("pod %s (and %d more) %s", first.Name, len(group)-1, first.cause)
		}
		if first.blocksOrder {
			message += fmt.Sprintf("; %s is OrderedReady, so it adds and removes no pod until %s is ready", t, first.Name)
		}
		finding := first.rule.Raise(podRemedy(s, first), "%s", message)
		if !slices.ContainsFunc(group, func(p Pod) bool { return s.Overdue(p.due) }) {
			finding.Severity = api.SeverityInfo
		}
		findings = append(findings, finding)
	}
	return findings
}

// byReason groups the pods that keep accepts, in their order.
func byReason(stuck []Pod, keep func(Pod) bool) [][]Pod {
	var groups [][]Pod
	indexes := map[string]int{}
	for _, p := range stuck {
		if !keep(p) {
			continue
		}
		if _, seen := indexes[p.Reason]; !seen {
			indexes[p.Reason] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[p.Reason]] = append(groups[indexes[p.Reason]], p)
	}
	return groups
}

func podRemedy(s *framework.Snapshot, p Pod) string {
	if p.crashedContainer != "" {
		return framework.Remedy("to see why it crashed", s.Kubectl(p.Namespace, "logs", p.Name, "-c", p.crashedContainer, "--previous"))
	}
	purpose := "to see its events"
	switch p.Reason {
	case "Unschedulable":
		purpose = "add room, or relax what the pod asks for; to see what that is"
	case "ImagePull":
		purpose = "correct the image or its pull secret; to see each attempt"
	case "Finalizer":
		purpose = "check the controller that owns the finalizer; to see the pod"
	}
	return framework.Remedy(purpose, s.Kubectl(p.Namespace, "describe", "pod", p.Name))
}

// Explain lists a few pods for each Reason.
func Explain(s *framework.Snapshot, stuck []Pod) []api.Section {
	const shownPerReason = 3
	section := api.Section{Title: "Stuck pods", Columns: []string{"POD", "FOR", "WHY"}}
	if !slices.ContainsFunc(stuck, func(p Pod) bool { return p.Lingers(s) }) {
		section.Title = "Pods on their way"
	}
	for _, group := range byReason(stuck, func(Pod) bool { return true }) {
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
