package scheduling

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// maxPlaced bounds the work for any count. It is the most pods that Kubernetes supports in a cluster.
const maxPlaced = 150_000

// simulation is a cluster with the pods that an estimate has added to it.
type simulation struct {
	*cluster
	namespaces *namespaces
	// usable says, by node, whether all its pods were read. It is nil if that is true of every node.
	usable []bool
	// placers are told of each pod that is placed.
	placers []*placer
	// left holds the free amount of each resource, by node.
	left map[corev1.ResourceName][]int64
	// withPorts are the added pods that take a host port, and allocated the devices that added pods take.
	withPorts []*podInfo
	allocated map[*device]bool
	placed    int
}

func newSimulation(today *cluster, usable []bool, known *namespaces) *simulation {
	return &simulation{
		cluster: today.fork(), usable: usable, namespaces: known,
		left: map[corev1.ResourceName][]int64{}, allocated: map[*device]bool{},
	}
}

func (sim *simulation) leftOf(name corev1.ResourceName) []int64 {
	if _, ok := sim.left[name]; !ok {
		left := make([]int64, len(sim.nodes))
		for i, n := range sim.nodes {
			left[i] = n.free[name]
		}
		sim.left[name] = left
	}
	return sim.left[name]
}

// attempt is the placement of one workload's new pods in a simulation.
type attempt struct {
	*workload
	sim     *simulation
	placers []*placer
	// added counts the pods that found a node, and addedOn counts them by node.
	added   int64
	addedOn []int
	// stuck is the placer whose next pod found no node, and rejections say why.
	stuck      *placer
	rejections []Rejection
	unmodelled []string
}

// begin starts the attempt for a workload. Its placers see every pod that has been placed so far.
func (sim *simulation) begin(w *workload) *attempt {
	a := &attempt{workload: w, sim: sim, addedOn: make([]int, len(sim.nodes))}
	for _, set := range w.Pods {
		a.placers = append(a.placers, newPlacer(set, w, sim))
	}
	sim.placers = append(sim.placers, a.placers...)
	return a
}

func (a *attempt) complete() bool { return a.added >= a.wanted }

// next returns the placer of the next pod. Replicas are placed one after another.
func (a *attempt) next() *placer {
	position := a.added % a.Size()
	for _, p := range a.placers {
		if position -= int64(p.count); position < 0 {
			p.kept.claims = a.volumes.kept[a.added]
			return p
		}
	}
	return nil
}

// run places all the pods, as densely as it can, until one finds no node.
func (a *attempt) run() {
	for !a.complete() {
		if a.sim.placed >= maxPlaced {
			a.extrapolate()
			return
		}
		if !a.step((*placer).pick) {
			a.rejections = a.stuck.explain(a.sim.nodes)
			return
		}
	}
}

// step places one pod on the node that choose returns, and says whether there was one.
func (a *attempt) step(choose func(*placer) *nodeInfo) bool {
	p, sim := a.next(), a.sim
	n := choose(p)
	if n == nil {
		a.stuck = p
		return false
	}
	placed := &podInfo{Pod: p.pod.Pod, node: n, antiAffinityTerms: p.pod.antiAffinityTerms}
	for _, other := range sim.placers {
		for _, f := range other.filters {
			f.addPod(placed)
		}
	}
	sim.addPod(placed)
	if p.takesPorts {
		sim.withPorts = append(sim.withPorts, placed)
	}
	a.stuck = nil
	a.added++
	a.addedOn[n.index]++
	sim.placed++
	return true
}

// extrapolate adds the further pods that resources alone would allow.
func (a *attempt) extrapolate() {
	a.unmodelled = []string{fmt.Sprintf("every rule but resources, past %d new pods", maxPlaced)}
	replicas := int64(math.MaxInt32)
	for _, p := range a.placers {
		var pods int64
		counts := map[Rejection]int{}
		for _, n := range a.sim.nodes {
			rejection := cmp.Or(p.eligibility.rejects(n), sampleFilter(a.sim.usable).rejects(n))
			if rejection == nil {
				var fitting int64
				fitting, rejection = p.resources.roomFor(n)
				pods += fitting
			}
			counts[*rejection]++
		}
		if pods/int64(p.count) < replicas {
			replicas, a.stuck, a.rejections = pods/int64(p.count), p, sortedRejections(counts)
		}
	}
	a.added += replicas * a.Size()
}

func (a *attempt) eligible(n *nodeInfo) bool {
	return slices.ContainsFunc(a.placers, func(p *placer) bool { return p.eligibility.rejects(n) == nil })
}

func (a *attempt) terminating() int {
	var count int
	for _, n := range a.sim.nodes {
		if a.eligible(n) {
			count += n.terminating
		}
	}
	return count
}
