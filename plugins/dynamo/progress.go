package dynamo

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Progress follows a count from the adapter to the graph, its status and its pods.
// The adapter's own status only echoes the spec, and the graph's Ready covers other components too.
func (p plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	j := newJudge(operatorbase.NewCase(s, t, nil))
	running, read := p.Pods(s, t)
	switch {
	case j.ignoredBecause() != "":
		return framework.Progress{Status: "the adapter is ignored", DeadEnd: j.ignoredBecause()}
	case j.component == nil:
		return framework.Progress{
			Status:  "the component is unknown",
			DeadEnd: "the adapter's component cannot be read, so nothing shows whether it has the count",
		}
	case !goal.MetBy(j.replicas()):
		return j.waitingForAdapter(goal.Count)
	case j.unseen:
		return operatorbase.Unseen
	}
	status := cmp.Or(j.status, &componentStatus{})
	progress := framework.Progress{
		Done:   goal.MetBy(status.Replicas) && goal.MetBy(status.UpdatedReplicas) && goal.MetBy(status.ready()),
		Status: fmt.Sprintf("ready %d/%d", status.ready(), goal.Count),
	}
	if status.UpdatedReplicas < status.Replicas {
		progress.Status += fmt.Sprintf(", %d updated", status.UpdatedReplicas)
	}
	if read.Known() {
		j.checkPods(&progress, running, goal)
	}
	return progress
}

func (j judge) waitingForAdapter(count int32) framework.Progress {
	progress := framework.Progress{Status: fmt.Sprintf("the adapter has not passed the count on yet, and the graph has %d", j.replicas())}
	if minimum, field := j.minAvailable(); j.belowMinAvailable(count) {
		progress.DeadEnd = fmt.Sprintf("the adapter holds %d, but the graph keeps %d, because %s is %d", count, j.replicas(), field, minimum)
	}
	return progress
}

// checkPods clears progress.Done while a pod is surplus, terminating or not ready, and adds the pods to the status.
func (j judge) checkPods(progress *framework.Progress, running []*corev1.Pod, goal framework.Goal) {
	tally := pods.Count(running)
	wanted := int64(goal.Count) * int64(j.nodeCount())
	surplus := int64(tally.Total) - wanted
	if !j.hasOnlyNodePods() && goal.Count > 0 {
		surplus = 0
	}
	unsettled := surplus > 0 || tally.Terminating > 0 || tally.Ready < tally.Total
	if unsettled && !goal.AtLeast {
		progress.Done = false
	}
	if j.hasOnlyNodePods() && j.nodeCount() > 1 {
		progress.Status += fmt.Sprintf(" instances, %d/%d pods", tally.Ready, wanted)
	}
	if surplus > 0 && !goal.AtLeast {
		progress.Status += fmt.Sprintf(", %d to remove", surplus)
	}
	if tally.Terminating > 0 {
		progress.Status += fmt.Sprintf(", %d terminating", tally.Terminating)
	}
	if !progress.Done && surplus <= 0 {
		progress.DeadEnd = pods.DeadEnd(running)
	}
}
