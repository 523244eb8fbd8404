package fit

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// domainSet holds values of node labels, by label.
type domainSet map[string]map[string]bool

func (d domainSet) add(h *host, key string) {
	if value, ok := h.Labels[key]; ok {
		if d[key] == nil {
			d[key] = map[string]bool{}
		}
		d[key][value] = true
	}
}

func (d domainSet) has(h *host, key string) bool {
	value, ok := h.Labels[key]
	return ok && d[key][value]
}

// noteCovered shows a filter the pods of every namespace that one of the terms covers.
func noteCovered(f filter, terms []term, sim *simulation) {
	for namespace, residents := range sim.residents {
		if slices.ContainsFunc(terms, func(t term) bool { return t.covers(namespace, sim.namespaces) }) {
			for _, r := range residents {
				f.note(r)
			}
		}
	}
}

// antiAffinity is the filter for the pod's own terms, and for those of other pods that match it.
type antiAffinity struct {
	pod        *resident
	namespaces *namespaces
	closed     domainSet
	// keys are those of closed, in a fixed order, each with its stop.
	keys  []string
	byKey map[string]*Stop
}

func newAntiAffinity(pod *resident, sim *simulation) *antiAffinity {
	a := &antiAffinity{pod: pod, namespaces: sim.namespaces, closed: domainSet{}, byKey: map[string]*Stop{}}
	noteCovered(a, pod.aversions, sim)
	for _, r := range sim.averse {
		a.note(r)
	}
	return a
}

func (a *antiAffinity) note(r *resident) {
	for _, t := range a.pod.aversions {
		if t.matches(r.Pod, a.namespaces) {
			a.close(r.host, t.key)
		}
	}
	for _, t := range r.aversions {
		if t.matches(a.pod.Pod, a.namespaces) {
			a.close(r.host, t.key)
		}
	}
}

func (a *antiAffinity) close(h *host, key string) {
	a.closed.add(h, key)
	if a.byKey[key] == nil {
		a.byKey[key] = &Stop{Reason: PodAntiAffinity, Detail: "a pod that it may not join is in the same " + key}
		a.keys = unique(append(a.keys, key))
	}
}

func (a *antiAffinity) stops(h *host) *Stop {
	for _, key := range a.keys {
		if a.closed.has(h, key) {
			return a.byKey[key]
		}
	}
	return nil
}

func (a *antiAffinity) needs([]*host) need {
	var all requirements
	for _, key := range a.keys {
		all = append(all, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpNotIn, Values: slices.Collect(maps.Keys(a.closed[key]))})
	}
	return need{about: "their pod anti-affinity", anyOf: []requirements{all}}
}

// affinity is the filter for required pod affinity. Only a pod that matches every term attracts.
type affinity struct {
	terms      []term
	namespaces *namespaces
	open       domainSet
	// founds says that the pod matches its own terms, so the first one may go anywhere.
	founds bool
	stop   *Stop
}

func newAffinity(pod *resident, terms []term, sim *simulation) *affinity {
	a := &affinity{terms: terms, namespaces: sim.namespaces, open: domainSet{}}
	a.founds = a.attractedBy(pod)
	keys := make([]string, len(terms))
	for i, t := range terms {
		keys[i] = t.key
	}
	a.stop = &Stop{Reason: PodAffinity, Detail: "no pod that it must join is in the same " + strings.Join(unique(keys), " and ")}
	noteCovered(a, terms, sim)
	return a
}

func (a *affinity) attractedBy(r *resident) bool {
	return !slices.ContainsFunc(a.terms, func(t term) bool { return !t.matches(r.Pod, a.namespaces) })
}

func (a *affinity) note(r *resident) {
	if a.attractedBy(r) {
		for _, t := range a.terms {
			a.open.add(r.host, t.key)
		}
	}
}

func (a *affinity) founding() bool { return a.founds && len(a.open) == 0 }

func (a *affinity) stops(h *host) *Stop {
	for _, t := range a.terms {
		if _, labelled := h.Labels[t.key]; !labelled || !a.founding() && !a.open.has(h, t.key) {
			return a.stop
		}
	}
	return nil
}

func (a *affinity) needs([]*host) need {
	var all requirements
	for _, t := range a.terms {
		if !a.founding() {
			all = append(all, corev1.NodeSelectorRequirement{Key: t.key, Operator: corev1.NodeSelectorOpIn, Values: slices.Collect(maps.Keys(a.open[t.key]))})
		}
	}
	return need{about: "their pod affinity", anyOf: []requirements{all}}
}
