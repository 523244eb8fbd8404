package fit

import (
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
	placers    []*placer
	// left and added are indexed by host.
	left       map[corev1.ResourceName][]int64
	added      []int
	unmodelled []string
}

func newSimulation(today *cluster, replica *Replica, shared *volumes, known *namespaces) *simulation {
	sim := &simulation{cluster: today, namespaces: known, left: map[corev1.ResourceName][]int64{}, added: make([]int, len(today.hosts))}
	for _, set := range replica.Pods {
		sim.placers = append(sim.placers, newPlacer(set, shared, len(replica.Pods) > 1, sim))
	}
	return sim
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

// run places the pods of one replica after another. It returns how many it
// placed and, if that is fewer than wanted, why the next one found no node.
func (sim *simulation) run(wanted int64) (int64, []Stop) {
	var placed int64
	for {
		for _, p := range sim.placers {
			for range p.count {
				if placed >= wanted {
					return placed, nil
				}
				if placed == maxPlaced {
					more, stops := sim.upperBound()
					return placed + more, stops
				}
				if !sim.place(p) {
					return placed, p.explain(sim.hosts)
				}
				placed++
			}
		}
	}
}

func (sim *simulation) place(p *placer) bool {
	h := p.pick()
	if h == nil {
		return false
	}
	p.pod.host = h
	sim.added[h.index]++
	for _, other := range sim.placers {
		for _, f := range other.filters {
			f.note(p.pod)
		}
	}
	return true
}

// upperBound counts the further pods that resources alone would allow.
func (sim *simulation) upperBound() (int64, []Stop) {
	sim.unmodelled = []string{fmt.Sprintf("every rule but resources, past %d new pods", maxPlaced)}
	replicas, size := int64(math.MaxInt32), int64(0)
	var stops []Stop
	for _, p := range sim.placers {
		var pods int64
		nodes := map[Stop]int{}
		for _, h := range sim.hosts {
			stop := p.eligibility.stops(h)
			if stop == nil {
				var holds int64
				holds, stop = p.demands.holds(h)
				pods += holds
			}
			nodes[*stop]++
		}
		size += int64(p.count)
		if pods/int64(p.count) < replicas {
			replicas, stops = pods/int64(p.count), tally(nodes)
		}
	}
	return replicas * size, stops
}

func (sim *simulation) eligible(h *host) bool {
	return slices.ContainsFunc(sim.placers, func(p *placer) bool { return p.eligibility.stops(h) == nil })
}

func (sim *simulation) terminating() int {
	var count int
	for _, h := range sim.hosts {
		if sim.eligible(h) {
			count += h.terminating
		}
	}
	return count
}
