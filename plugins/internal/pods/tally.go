package pods

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Tally counts pods. A terminating pod counts in Terminating alone.
type Tally struct {
	Total, Ready, Available, Terminating int32
}

// Count tallies unfinished pods. A ready pod counts as available.
func Count(pods []*corev1.Pod) Tally {
	var tally Tally
	for _, pod := range pods {
		if Terminating(pod) {
			tally.Terminating++
			continue
		}
		tally.Total++
		if Ready(pod) {
			tally.Ready++
		}
	}
	tally.Available = tally.Ready
	return tally
}

// Reaches says whether the wanted pods are available and, unless the goal accepts more, no surplus pod is left.
func (t Tally) Reaches(goal framework.Goal) bool {
	if goal.AtLeast {
		return t.Available >= goal.Count
	}
	return t.Total == goal.Count && t.Available == goal.Count && (t.Terminating == 0 || goal.Raised)
}

// Status is one short line, such as "ready 3/5, 1 terminating".
func (t Tally) Status(wanted int32) string {
	line := fmt.Sprintf("ready %d/%d", t.Ready, wanted)
	if t.Available < t.Ready {
		line += fmt.Sprintf(", %d available", t.Available)
	}
	if t.Total > max(wanted, t.Ready) {
		line += fmt.Sprintf(", %d not ready", t.Total-t.Ready)
	}
	if t.Terminating > 0 {
		line += fmt.Sprintf(", %d terminating", t.Terminating)
	}
	return line
}

// ProgressOfCounts is [Progress] for a workload of which only the counts in its status are known.
func ProgressOfCounts(ready, current int32, goal framework.Goal) framework.Progress {
	tally := Tally{Total: current, Ready: ready, Available: ready}
	return framework.Progress{Done: tally.Reaches(goal), Status: tally.Status(goal.Count)}
}

// Progress compares the pods with a goal whose count is in pods, not replicas.
func Progress(pods []*corev1.Pod, goal framework.Goal) framework.Progress {
	tally := Count(pods)
	progress := framework.Progress{Done: tally.Reaches(goal), Status: tally.Status(goal.Count)}
	// With surplus pods, the one that cannot start may be the one that the controller deletes.
	if !progress.Done && tally.Total <= goal.Count {
		progress.DeadEnd = DeadEnd(pods)
	}
	return progress
}

// DeadEnd says why one of the pods can never start, or returns "".
// A failed image pull does not count, because the image or its credentials may still arrive.
func DeadEnd(pods []*corev1.Pod) string {
	for _, pod := range pods {
		if Terminating(pod) {
			continue
		}
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			waiting := status.State.Waiting
			if waiting != nil && (waiting.Reason == "InvalidImageName" || waiting.Reason == "ErrImageNeverPull") {
				return fmt.Sprintf("pod %s can never start: %s for image %q", pod.Name, waiting.Reason, status.Image)
			}
		}
	}
	return ""
}
