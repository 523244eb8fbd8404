package apps

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuck"
)

func (plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	w := workloadOf(t.Object)
	owned, read := ownedPods(s, w, t.Selector)
	reported := pods.Tally{Total: w.current, Ready: w.ready, Available: w.available, Terminating: ptr.Deref(w.terminating, 0)}
	seen := reported
	if read.Known() {
		// Whether minReadySeconds have passed is for the controller's clock to say, not ours.
		seen = pods.Count(owned)
		if w.minReadySeconds > 0 {
			seen.Available = min(seen.Ready, w.available)
		}
	}
	progress := framework.Progress{Status: seen.Status(goal.Count)}
	if !w.observed() || w.desired() < goal.Count || (w.desired() > goal.Count && !goal.AtLeast) {
		progress.Status += ", not yet seen by the controller"
		return progress
	}
	if w.mixed() {
		progress.Status += fmt.Sprintf(", %d on an older revision", w.current-w.updated)
	}
	progress.Done = w.reaches(reported, goal) && w.reaches(seen, goal)
	if progress.Done = progress.Done && (!goal.Updated || w.rolledOut()); !progress.Done {
		progress.DeadEnd = w.deadEnd(owned, goal)
	}
	if !progress.Done && goal.Updated {
		progress.DeadEnd = cmp.Or(progress.DeadEnd, w.standstill(s, t))
	}
	return progress
}

// rolledOut says that the rollout has gone as far as it is meant to.
func (w *workload) rolledOut() bool {
	if set := w.statefulSet; set != nil && set.Spec.UpdateStrategy.RollingUpdate != nil && w.mixed() {
		partition := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate.Partition, 0)
		return partition > 0 && w.updated >= w.desired()-partition
	}
	return !w.mixed()
}

// standstill says why a rollout will not end by itself, or is "".
func (w *workload) standstill(s *framework.Snapshot, t *framework.Target) string {
	if !w.mixed() && !pastDeadline(w) {
		return ""
	}
	paused := w.deployment != nil && w.deployment.Spec.Paused
	onDelete := w.statefulSet != nil && w.statefulSet.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	// An operator resumes its child, or deletes its pods, by itself.
	if (paused || onDelete) && metav1.GetControllerOfNoCopy(w) == nil {
		return w.holdback()
	}
	if cause := stallCause(s, w, historyOf(s, w).current(), stuck.Pods(s, t, w.orderBlocker)); cause != "" {
		return "the rollout " + cause
	}
	return ""
}

// ceiling is the most pods that the workload rightly runs.
func (w *workload) ceiling() int64 {
	if w.deployment != nil && w.mixed() {
		return int64(w.desired()) + int64(maxSurge(w.deployment, w.desired()))
	}
	return int64(w.desired())
}

func (w *workload) reaches(tally pods.Tally, goal framework.Goal) bool {
	if tally.Available < goal.Count {
		return false
	}
	return goal.AtLeast || (int64(tally.Total) <= w.ceiling() && (tally.Terminating == 0 || goal.Raised))
}

func (w *workload) deadEnd(owned []*corev1.Pod, goal framework.Goal) string {
	if d := w.deployment; d != nil && d.Spec.Paused && revisionOf(d) == 0 && w.current == 0 && goal.Count > 0 {
		return w.String() + " was paused before its first rollout, and runs no pods until it is resumed"
	}
	if w.GetDeletionTimestamp() != nil {
		return w.String() + " is being deleted"
	}
	live := slices.DeleteFunc(slices.Clone(owned), pods.Terminating)
	if int64(len(live)) > w.ceiling() {
		// The pods that cannot start may be the ones that are about to go.
		return ""
	}
	// A rollout replaces the pods of other images by itself.
	wanted := images(&w.template.Spec)
	doomed := slices.DeleteFunc(live, func(pod *corev1.Pod) bool {
		return pods.DeadEnd([]*corev1.Pod{pod}) == "" || !runsAll(pod, wanted)
	})
	if w.ceiling()-int64(len(doomed)) >= int64(goal.Count) {
		return ""
	}
	return pods.DeadEnd(doomed)
}

func runsAll(pod *corev1.Pod, wanted []string) bool {
	running := images(&pod.Spec)
	return !slices.ContainsFunc(wanted, func(image string) bool { return !slices.Contains(running, image) })
}

func images(spec *corev1.PodSpec) []string {
	var found []string
	for _, containers := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
		for i := range containers {
			found = append(found, containers[i].Image)
		}
	}
	return found
}
