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

const (
	// MaxPods is the size of a cluster past which nothing is estimated.
	MaxPods = 20_000
	// All makes Estimate count until nothing more fits.
	All = math.MaxInt32
)

// Rule is the finding for replicas that find no node.
var Rule = framework.Rule{
	Code: "INSUFFICIENT_CAPACITY", Severity: api.SeverityWarning, Passing: true,
	Meaning: "Today's nodes cannot take every replica, because of resources, taints, node or pod affinity, topology spread, " +
		"host ports or a shared volume. It is a warning, since a node autoscaler or preemption may make room.",
	Advice: "Add nodes that pass the rule which the message names, relax that rule, or choose the count that fits.",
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

	simulation *simulation
	own        []*corev1.Pod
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

// Estimate counts the replicas that fit, and may stop once upTo do. The room is
// nil unless the read is Loaded. It is Skipped in a cluster of more than MaxPods pods.
func Estimate(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, upTo int32) (*Room, framework.Read) {
	replica := Admit(s, t, shape, OwnPods(s, t))
	volumes := readVolumes(s, t, replica)
	namespaces := readNamespaces(s, replica)
	today := readCluster(s)
	if today.read.State != framework.Loaded {
		return nil, today.read
	}
	size := replica.Size()
	if size == 0 {
		return nil, framework.Read{State: framework.Absent}
	}

	sim := newSimulation(today, replica, volumes, namespaces)
	bound := replica.count(t.Replicas.Ready, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })
	added, stops := sim.run(int64(upTo)*size - bound)
	return &Room{
		Placed: Clamp(bound / size), Total: Clamp((bound + added) / size),
		Stops:      stops,
		Unmodelled: unique(slices.Concat(unmodelled(replica), volumes.unmodelled, namespaces.unmodelled, sim.unmodelled)),
		Nodes:      len(today.hosts), Terminating: sim.terminating(),
		ByRevision: slices.ContainsFunc(replica.Pods, usesLabelKeys),
		simulation: sim, own: replica.Own,
	}, today.read
}

// Clamp brings a number into the range of a replica count.
func Clamp(count int64) int32 { return int32(min(max(count, 0), math.MaxInt32)) }

func unique(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func unmodelled(replica *Replica) []string {
	names := slices.Clone(replica.Unmodelled)
	if replica.Shape.Claims != nil && len(replica.Shape.Claims(0)) > 0 {
		names = append(names, "where each replica's own volumes can be provisioned and attached")
	}
	for _, set := range replica.Pods {
		spec := &set.Pod.Spec
		if spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName {
			names = append(names, "the rules of scheduler "+spec.SchedulerName)
		}
		if spec.PriorityClassName != "" {
			names = append(names, "preemption by priority class "+spec.PriorityClassName)
		}
		for _, gate := range spec.SchedulingGates {
			names = append(names, "scheduling gate "+gate.Name)
		}
		for _, claim := range spec.ResourceClaims {
			names = append(names, "the devices of resource claim "+claim.Name)
		}
	}
	return names
}
