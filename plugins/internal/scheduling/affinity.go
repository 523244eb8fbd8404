package scheduling

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// domainSet holds topology domains: for each topology key, a set of its values.
type domainSet map[string]map[string]bool

func (d domainSet) add(n *nodeInfo, key string) {
	if value, ok := n.Labels[key]; ok {
		if d[key] == nil {
			d[key] = map[string]bool{}
		}
		d[key][value] = true
	}
}

func (d domainSet) has(n *nodeInfo, key string) bool {
	value, ok := n.Labels[key]
	return ok && d[key][value]
}

// addCoveredPods passes to a filter the pods of every namespace that one of the terms applies to.
func addCoveredPods(f filter, terms []term, sim *simulation) {
	for namespace, existing := range sim.podsIn {
		if slices.ContainsFunc(terms, func(t term) bool { return t.covers(namespace, sim.namespaces) }) {
			for _, placed := range existing {
				f.addPod(placed)
			}
		}
	}
}

// antiAffinity is the filter for required pod anti-affinity: the pod's own terms, and other pods' terms that match it.
type antiAffinity struct {
	pod        *podInfo
	namespaces *namespaces
	// closed holds the domains that the pod may not enter.
	closed domainSet
	// keys are the topology keys of closed, sorted. byKey has the rejection for each.
	keys  []string
	byKey map[string]*Rejection
}

func newAntiAffinity(pod *podInfo, sim *simulation) *antiAffinity {
	a := &antiAffinity{pod: pod, namespaces: sim.namespaces, closed: domainSet{}, byKey: map[string]*Rejection{}}
	addCoveredPods(a, pod.antiAffinityTerms, sim)
	for _, placed := range sim.withAntiAffinity {
		a.addPod(placed)
	}
	return a
}

func (a *antiAffinity) addPod(placed *podInfo) {
	for _, t := range a.pod.antiAffinityTerms {
		if t.matches(placed.Pod, a.namespaces) {
			a.close(placed.node, t.key)
		}
	}
	for _, t := range placed.antiAffinityTerms {
		if t.matches(a.pod.Pod, a.namespaces) {
			a.close(placed.node, t.key)
		}
	}
}

func (a *antiAffinity) close(n *nodeInfo, key string) {
	a.closed.add(n, key)
	if a.byKey[key] == nil {
		a.byKey[key] = &Rejection{Reason: PodAntiAffinity, Detail: "a pod that it may not join is in the same " + key}
		a.keys = unique(append(a.keys, key))
	}
}

func (a *antiAffinity) rejects(n *nodeInfo) *Rejection {
	for _, key := range a.keys {
		if a.closed.has(n, key) {
			return a.byKey[key]
		}
	}
	return nil
}

func (a *antiAffinity) needs([]*nodeInfo) need {
	var all requirements
	for _, key := range a.keys {
		closed := slices.Collect(maps.Keys(a.closed[key]))
		all = append(all, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpNotIn, Values: closed})
	}
	return need{about: "their pod anti-affinity", anyOf: []requirements{all}}
}

// affinity is the filter for required pod affinity. An existing pod counts only if it matches every term.
type affinity struct {
	terms      []term
	namespaces *namespaces
	// open holds the domains that run a matching pod.
	open domainSet
	// matchesItself says that the pod matches its own terms.
	matchesItself bool
	rejection     *Rejection
}

func newAffinity(pod *podInfo, terms []term, sim *simulation) *affinity {
	a := &affinity{terms: terms, namespaces: sim.namespaces, open: domainSet{}}
	a.matchesItself = a.matchesAllTerms(pod)
	keys := make([]string, len(terms))
	for i, t := range terms {
		keys[i] = t.key
	}
	a.rejection = &Rejection{Reason: PodAffinity, Detail: "no pod that it must join is in the same " + strings.Join(unique(keys), " and ")}
	addCoveredPods(a, terms, sim)
	return a
}

func (a *affinity) matchesAllTerms(placed *podInfo) bool {
	return !slices.ContainsFunc(a.terms, func(t term) bool { return !t.matches(placed.Pod, a.namespaces) })
}

func (a *affinity) addPod(placed *podInfo) {
	if a.matchesAllTerms(placed) {
		for _, t := range a.terms {
			a.open.add(placed.node, t.key)
		}
	}
}

// isFirstPod says whether the pod would be the first to match its own terms.
// The scheduler lets that pod go to any domain.
func (a *affinity) isFirstPod() bool { return a.matchesItself && len(a.open) == 0 }

func (a *affinity) rejects(n *nodeInfo) *Rejection {
	for _, t := range a.terms {
		if _, labelled := n.Labels[t.key]; !labelled {
			return a.rejection
		}
		if !a.isFirstPod() && !a.open.has(n, t.key) {
			return a.rejection
		}
	}
	return nil
}

func (a *affinity) needs([]*nodeInfo) need {
	var all requirements
	for _, t := range a.terms {
		if !a.isFirstPod() {
			open := slices.Collect(maps.Keys(a.open[t.key]))
			all = append(all, corev1.NodeSelectorRequirement{Key: t.key, Operator: corev1.NodeSelectorOpIn, Values: open})
		}
	}
	return need{about: "their pod affinity", anyOf: []requirements{all}}
}
