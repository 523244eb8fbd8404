// Package fit predicts how many replicas the scheduler can place on today's nodes.
//
// It turns a shape into the pods that admission would let in, and places them
// one by one under the scheduler's hard rules until one finds no node.
package fit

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

// Judge is a kind that raises [Rule] in its own words, so that the general check must not.
type Judge interface {
	JudgesCapacity(s *framework.Snapshot, t *framework.Target) bool
}

// Room is what today's nodes hold of one target.
type Room struct {
	// Placed replicas have a node today. Total adds those that would find one.
	Placed, Total int32
	// Stops say why the next pod finds no node, the binding rule first. There are none if counting stopped early.
	Stops []Stop
	// Unmodelled names what bears on these pods but was left out.
	Unmodelled []string
	// Nodes counts the cluster's nodes, and Terminating the pods that are leaving the eligible ones.
	Nodes, Terminating int
	// ByRevision says that a rule uses matchLabelKeys, so pods of the next revision may find more room.
	ByRevision bool

	attempt *attempt
}

// Matters says whether an estimate is worth its reads: the count grows, or pods that are wanted have no node.
func Matters(s *framework.Snapshot, t *framework.Target, c *framework.Change) bool {
	if t.Kind == nil || c.Shrinks() {
		return false
	}
	if c.Grows() {
		return true
	}
	switch ready := t.Replicas.Ready; {
	case t.Desired() == 0 || ready != nil && *ready >= t.Desired():
		return false
	case ready == nil:
		s = s.ForDetail()
	}
	return slices.ContainsFunc(OwnPods(s, t), unschedulable)
}

func unschedulable(pod *corev1.Pod) bool {
	return pods.Unscheduled(pod) && pods.Condition(pod, corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable
}

// Load is a count of replicas that are to find nodes.
type Load struct {
	Target  *framework.Target
	Replica *Replica
	Count   int32
	// Leaving are pods that go first, and free their places.
	Leaving []*corev1.Pod
}

// job is a load with all that was read for it.
type job struct {
	*Replica
	namespace string
	volumes   *volumes
	devices   *devices
	// bound counts the pods that have a node, and wanted those that need one.
	bound, wanted int64
}

func newJob(s *framework.Snapshot, l Load) *job {
	j := &job{Replica: l.Replica, namespace: l.Target.Ref.Namespace, volumes: readVolumes(s, l.Target, l.Replica), devices: readDevices(s, l.Replica)}
	j.bound = j.count(l.Target.Replicas.Ready, holdsNode)
	j.wanted = max(int64(l.Count)*j.Size()-j.bound, 0)
	j.volumes.readKept(s, l, j.wanted)
	return j
}

// Estimate counts the replicas that fit, and stops once the load's count does. The room is nil unless the read is Loaded.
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
		Placed: Clamp(a.bound / a.Size()), Total: Clamp((a.bound + a.added) / a.Size()), Stops: a.stops,
		Unmodelled: unique(slices.Concat(unmodelled(a.Replica), a.volumes.unmodelled, a.devices.unmodelled, a.sim.namespaces.unmodelled, a.unmodelled)),
		Nodes:      len(a.sim.hosts), Terminating: a.terminating(), ByRevision: slices.ContainsFunc(a.Pods, usesLabelKeys), attempt: a,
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
