package apps

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuckpods"
)

func (plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	w := workloadOf(t.Object)
	owned, read := ownedPods(s, w, t.Selector)
	reported := pods.Tally{Total: w.current, Ready: w.ready, Available: w.available, Terminating: ptr.Deref(w.terminating, 0)}
	seen := reported
	if read.Known() {
		// Only the controller's clock can say whether minReadySeconds have passed.
		seen = pods.Count(owned)
		if w.minReadySeconds > 0 {
			seen.Available = min(seen.Ready, w.available)
		}
	}
	progress := framework.Progress{Status: seen.Status(goal.Count)}
	if !w.observed() || !goal.MetBy(w.desired()) {
		progress.Status += ", not yet seen by the controller"
		return progress
	}
	if w.hasOldPods() {
		progress.Status += fmt.Sprintf(", %d on an older revision", w.current-w.updated)
	}
	scaled := w.reaches(reported, goal) && w.reaches(seen, goal)
	progress.Done = scaled && (!goal.Updated || w.rolledOut())
	if progress.Done {
		return progress
	}
	progress.DeadEnd = w.deadEnd(owned, goal)
	if goal.Updated {
		progress.DeadEnd = cmp.Or(progress.DeadEnd, w.rolloutDeadEnd(s, t))
	}
	return progress
}

// rolledOut says whether every pod that should be updated is. A StatefulSet's partition exempts the pods below it.
func (w *workload) rolledOut() bool {
	if set := w.statefulSet; set != nil && set.Spec.UpdateStrategy.RollingUpdate != nil && w.hasOldPods() {
		partition := ptr.Deref(set.Spec.UpdateStrategy.RollingUpdate.Partition, 0)
		return partition > 0 && w.updated >= w.desired()-partition
	}
	return !w.hasOldPods()
}

// rolloutDeadEnd says why a rollout will not finish by itself, or returns "".
func (w *workload) rolloutDeadEnd(s *framework.Snapshot, t *framework.Target) string {
	if !w.hasOldPods() && !pastDeadline(w) {
		return ""
	}
	// An operator may resume its own workload, or delete its pods, so that is no dead end.
	if (w.paused() || w.updatesOnDelete()) && metav1.GetControllerOfNoCopy(w) == nil {
		return w.rolloutHeldBy()
	}
	if cause := stallCause(s, w, historyOf(s, w).current(), stuckpods.Pods(s, t, w.orderBlocker)); cause != "" {
		return "the rollout " + cause
	}
	return ""
}

// maxPods is the most pods that the workload should run: its count, plus the surge during a rollout.
func (w *workload) maxPods() int64 {
	if w.deployment != nil && w.hasOldPods() {
		return int64(w.desired()) + int64(maxSurge(w.deployment, w.desired()))
	}
	return int64(w.desired())
}

func (w *workload) reaches(tally pods.Tally, goal framework.Goal) bool {
	if tally.Available < goal.Count {
		return false
	}
	if goal.AtLeast {
		return true
	}
	return int64(tally.Total) <= w.maxPods() && (tally.Terminating == 0 || goal.Raised)
}

// deadEnd says why the workload can never reach the goal, or returns "".
func (w *workload) deadEnd(owned []*corev1.Pod, goal framework.Goal) string {
	neverStarted := w.paused() && revisionOf(w.deployment) == 0 && w.current == 0
	if neverStarted && goal.Count > 0 {
		return w.String() + " was paused before its first rollout, and runs no pods until it is resumed"
	}
	if w.GetDeletionTimestamp() != nil {
		return w.String() + " is being deleted"
	}
	live := slices.DeleteFunc(slices.Clone(owned), pods.Terminating)
	if int64(len(live)) > w.maxPods() {
		// There are surplus pods, and the controller may be about to delete the ones that cannot start.
		return ""
	}
	// Ignore pods that run other images than the template's: the rollout replaces them.
	wanted := images(&w.template.Spec)
	doomed := slices.DeleteFunc(live, func(pod *corev1.Pod) bool {
		return pods.DeadEnd([]*corev1.Pod{pod}) == "" || !runsImages(pod, wanted)
	})
	if w.maxPods()-int64(len(doomed)) >= int64(goal.Count) {
		return ""
	}
	return pods.DeadEnd(doomed)
}

func runsImages(pod *corev1.Pod, wanted []string) bool {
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
