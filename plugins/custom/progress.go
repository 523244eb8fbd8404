package custom

import (
	"fmt"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

func (plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	return pods.Selected(s, t.Ref.Namespace, t.Selector)
}

// Progress counts the pods that the selector matches. If they cannot be read, it uses the status.
func (p plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	progress := progressByStatus(t, goal)
	if selected, read := p.Pods(s, t); read.Known() {
		inPods := goal
		inPods.Count = int32(min(int64(goal.Count)*int64(*t.Replicas.PodsPerReplica), math.MaxInt32))
		progress = pods.Progress(selected, inPods)
		if current := t.Replicas.Current; progress.Done && current != nil && !goal.MetBy(*current) {
			progress = framework.Progress{Status: fmt.Sprintf("%s, but its status counts %d", progress.Status, *current)}
		}
	}
	if !operatorbase.Observed(t.Object) || !goal.MetBy(t.Desired()) {
		return framework.Progress{Status: progress.Status + ", not yet seen by the controller"}
	}
	return progress
}

func progressByStatus(t *framework.Target, goal framework.Goal) framework.Progress {
	current := ptr.Deref(t.Replicas.Current, 0)
	if ready := t.Replicas.Ready; ready != nil {
		return pods.ProgressOfCounts(*ready, current, goal)
	}
	return framework.Progress{Done: goal.MetBy(current), Status: fmt.Sprintf("status counts %d/%d", current, goal.Count)}
}

// Shape assumes that a new pod is like the newest one.
func (p plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	selected, _ := p.Pods(s, t)
	newest := pods.Newest(selected)
	if newest == nil {
		return nil
	}
	return &framework.Shape{Pods: []framework.PodSet{{Template: pods.Template(newest), Count: *t.Replicas.PodsPerReplica}}}
}
