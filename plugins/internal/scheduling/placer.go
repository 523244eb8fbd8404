package scheduling

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// filter mirrors one of the scheduler's Filter plugins, for the pods of one [PodSet].
type filter interface {
	// rejects returns why the next pod cannot go to the node, or nil.
	rejects(n *nodeInfo) *Rejection
	// addPod updates the filter's state for a pod that has been placed.
	addPod(placed *podInfo)
}

// placer finds nodes for the pods of one set.
type placer struct {
	pod   *podInfo
	count int32
	// filters are in the order of [Reason]. The next four fields point to some of them.
	filters     []filter
	eligibility eligibility
	resources   *resourceFilter
	spreads     []*spread
	kept        *keptClaimFilter
	takesPorts  bool
	nodes       []*nodeInfo

	// hasSiblings says that the replica has other pod sets, whose pods may satisfy this one's affinity later.
	hasSiblings bool
	// groups holds the nodes that may still take a pod, least crowded first. The nodes of a group share their spread
	// domains, apart from per-node ones, so only the first node of each has to be tested.
	groups [][]*nodeInfo
	// regroup says that groups must be built again, because it is unset or a pod was placed without it.
	regroup bool
}

func newPlacer(set PodSet, w *workload, sim *simulation) *placer {
	p := &placer{
		pod:         &podInfo{Pod: set.Pod, antiAffinityTerms: antiAffinityTerms(set.Pod)},
		count:       set.Count,
		eligibility: newEligibility(set.Pod, sim.nodes),
		resources:   newResourceFilter(set.Pod, w.devices, sim),
		kept:        &keptClaimFilter{},
		nodes:       sim.nodes,
		hasSiblings: len(w.Pods) > 1,
		regroup:     true,
	}
	p.spreads = newSpreads(set.Pod, p.eligibility, sim)
	p.filters = []filter{p.eligibility, sampleFilter(sim.usable)}
	for _, s := range p.spreads {
		p.filters = append(p.filters, topologyKeyFilter{s})
	}
	p.filters = append(p.filters, p.resources)
	if requests := w.devices.requests[set.Pod]; len(requests) > 0 {
		p.filters = append(p.filters, &deviceFilter{pod: set.Pod, requests: requests, onNode: w.devices.onNode, allocated: sim.allocated})
	}
	for _, port := range hostPorts(set.Pod) {
		p.filters = append(p.filters, newPortFilter(port, sim))
		p.takesPorts = true
	}
	p.filters = append(p.filters, p.kept)
	for _, claim := range w.volumes.claims {
		if claim.mountedBy(set.Pod) {
			p.filters = append(p.filters, newClaimFilter(claim, set.Pod.Namespace, sim))
		}
	}
	p.filters = append(p.filters, newAntiAffinity(p.pod, sim))
	if terms := affinityTerms(set.Pod); len(terms) > 0 {
		p.filters = append(p.filters, newAffinity(p.pod, terms, sim))
	}
	for _, s := range p.spreads {
		p.filters = append(p.filters, s)
	}
	return p
}

// roomiestFirst sorts the nodes by how many pods they, or their affinity domains, can take. The first pod may tie the
// rest to its node or domain, and the estimate assumes the best choice so that it raises no false alarm.
func (p *placer) roomiestFirst(nodes []*nodeInfo) []*nodeInfo {
	domainOf := func(n *nodeInfo) string { return n.Name }
	for _, f := range p.filters {
		if a, ok := f.(*affinity); ok && a.isFirstPod() {
			domainOf = func(n *nodeInfo) string { return n.Labels[a.terms[0].key] }
		}
	}
	room := map[string]int64{}
	for _, n := range nodes {
		if p.rejects(n) == nil {
			fitting, _ := p.resources.roomFor(n)
			room[domainOf(n)] += fitting
		}
	}
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b *nodeInfo) int {
		return cmp.Compare(room[domainOf(b)], room[domainOf(a)])
	})
}

func (p *placer) group(nodes []*nodeInfo) {
	slices.SortStableFunc(nodes, func(a, b *nodeInfo) int { return cmp.Compare(p.crowding(a), p.crowding(b)) })
	indexes := map[string]int{}
	for _, n := range nodes {
		var values []string
		for _, s := range p.spreads {
			if !s.perNode {
				values = append(values, n.Labels[s.constraint.TopologyKey])
			}
		}
		domains := strings.Join(values, "/")
		if _, ok := indexes[domains]; !ok {
			indexes[domains] = len(p.groups)
			p.groups = append(p.groups, nil)
		}
		p.groups[indexes[domains]] = append(p.groups[indexes[domains]], n)
	}
}

// crowding counts the matching pods in the node's spread domains.
func (p *placer) crowding(n *nodeInfo) int {
	var count int
	for _, s := range p.spreads {
		count += s.count(n)
	}
	return count
}

func (p *placer) rejects(n *nodeInfo) *Rejection {
	for _, f := range p.filters {
		if rejection := f.rejects(n); rejection != nil {
			return rejection
		}
	}
	return nil
}

// pick returns the least crowded node that takes a pod, or nil.
func (p *placer) pick() *nodeInfo {
	var best *nodeInfo
	if len(p.kept.claims) > 0 {
		// Bypass the groups: they would drop a node that this replica's volumes rule out, and the next may use it.
		for _, n := range p.nodes {
			if p.rejects(n) == nil && (best == nil || p.crowding(n) < p.crowding(best)) {
				best = n
			}
		}
		p.regroup = true
		return best
	}
	if p.regroup {
		p.groups, p.regroup = nil, false
		p.group(p.roomiestFirst(p.nodes))
	}
	for i := range p.groups {
		if n := p.candidate(i); n != nil && (best == nil || p.crowding(n) < p.crowding(best)) {
			best = n
		}
	}
	return best
}

// candidate returns the least crowded node of a group that takes a pod, or nil.
// It removes from the group the nodes that can never take one again.
func (p *placer) candidate(group int) *nodeInfo {
	for waiting := 0; waiting < len(p.groups[group]); {
		nodes := p.groups[group]
		p.sink(nodes[waiting:])
		switch rejection := p.rejects(nodes[waiting]); {
		case rejection == nil:
			return nodes[waiting]
		case p.hasSiblings && rejection.Reason >= PodAffinity:
			// A pod of another set may make this node feasible, so keep it.
			waiting++
		case rejection.Reason == Spread:
			// The rest of the group is at least as crowded.
			return nil
		default:
			copy(nodes[1:], nodes[:waiting])
			p.groups[group] = nodes[1:]
		}
	}
	return nil
}

// sink moves the first node, which may have taken a pod, behind those that are less crowded.
func (p *placer) sink(nodes []*nodeInfo) {
	first, rest := nodes[0], nodes[1:]
	crowding := p.crowding(first)
	if len(rest) > 0 && p.crowding(rest[0]) < crowding {
		ahead := sort.Search(len(rest), func(i int) bool { return p.crowding(rest[i]) >= crowding })
		copy(nodes, rest[:ahead])
		nodes[ahead] = first
	}
}

// explain says why no node takes the next pod.
func (p *placer) explain(nodes []*nodeInfo) []Rejection {
	for _, s := range p.spreads {
		s.describe()
	}
	counts := map[Rejection]int{}
	for _, n := range nodes {
		if rejection := p.rejects(n); rejection != nil {
			counts[*rejection]++
		}
	}
	return sortedRejections(counts)
}
