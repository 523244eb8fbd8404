// Package stuckpods says why the pods of a target are not ready, or are still terminating. It works for every kind.
package stuckpods

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// How long a pod may stay in each state before that is reported. A container that has failed is reported at once.
const (
	schedulingGrace  = 30 * time.Second
	startingGrace    = 3 * time.Minute
	terminationGrace = 30 * time.Second
)

// Pod is a pod that is not ready or is still terminating, with the cause.
type Pod struct {
	*corev1.Pod
	rule *framework.Rule
	// Reason is one word, shared by pods with the same trouble. cause completes "the pod ...".
	Reason, cause string
	// since is when the state began, and due when it stops being normal.
	since, due time.Time
	// failed says that the scheduler or the kubelet reported an error, so the pod is not just slow.
	failed bool
	// crashedContainer names the container whose previous logs show the cause, or is "".
	crashedContainer string
	// blocksOrder says that an ordered StatefulSet waits for this pod.
	blocksOrder bool
}

// Lingers says whether the pod has been in its state for longer than is normal.
func (p Pod) Lingers(s *framework.Snapshot) bool { return !s.Now.Before(p.due) }

// Fails says whether the scheduler or the kubelet reported an error for the pod, and its grace period is over.
func (p Pod) Fails(s *framework.Snapshot) bool { return p.failed && s.Overdue(p.due) }

// Pods returns the stuck pods of a target.
// blocker returns the pod that holds up the others, or nil. That pod is listed first.
func Pods(s *framework.Snapshot, t *framework.Target, blocker func([]*corev1.Pod) *corev1.Pod) []Pod {
	if t.Kind == nil || len(t.Members) > 0 || t.Object == nil || s.Origin(t.Object) == framework.Manifest {
		return nil
	}
	if !showsTrouble(t) {
		s = s.ForDetail()
	}
	owned, _ := t.Kind.Pods(s, t)
	first := blocker(owned)
	var stuck []Pod
	for _, pod := range owned {
		if pods.Ready(pod) {
			continue
		}
		found := diagnose(s, pod)
		found.blocksOrder = pod == first
		if found.blocksOrder {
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

func diagnose(s *framework.Snapshot, pod *corev1.Pod) Pod {
	if pods.Terminating(pod) {
		return diagnoseTerminating(pod, s.Now)
	}
	p := Pod{Pod: pod, rule: &RulePending, since: pod.CreationTimestamp.Time}
	if pods.Unscheduled(pod) {
		return diagnoseUnscheduled(p)
	}
	if pod.Status.Phase == corev1.PodRunning {
		p.rule = &RuleNotReady
		if changed := pods.Condition(pod, corev1.PodReady).LastTransitionTime; !changed.IsZero() {
			p.since = changed.Time
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if diagnosed, ok := diagnoseContainer(p, status); ok {
			return diagnosed
		}
	}
	p.due = p.since.Add(startingGrace)
	if p.rule == &RuleNotReady {
		p.Reason, p.cause = "NotReady", "is not ready"+phrase.Quote(pods.Condition(pod, corev1.PodReady).Message)
		return p
	}
	p.Reason, p.cause = "Starting", "has not started on node "+pod.Spec.NodeName
	if event := setupFailure(s, pod); event != nil {
		p.Reason, p.cause = event.Reason, p.cause+phrase.Quote(event.Message)
	}
	return p
}

func diagnoseTerminating(pod *corev1.Pod, now time.Time) Pod {
	// The deletion timestamp is the end of the grace period.
	deadline := pod.DeletionTimestamp.Time
	p := Pod{Pod: pod, rule: &RuleTerminating, since: deadline, due: deadline.Add(terminationGrace), Reason: "Terminating"}
	p.cause = "is still terminating on node " + cmp.Or(pod.Spec.NodeName, "(none)")
	if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
		p.since = deadline.Add(-time.Duration(*grace) * time.Second)
		p.cause += fmt.Sprintf(", with a grace period of %ds", *grace)
		if left := deadline.Sub(now); left > 0 {
			p.cause += ", of which " + duration.HumanDuration(left) + " is left"
		}
	}
	if len(pod.Finalizers) > 0 {
		p.Reason, p.cause = "Finalizer", "is still terminating, held by finalizer "+strings.Join(pod.Finalizers, ", ")
	}
	return p
}

func diagnoseUnscheduled(p Pod) Pod {
	p.due = p.since.Add(schedulingGrace)
	scheduled := pods.Condition(p.Pod, corev1.PodScheduled)
	switch {
	case len(p.Spec.SchedulingGates) > 0:
		p.Reason, p.cause = corev1.PodReasonSchedulingGated, "is held by scheduling gate "+p.Spec.SchedulingGates[0].Name
		p.due = p.since.Add(startingGrace)
	case scheduled.Status == corev1.ConditionFalse:
		// Drop the end of the scheduler's message, which is about preemption and resource claims.
		message, _, _ := strings.Cut(scheduled.Message, " preemption:")
		message, _, _ = strings.Cut(message, " no new claims to deallocate")
		p.Reason, p.cause, p.failed = corev1.PodReasonUnschedulable, "cannot be scheduled"+phrase.Quote(message), true
	default:
		p.Reason, p.cause = "Unscheduled", "has not been looked at by scheduler "+cmp.Or(p.Spec.SchedulerName, corev1.DefaultSchedulerName)
	}
	return p
}

func diagnoseContainer(p Pod, status corev1.ContainerStatus) (Pod, bool) {
	waiting := status.State.Waiting
	if waiting == nil {
		return p, false
	}
	p.Reason, p.failed = waiting.Reason, true
	switch waiting.Reason {
	case "", "ContainerCreating", "PodInitializing":
		return p, false
	case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
		p.Reason = "ImagePull"
		answer := strings.TrimPrefix(waiting.Message, fmt.Sprintf("Back-off pulling image %q", status.Image))
		p.cause = fmt.Sprintf("cannot pull image %s (%s)%s", status.Image, waiting.Reason, phrase.Quote(strings.TrimPrefix(answer, ":")))
	case "CrashLoopBackOff":
		p.crashedContainer = status.Name
		p.cause = fmt.Sprintf("keeps crashing (CrashLoopBackOff): container %s has restarted %d times", status.Name, status.RestartCount)
		// Leave out the termination message: it is the program's own output, and may hold a secret.
		if last := status.LastTerminationState.Terminated; last != nil {
			p.cause += fmt.Sprintf(", last with exit code %d (%s)", last.ExitCode, cmp.Or(last.Reason, "Error"))
		}
	default:
		p.cause = fmt.Sprintf("cannot start container %s (%s)%s", status.Name, waiting.Reason, phrase.Quote(waiting.Message))
	}
	return p, true
}

// setupFailure returns the event that says why the kubelet cannot set the pod up, or nil.
// The pod's status does not say.
func setupFailure(s *framework.Snapshot, pod *corev1.Pod) *corev1.Event {
	warnings := framework.Query{Fields: "involvedObject.kind=Pod,type=Warning", Optional: true, Detail: true}
	for _, event := range pods.Events(s, pod, warnings) {
		if slices.Contains([]string{"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"}, event.Reason) {
			return event
		}
	}
	return nil
}
