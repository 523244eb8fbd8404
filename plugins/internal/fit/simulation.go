package fit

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
	// usable says, by host, that all its pods were read. It is nil where that holds for every host.
	usable []bool
	// placers are told of each pod that is placed.
	placers []*placer
	// left is indexed by host.
	left map[corev1.ResourceName][]int64
	// withPorts are the added pods that take a host port, and allocated the devices that added pods take.
	withPorts []*resident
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
		left := make([]int64, len(sim.hosts))
		for i, h := range sim.hosts {
			left[i] = h.free[name]
		}
		sim.left[name] = left
	}
	return sim.left[name]
}

// attempt is how the new pods of one target fare in a simulation.
type attempt struct {
	*job
	sim     *simulation
	placers []*placer
	// added counts the pods that found a node, and addedOn does so by host.
	added   int64
	addedOn []int
	// stuck is the placer whose next pod found no node, and stops say why.
	stuck      *placer
	stops      []Stop
	unmodelled []string
}

// begin makes the placers of a job, which see every pod that has been placed so far.
func (sim *simulation) begin(j *job) *attempt {
	a := &attempt{job: j, sim: sim, addedOn: make([]int, len(sim.hosts))}
	for _, set := range j.Pods {
		a.placers = append(a.placers, newPlacer(set, j, sim))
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
			a.stops = a.stuck.explain(a.sim.hosts)
			return
		}
	}
}

// step places one pod on the host that choose returns, and says whether there was one.
func (a *attempt) step(choose func(*placer) *host) bool {
	p, sim := a.next(), a.sim
	h := choose(p)
	if h == nil {
		a.stuck = p
		return false
	}
	placed := &resident{Pod: p.pod.Pod, host: h, aversions: p.pod.aversions}
	for _, other := range sim.placers {
		for _, f := range other.filters {
			f.note(placed)
		}
	}
	if sim.house(placed); p.takesPorts {
		sim.withPorts = append(sim.withPorts, placed)
	}
	a.stuck = nil
	a.added++
	a.addedOn[h.index]++
	sim.placed++
	return true
}

// extrapolate adds the further pods that resources alone would allow.
func (a *attempt) extrapolate() {
	a.unmodelled = []string{fmt.Sprintf("every rule but resources, past %d new pods", maxPlaced)}
	replicas := int64(math.MaxInt32)
	for _, p := range a.placers {
		var pods int64
		nodes := map[Stop]int{}
		for _, h := range a.sim.hosts {
			stop := cmp.Or(p.eligibility.stops(h), unread(a.sim.usable).stops(h))
			if stop == nil {
				var holds int64
				holds, stop = p.demands.holds(h)
				pods += holds
			}
			nodes[*stop]++
		}
		if pods/int64(p.count) < replicas {
			replicas, a.stuck, a.stops = pods/int64(p.count), p, tally(nodes)
		}
	}
	a.added += replicas * a.Size()
}

func (a *attempt) eligible(h *host) bool {
	return slices.ContainsFunc(a.placers, func(p *placer) bool { return p.eligibility.stops(h) == nil })
}

func (a *attempt) terminating() int {
	var count int
	for _, h := range a.sim.hosts {
		if a.eligible(h) {
			count += h.terminating
		}
	}
	return count
}
