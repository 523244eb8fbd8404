package fit

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// filter is one of the scheduler's hard rules, for one kind of pod.
type filter interface {
	// stops returns why the next pod cannot go to the host, or nil.
	stops(h *host) *Stop
	// note takes account of a pod that has been placed.
	note(r *resident)
}

// placer finds nodes for the pods of one set.
type placer struct {
	pod   *resident
	count int32
	// filters are in the order of their reasons. The fields below are among them.
	filters     []filter
	eligibility eligibility
	demands     *demands
	spreads     []*spread
	kept        *keptClaims
	takesPorts  bool
	hosts       []*host

	// hasSiblings says that pods of another set may open a domain for this one's affinity.
	hasSiblings bool
	// groups hold the hosts that may yet take a pod. Those of a group lie in the same
	// spread domains, per-node ones aside, so only its emptiest host needs a look.
	groups [][]*host
	// regroup says that the groups have yet to be made, or that pods were placed past them.
	regroup bool
}

func newPlacer(set PodSet, j *job, sim *simulation) *placer {
	p := &placer{
		pod: &resident{Pod: set.Pod, aversions: aversions(set.Pod)}, count: set.Count, hasSiblings: len(j.Pods) > 1,
		eligibility: newEligibility(set.Pod, sim.hosts), demands: newDemands(set.Pod, j.devices, sim), kept: &keptClaims{}, hosts: sim.hosts, regroup: true,
	}
	p.spreads = newSpreads(set.Pod, p.eligibility, sim)
	p.filters = []filter{p.eligibility, unread(sim.usable)}
	for _, s := range p.spreads {
		p.filters = append(p.filters, labelled{s})
	}
	p.filters = append(p.filters, p.demands)
	if requests := j.devices.requests[set.Pod]; len(requests) > 0 {
		p.filters = append(p.filters, &deviceUse{pod: set.Pod, requests: requests, onNode: j.devices.onNode, allocated: sim.allocated})
	}
	for _, port := range hostPorts(set.Pod) {
		p.filters, p.takesPorts = append(p.filters, newPortUse(port, sim)), true
	}
	p.filters = append(p.filters, p.kept)
	for _, claim := range j.volumes.claims {
		if claim.mountedBy(set.Pod) {
			p.filters = append(p.filters, newClaimUse(claim, set.Pod.Namespace, sim))
		}
	}
	p.filters = append(p.filters, newAntiAffinity(p.pod, sim))
	if terms := attractions(set.Pod); len(terms) > 0 {
		p.filters = append(p.filters, newAffinity(p.pod, terms, sim))
	}
	for _, s := range p.spreads {
		p.filters = append(p.filters, s)
	}
	return p
}

// roomiestFirst matters where the first pod ties the rest to its node or domain:
// the estimate assumes the best choice, so that it raises no false alarm.
func (p *placer) roomiestFirst(hosts []*host) []*host {
	domainOf := func(h *host) string { return h.Name }
	for _, f := range p.filters {
		if a, ok := f.(*affinity); ok && a.founding() {
			domainOf = func(h *host) string { return h.Labels[a.terms[0].key] }
		}
	}
	room := map[string]int64{}
	for _, h := range hosts {
		if p.stops(h) == nil {
			holds, _ := p.demands.holds(h)
			room[domainOf(h)] += holds
		}
	}
	return slices.SortedStableFunc(slices.Values(hosts), func(a, b *host) int {
		return cmp.Compare(room[domainOf(b)], room[domainOf(a)])
	})
}

func (p *placer) group(hosts []*host) {
	slices.SortStableFunc(hosts, func(a, b *host) int { return cmp.Compare(p.crowding(a), p.crowding(b)) })
	indexes := map[string]int{}
	for _, h := range hosts {
		var values []string
		for _, s := range p.spreads {
			if !s.perNode {
				values = append(values, h.Labels[s.constraint.TopologyKey])
			}
		}
		domains := strings.Join(values, "/")
		if _, ok := indexes[domains]; !ok {
			indexes[domains] = len(p.groups)
			p.groups = append(p.groups, nil)
		}
		p.groups[indexes[domains]] = append(p.groups[indexes[domains]], h)
	}
}

// crowding counts the matching pods in the host's spread domains.
func (p *placer) crowding(h *host) int {
	var count int
	for _, s := range p.spreads {
		count += s.count(h)
	}
	return count
}

func (p *placer) stops(h *host) *Stop {
	for _, f := range p.filters {
		if stop := f.stops(h); stop != nil {
			return stop
		}
	}
	return nil
}

// pick returns the least crowded host that takes a pod, or nil.
func (p *placer) pick() *host {
	var best *host
	if len(p.kept.claims) > 0 {
		// A host that this pod cannot reach may yet take the next, so it stays in its group.
		for _, h := range p.hosts {
			if p.stops(h) == nil && (best == nil || p.crowding(h) < p.crowding(best)) {
				best = h
			}
		}
		p.regroup = true
		return best
	}
	if p.regroup {
		p.groups, p.regroup = nil, false
		p.group(p.roomiestFirst(p.hosts))
	}
	for i := range p.groups {
		if h := p.candidate(i); h != nil && (best == nil || p.crowding(h) < p.crowding(best)) {
			best = h
		}
	}
	return best
}

// candidate returns the emptiest host of a group if it takes a pod, and drops those that never will again.
func (p *placer) candidate(group int) *host {
	for waiting := 0; waiting < len(p.groups[group]); {
		hosts := p.groups[group]
		p.sink(hosts[waiting:])
		switch stop := p.stops(hosts[waiting]); {
		case stop == nil:
			return hosts[waiting]
		case p.hasSiblings && stop.Reason >= PodAffinity:
			waiting++
		case stop.Reason == Spread:
			return nil
		default:
			copy(hosts[1:], hosts[:waiting])
			p.groups[group] = hosts[1:]
		}
	}
	return nil
}

// sink moves the first host, which may have taken a pod, behind those that are less crowded.
func (p *placer) sink(hosts []*host) {
	first, rest := hosts[0], hosts[1:]
	crowding := p.crowding(first)
	if len(rest) > 0 && p.crowding(rest[0]) < crowding {
		ahead := sort.Search(len(rest), func(i int) bool { return p.crowding(rest[i]) >= crowding })
		copy(hosts, rest[:ahead])
		hosts[ahead] = first
	}
}

// explain says why no host takes the next pod.
func (p *placer) explain(hosts []*host) []Stop {
	for _, s := range p.spreads {
		s.describe()
	}
	nodes := map[Stop]int{}
	for _, h := range hosts {
		if stop := p.stops(h); stop != nil {
			nodes[*stop]++
		}
	}
	return tally(nodes)
}
