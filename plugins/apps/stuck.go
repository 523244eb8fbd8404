package apps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// How long a state is normal. A container that has already failed gets no grace.
const (
	schedulingGrace  = 30 * time.Second
	startingGrace    = 3 * time.Minute
	terminationGrace = 30 * time.Second
)

// stuckPod is a pod that is not ready, or not gone, and why.
type stuckPod struct {
	*corev1.Pod
	rule *framework.Rule
	// reason is one word, shared by pods with the same trouble. cause completes "the pod ...".
	reason, cause string
	// since is when the state began, and due when it stops being normal.
	since, due time.Time
	// refused says that something turned the pod down, so that it is not merely slow.
	refused bool
	// crashed is the container whose last logs tell the cause.
	crashed string
	// blocksOrder says that an ordered StatefulSet waits for this pod.
	blocksOrder bool
}

func (p stuckPod) overdue(s *framework.Snapshot) bool { return !s.Now.Before(p.due) }

// stuckPods works for every kind. A pod that holds up the others comes first.
func stuckPods(s *framework.Snapshot, t *framework.Target) []stuckPod {
	if t.Kind == nil || len(t.Members) > 0 || !hasStatus(s, t.Object) || (s.Wide && !s.Impatient && !showsTrouble(t)) {
		return nil
	}
	owned, _ := t.Kind.Pods(s, t)
	blocker := orderBlocker(workloadOf(t.Object), owned)
	var stuck []stuckPod
	for _, pod := range owned {
		if pods.Ready(pod) {
			continue
		}
		found := diagnose(s, pod)
		if found.blocksOrder = pod == blocker; found.blocksOrder {
			stuck = slices.Insert(stuck, 0, found)
		} else {
			stuck = append(stuck, found)
		}
	}
	return stuck
}

func showsTrouble(t *framework.Target) bool {
	counts := t.Replicas
	return (counts.Ready != nil && *counts.Ready < t.Desired()) ||
		(counts.Current != nil && *counts.Current > t.Desired()) ||
		(counts.Terminating != nil && *counts.Terminating > 0)
}

func diagnose(s *framework.Snapshot, pod *corev1.Pod) stuckPod {
	if pods.Terminating(pod) {
		return diagnoseTerminating(pod)
	}
	p := stuckPod{Pod: pod, rule: &rulePodsPending, since: pod.CreationTimestamp.Time}
	if pods.Unscheduled(pod) {
		return diagnoseUnscheduled(p)
	}
	if pod.Status.Phase == corev1.PodRunning {
		p.rule = &rulePodsNotReady
		if changed := pods.Condition(pod, corev1.PodReady).LastTransitionTime; !changed.IsZero() {
			p.since = changed.Time
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if failed, ok := diagnoseContainer(p, status); ok {
			return failed
		}
	}
	p.due = p.since.Add(startingGrace)
	if p.rule == &rulePodsNotReady {
		p.reason, p.cause = "NotReady", "is not ready"+detail(pods.Condition(pod, corev1.PodReady).Message)
		return p
	}
	p.reason, p.cause = "Starting", "has not started on node "+pod.Spec.NodeName
	if event := setupFailure(s, pod); event != nil {
		p.reason, p.cause = event.Reason, p.cause+detail(event.Message)
	}
	return p
}

func diagnoseTerminating(pod *corev1.Pod) stuckPod {
	// The deletion timestamp is the end of the grace period.
	deadline := pod.DeletionTimestamp.Time
	p := stuckPod{Pod: pod, rule: &rulePodsTerminating, since: deadline, due: deadline.Add(terminationGrace), reason: "Terminating"}
	p.cause = "is still terminating on node " + cmp.Or(pod.Spec.NodeName, "(none)")
	if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
		p.since = deadline.Add(-time.Duration(*grace) * time.Second)
		p.cause += fmt.Sprintf(", with a grace period of %ds", *grace)
	}
	if len(pod.Finalizers) > 0 {
		p.reason, p.cause = "Finalizer", "is still terminating, held by finalizer "+strings.Join(pod.Finalizers, ", ")
	}
	return p
}

func diagnoseUnscheduled(p stuckPod) stuckPod {
	p.due = p.since.Add(schedulingGrace)
	scheduled := pods.Condition(p.Pod, corev1.PodScheduled)
	switch {
	case len(p.Spec.SchedulingGates) > 0:
		p.reason, p.cause = corev1.PodReasonSchedulingGated, "is held by scheduling gate "+p.Spec.SchedulingGates[0].Name
		p.due = p.since.Add(startingGrace)
	case scheduled.Status == corev1.ConditionFalse:
		// What follows the scheduler's reason is about its search for pods to preempt.
		message, _, _ := strings.Cut(scheduled.Message, " preemption:")
		message, _, _ = strings.Cut(message, " no new claims to deallocate")
		p.reason, p.cause, p.refused = corev1.PodReasonUnschedulable, "cannot be scheduled"+detail(message), true
	default:
		p.reason, p.cause = "Unscheduled", "has not been looked at by scheduler "+cmp.Or(p.Spec.SchedulerName, corev1.DefaultSchedulerName)
	}
	return p
}

func diagnoseContainer(p stuckPod, status corev1.ContainerStatus) (stuckPod, bool) {
	waiting := status.State.Waiting
	if waiting == nil {
		return p, false
	}
	p.reason, p.refused = waiting.Reason, true
	switch waiting.Reason {
	case "", "ContainerCreating", "PodInitializing":
		return p, false
	case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
		p.reason = "ImagePull"
		answer := strings.TrimPrefix(waiting.Message, fmt.Sprintf("Back-off pulling image %q", status.Image))
		p.cause = fmt.Sprintf("cannot pull image %s (%s)%s", status.Image, waiting.Reason, detail(strings.TrimPrefix(answer, ":")))
	case "CrashLoopBackOff":
		p.crashed = status.Name
		p.cause = fmt.Sprintf("keeps crashing (CrashLoopBackOff): container %s has restarted %d times", status.Name, status.RestartCount)
		// The termination message is the program's own output, and may hold anything.
		if last := status.LastTerminationState.Terminated; last != nil {
			p.cause += fmt.Sprintf(", last with exit code %d (%s)", last.ExitCode, cmp.Or(last.Reason, "Error"))
		}
	default:
		p.cause = fmt.Sprintf("cannot start container %s (%s)%s", status.Name, waiting.Reason, detail(waiting.Message))
	}
	return p, true
}

// setupFailure returns the event that says why a node cannot set the pod up, which its status does not.
func setupFailure(s *framework.Snapshot, pod *corev1.Pod) *corev1.Event {
	if s.Wide {
		return nil
	}
	for _, event := range eventsOf(s, pod, "involvedObject.kind=Pod,type=Warning", true) {
		if slices.Contains([]string{"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"}, event.Reason) {
			return event
		}
	}
	return nil
}

// detail appends a message of the cluster to a sentence, on one line and of bounded length.
func detail(message string) string {
	const limit = 400
	text := []rune(strings.TrimRight(strings.Join(strings.Fields(message), " "), ".,"))
	switch {
	case len(text) == 0:
		return ""
	case len(text) > limit:
		return ": " + string(text[:limit]) + "…"
	}
	return ": " + string(text)
}
