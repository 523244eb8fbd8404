package celld

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Progress compares the status counts. It ignores Ready=True, which is also set between the steps of a scale-down.
func (p plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	f := framework.As[fleet](s, t.Object)
	members, read := p.Pods(s, t)
	status := f.Status
	applied := goal.MetBy(status.AppliedReplicas)
	if f.Spec.Maintenance.Paused && !applied {
		return framework.Progress{
			Status:  "paused",
			DeadEnd: fmt.Sprintf("maintenance.paused is set, so the fleet stays at %d", status.AppliedReplicas),
		}
	}
	if !f.observed() {
		return operatorbase.Unseen
	}
	tally := pods.Count(members)
	podsSettled := tally.Total <= goal.Count && tally.Ready == tally.Total && tally.Terminating == 0
	podsAgree := !read.Known() || goal.AtLeast || podsSettled
	progress := framework.Progress{
		Done: applied && podsAgree && status.ReplicaObservationValid &&
			goal.MetBy(status.ReadyReplicas) && goal.MetBy(status.Replicas),
		Status: fmt.Sprintf("ready %d/%d", status.ReadyReplicas, goal.Count),
	}
	if progress.Done {
		return progress
	}
	if !applied {
		progress.Status += fmt.Sprintf(", applied %d", status.AppliedReplicas)
	}
	if tally.Terminating > 0 {
		progress.Status += fmt.Sprintf(", %d terminating", tally.Terminating)
	}
	if condition := f.blockingCondition(); condition != nil {
		progress.Status += ", " + condition.Reason
	}
	progress.DeadEnd = f.deadEnd(goal)
	if progress.DeadEnd == "" && tally.Total <= goal.Count {
		progress.DeadEnd = pods.DeadEnd(members)
	}
	return progress
}

func (f *fleet) deadEnd(goal framework.Goal) string {
	status, condition := f.Status, f.blockingCondition()
	policyDecides := f.keepsCount() && status.Capacity.Reason != "ManualOverride"
	settled := condition == nil && status.AppliedReplicas == status.DesiredReplicas
	switch {
	case condition != nil && condition.Reason == "InvalidConfiguration":
		return fmt.Sprintf("the operator blocks the fleet with the reason %s: %q", condition.Reason, condition.Message)
	case policyDecides && settled && !goal.MetBy(f.runningCount()):
		return fmt.Sprintf("under its capacity policy the fleet runs %d, and spec.replicas counts again only when it changes", f.runningCount())
	default:
		return ""
	}
}
