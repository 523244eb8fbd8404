package scheduling

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Domain is the nodes that share one value of a topology label, such as a zone.
type Domain struct {
	Name string
	// Nodes counts those that node affinity, cordons and taints allow.
	Nodes int
	// Placed counts the target's pods there today, and More those that the estimate added.
	Placed, More int
}

// Domains breaks the estimate down by a node label, sorted by name. A value
// that the pods' node affinity lists is present even when no node has it.
func (r *Room) Domains(key string) []Domain {
	placed := map[string]int{}
	for _, pod := range r.attempt.Own {
		if pod.DeletionTimestamp == nil {
			placed[pod.Spec.NodeName]++
		}
	}
	domains := map[string]Domain{}
	for _, name := range listedValues(r.attempt.placers[0].pod.Pod, key) {
		domains[name] = Domain{Name: name}
	}
	for _, n := range r.attempt.sim.nodes {
		name, labelled := n.Labels[key]
		eligible := r.attempt.eligible(n)
		relevant := eligible || placed[n.Name] > 0
		if !labelled || !relevant {
			continue
		}
		domain := domains[name]
		domain.Name = name
		if eligible {
			domain.Nodes++
		}
		domain.Placed += placed[n.Name]
		domain.More += r.attempt.addedOn[n.index]
		domains[name] = domain
	}
	sorted := make([]Domain, 0, len(domains))
	for _, name := range slices.Sorted(maps.Keys(domains)) {
		sorted = append(sorted, domains[name])
	}
	return sorted
}

// listedValues returns the values of a node label that a pod's required node affinity asks for by name.
func listedValues(pod *corev1.Pod, key string) []string {
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	var values []string
	for _, term := range affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, expression := range term.MatchExpressions {
			if expression.Key == key && expression.Operator == corev1.NodeSelectorOpIn {
				values = append(values, expression.Values...)
			}
		}
	}
	return unique(values)
}
