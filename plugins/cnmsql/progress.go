package cnmsql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Progress needs both the status and the pods: Ready=True shows while surplus pods still run.
func (p plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	m := framework.As[cluster](s, t.Object)
	instances, read := p.Pods(s, t)
	if m.Status.ObservedGeneration < m.Generation {
		return operatorbase.Unseen
	}
	var waits, clones []string
	var failedClone string
	if read.Known() {
		if len(instances) < int(goal.Count) {
			clones, failedClone = m.clones(s, goal.Count)
		}
		waits = m.waitingFor(instances, clones, goal)
	}
	// Above a floor the cluster may still be growing, and then it is not Ready.
	ready := meta.IsStatusConditionTrue(m.Status.Conditions, "Ready") || (goal.AtLeast && t.Desired() > goal.Count)
	progress := framework.Progress{Done: ready && goal.MetBy(m.Status.ReadyInstances) && len(waits) == 0}
	if !progress.Done && m.Status.PhaseReason != "" && (m.halted() || len(waits) == 0) {
		waits = append(waits, m.Status.Phase+": "+m.Status.PhaseReason)
	}
	progress.Status = strings.Join(slices.Insert(waits, 0, fmt.Sprintf("ready %d/%d", m.Status.ReadyInstances, goal.Count)), ", ")
	if !progress.Done {
		progress.DeadEnd = cmp.Or(failedClone, m.deadEnd(instances, goal.Count))
	}
	return progress
}

// waitingFor lists what is left before the pods are exactly the ordinals 1 to goal.Count, all ready.
func (m *cluster) waitingFor(instances []*corev1.Pod, clones []string, goal framework.Goal) []string {
	var waits []string
	wanted := int32(len(clones))
	for _, pod := range instances {
		switch state := m.state(pod); {
		case m.ordinal(pod.Name) <= goal.Count:
			wanted++
			if state != "ready" {
				waits = append(waits, pod.Name+" "+state)
			}
		case goal.AtLeast:
		case pods.Terminating(pod):
			waits = append(waits, pod.Name+" terminating")
		default:
			waits = append(waits, pod.Name+" still running")
		}
	}
	waits = append(waits, clones...)
	if wanted < goal.Count {
		waits = append(waits, fmt.Sprintf("%d to be created", goal.Count-wanted))
	}
	if len(waits) == 0 && m.restartPending(instances, goal) {
		waits = append(waits, m.Status.CurrentPrimary+" is yet to restart")
	}
	return waits
}

func (m *cluster) state(pod *corev1.Pod) string {
	state := operatorbase.PodState(pod)
	replica := pod.Name != m.Status.CurrentPrimary
	switch {
	case m.trouble(pod.Name) != "":
		return m.trouble(pod.Name)
	case state != "not ready":
		return state
	// Under an early release, a replica copies the primary's data in an init container.
	case replica && !m.groupReplication() && pods.Condition(pod, corev1.PodInitialized).Status != corev1.ConditionTrue:
		return "cloning"
	case replica && m.groupReplication():
		return "joining the group"
	default:
		return state
	}
}

// restartPending says whether the primary has yet to be recreated after a scale to or from 1 instance, which adds or
// removes its preStop hook. The operator does that only after it has reported Ready.
func (m *cluster) restartPending(instances []*corev1.Pod, goal framework.Goal) bool {
	primary := slices.IndexFunc(instances, func(pod *corev1.Pod) bool { return pod.Name == m.Status.CurrentPrimary })
	switch {
	case primary < 0 || !m.switchesOverOnDrain() || hasLateHook(instances[primary]):
		return false
	case goal.Count == 1:
		return !goal.AtLeast && hasHandoffHook(instances[primary])
	default:
		return !hasHandoffHook(instances[primary]) && slices.ContainsFunc(instances, hasHandoffHook)
	}
}

func (m *cluster) deadEnd(instances []*corev1.Pod, count int32) string {
	staying := slices.DeleteFunc(slices.Clone(instances), pods.Terminating)
	surplus := m.above(staying, count)
	primaryStranded := slices.Contains(surplus, m.Status.CurrentPrimary) && m.ordinal(m.Status.TargetPrimary) != 1
	earlyRelease := m.switchesOverOnDrain() && !slices.ContainsFunc(instances, hasLateHook)
	switch {
	case m.Spec.Instances != nil && *m.Spec.Instances > count:
		return ""
	case count == 1 && m.groupReplication() && len(surplus) > 0:
		return "the operator never shrinks a Group Replication group to 1, so it leaves " + strings.Join(surplus, ", ") + " running"
	case count == 1 && primaryStranded && earlyRelease:
		return "the operator does not remove the primary " + m.Status.CurrentPrimary + ", and with one instance it never fails over"
	case len(surplus) > 0:
		return ""
	default:
		return pods.DeadEnd(staying)
	}
}
