// Package scheduling predicts how many replicas the scheduler can place on today's nodes, and whether a
// node autoscaler can add nodes for the rest.
//
// [Admit] turns a target's pod templates into the pods that admission would produce. [Estimate] places those one by
// one, through filters that mirror the scheduler's, until one finds no node. [SupplyFor] checks the pods that are left
// against the node pools.
package scheduling

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// All makes Estimate count until nothing more fits.
const All = math.MaxInt32

// Rule is the finding for replicas that find no node.
var Rule = framework.Rule{
	Code: "INSUFFICIENT_CAPACITY", Severity: api.SeverityWarning, Passing: true,
	Meaning: "Today's nodes cannot take every replica, because of resources, devices, taints, node or pod affinity, topology spread, " +
		"host ports or a volume. It is info where a node pool can add nodes for the rest, and a warning where none can or none is known.",
	Advice: "Add nodes that pass the rule which the message names, raise the pool's limit, relax that rule, or choose the count that fits.",
}

// Judge is a [framework.Kind] that may raise [Rule] itself. The room plugin then does not.
type Judge interface {
	JudgesCapacity(s *framework.Snapshot, t *framework.Target) bool
}

// Room is the estimate for one target on today's nodes.
type Room struct {
	// Placed replicas have a node today. Total adds those that would find one.
	Placed, Total int32
	// Rejections say why the next pod finds no node, starting with the rule that came closest to letting it in.
	// There are none if counting stopped at the load's count.
	Rejections []Rejection
	// Unmodelled names what affects these pods but was left out of the estimate.
	Unmodelled []string
	// Nodes counts the cluster's nodes, and Terminating the pods that are leaving the eligible ones.
	Nodes, Terminating int
	// ByRevision says that a rule uses matchLabelKeys, so pods of the next revision may find more room.
	ByRevision bool

	attempt *attempt
}

// Matters says whether an estimate is worth its reads: the count grows, or the target has an unschedulable pod.
func Matters(s *framework.Snapshot, t *framework.Target, c *framework.Change) bool {
	if t.Kind == nil || c.Shrinks() {
		return false
	}
	if c.Grows() {
		return true
	}
	switch ready := t.Replicas.Ready; {
	case t.Desired() == 0:
		return false
	case ready == nil:
		s = s.ForDetail()
	case *ready >= t.Desired():
		return false
	}
	return slices.ContainsFunc(OwnPods(s, t), unschedulable)
}

func unschedulable(pod *corev1.Pod) bool {
	return pods.Unscheduled(pod) && pods.Condition(pod, corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable
}

// Load is a target with the number of replicas that it should have on nodes.
type Load struct {
	Target  *framework.Target
	Replica *Replica
	Count   int32
	// Leaving are pods that will be deleted, so the estimate treats their resources as free.
	Leaving []*corev1.Pod
}

// workload is a [Load] with the volumes and devices that its pods need.
type workload struct {
	*Replica
	namespace string
	volumes   *volumes
	devices   *devices
	// bound counts the pods that have a node, and wanted those that need one.
	bound, wanted int64
}

func newWorkload(s *framework.Snapshot, l Load) *workload {
	w := &workload{
		Replica: l.Replica, namespace: l.Target.Ref.Namespace,
		volumes: readVolumes(s, l.Target, l.Replica), devices: readDevices(s, l.Replica),
	}
	w.bound = w.count(l.Target.Replicas.Ready, holdsNode)
	w.wanted = max(int64(l.Count)*w.Size()-w.bound, 0)
	w.volumes.readKept(s, l, w.wanted)
	return w
}

// Estimate counts the replicas that fit, up to the load's count. The room is nil unless the read is Loaded.
func Estimate(s *framework.Snapshot, l Load) (*Room, framework.Read) {
	if l.Replica.Size() == 0 {
		return nil, framework.Read{State: framework.Absent}
	}
	joint, read := EstimateAll(s, []Load{l}, l.Count == All)
	if joint == nil {
		return nil, read
	}
	return joint.Rooms[0], read
}

func (a *attempt) room() *Room {
	return &Room{
		Placed:     Clamp(a.bound / a.Size()),
		Total:      Clamp((a.bound + a.added) / a.Size()),
		Rejections: a.rejections,
		Unmodelled: unique(slices.Concat(
			unmodelled(a.Replica), a.volumes.unmodelled, a.devices.unmodelled, a.sim.namespaces.unmodelled, a.unmodelled)),
		Nodes:       len(a.sim.nodes),
		Terminating: a.terminating(),
		ByRevision:  slices.ContainsFunc(a.Pods, usesLabelKeys),
		attempt:     a,
	}
}

// Clamp brings a number into the range of a replica count.
func Clamp(count int64) int32 { return int32(min(max(count, 0), math.MaxInt32)) }

func unique(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func unmodelled(replica *Replica) []string {
	names := slices.Clone(replica.Unmodelled)
	for _, set := range replica.Pods {
		spec := &set.Pod.Spec
		if spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName {
			names = append(names, "the rules of scheduler "+spec.SchedulerName)
		}
		if spec.PriorityClassName != "" && !set.defaultPriority {
			names = append(names, "preemption by priority class "+spec.PriorityClassName)
		}
		for _, gate := range spec.SchedulingGates {
			names = append(names, "scheduling gate "+gate.Name)
		}
		if spec.SchedulingGroup != nil {
			names = append(names, "gang scheduling, which places all the pods of a group or none")
		}
	}
	return names
}
