package operators

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Progress is done only when all of these agree: the observed generation, the child workloads, the pods, the status and
// the profile's waitFor conditions.
func (p *plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	n := p.countOf(s, t)
	if n == nil {
		return operatorbase.Unseen
	}
	scope := n.scopeAt(t.Desired(), t.Desired())
	progress := n.byPods(t, scope, goal)
	var missing []string
	if !operatorbase.Observed(t.Object) || !goal.MetBy(t.Desired()) {
		missing = append(missing, "not yet seen by the operator")
	}
	var rollout profile.Rollout
	if goal.Updated && n.Rollout != nil {
		rollout = *n.Rollout
	}
	for _, milestone := range slices.Concat(n.WaitFor, rollout.WaitFor) {
		if !goal.AtLeast && !scope.Holds(milestone.Until) {
			missing = append(missing, scope.Text(milestone.Status))
		}
	}
	if len(missing) > 0 {
		progress.Done, progress.Status = false, strings.TrimSuffix(progress.Status+", "+missing[0], ", ")
	}
	if !progress.Done {
		progress.DeadEnd = cmp.Or(n.deadEnd(scope), progress.DeadEnd)
	}
	// Until the operator has observed the newest spec, the status describes an earlier rollout.
	if state := scope.State(rollout.DeadEnds); state != nil && !progress.Done && operatorbase.Observed(t.Object) {
		progress.DeadEnd = joinRemedy(scope.Text(state.Message), scope.Remedy(state.Remedy, nil))
	}
	return progress
}

func joinRemedy(message, remedy string) string { return strings.TrimSuffix(message+"; "+remedy, "; ") }

func (n *count) byPods(t *framework.Target, scope profile.Scope, goal framework.Goal) framework.Progress {
	inPods := goal
	inPods.Count = int32(min(int64(goal.Count)*int64(n.podsPerReplica()), math.MaxInt32))
	if !goal.AtLeast {
		inPods.Count = ptr.Deref(scope.Number(n.TotalPods), inPods.Count)
	}
	children, childRead := n.children()
	total := tallyOf(n.s, children)
	byStatus := func() framework.Progress {
		ready := ptr.Deref(t.Replicas.Ready, 0)
		return pods.ProgressOfCounts(ready, ptr.Deref(t.Replicas.Current, ready), goal)
	}
	var progress framework.Progress
	switch own, read := n.pods(); {
	case read.Known():
		progress = pods.Progress(own, inPods)
	case len(children) > 0:
		progress = pods.ProgressOfCounts(total.ready, total.current, inPods)
	case n.Ready.IsSet():
		return byStatus()
	case childRead.Known():
		return framework.Progress{Status: "it has no " + schema.ParseGroupKind(n.Children.Resource).Kind + " yet"}
	default:
		return framework.Progress{Status: "its pods cannot be told"}
	}
	switch {
	case !progress.Done:
	case len(children) > 0 && !inPods.MetBy(total.desired):
		progress = framework.Progress{Status: fmt.Sprintf("%s, but %s still asks for %d", progress.Status, namesOf(children), total.desired)}
	case n.Ready.IsSet():
		if status := byStatus(); !status.Done {
			progress = framework.Progress{Status: progress.Status + ", but its status says " + status.Status}
		}
	}
	return progress
}

func namesOf(workloads []framework.Object) string {
	name := framework.RefOf(workloads[0]).Display
	if len(workloads) > 1 {
		name += fmt.Sprintf(" with %d more", len(workloads)-1)
	}
	return name
}

// deadEnd says why the operator will not carry the count out, or is "".
func (n *count) deadEnd(scope profile.Scope) string {
	if reason, _ := n.pausedOrStopped(scope); reason != "" {
		return reason
	}
	if state := scope.State(n.DeadEnds); state != nil {
		return scope.Text(state.Message)
	}
	for _, rule := range n.Rules {
		if podsDoNotFollow(rule.Effect) && scope.Holds(rule.When) && !scope.Holds(rule.Unsure) {
			return scope.Text(rule.Message)
		}
	}
	return ""
}

// podsDoNotFollow says whether the effect leaves the count in the spec without running that many pods.
func podsDoNotFollow(effect profile.Effect) bool {
	return effect == profile.Ignores || effect == profile.Clamps || effect == profile.Halts
}

// pausedOrStopped says why the object is paused or stopped, and how to end that. Both are "" if it is neither.
func (n *count) pausedOrStopped(scope profile.Scope) (reason, remedy string) {
	state, effect := scope.State(n.profile.Paused), "leaves its workloads as they are"
	if state == nil {
		state, effect = scope.State(n.profile.Stopped), "runs no pods, whatever the count"
	}
	if state == nil {
		return "", ""
	}
	reason = fmt.Sprintf("%s, so %s %s", scope.Text(state.Message), n.profile.Title, effect)
	return reason, cmp.Or(scope.Remedy(state.Remedy, nil), "end that first")
}

// validateWait evaluates the expressions that only a wait uses, so that an error in one is reported before the write.
func (n *count) validateWait(scope profile.Scope) {
	scope.Number(n.TotalPods)
	for _, milestone := range n.WaitFor {
		if !scope.Holds(milestone.Until) {
			scope.Text(milestone.Status)
		}
	}
	n.deadEnd(scope)
}
