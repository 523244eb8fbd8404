package scheduling

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// requirements must all match the labels of one node.
type requirements []corev1.NodeSelectorRequirement

// need is what one scheduling rule requires of the labels of a new node: any one of the alternatives.
// The zero value requires nothing.
type need struct {
	// about names the rule in a message about the pods, such as "their node selector".
	about string
	anyOf []requirements
}

func needOf(about, key string, operator corev1.NodeSelectorOperator, values ...string) need {
	return need{about: about, anyOf: []requirements{{{Key: key, Operator: operator, Values: values}}}}
}

// needer is a filter that restricts which new nodes could take the pod.
type needer interface{ needs(nodes []*nodeInfo) need }

func alternativesOf(selector *corev1.NodeSelector) (anyOf []requirements) {
	if selector == nil {
		return nil
	}
	for _, t := range selector.NodeSelectorTerms {
		all := requirements(slices.Clone(t.MatchExpressions))
		for _, byName := range t.MatchFields {
			byName.Key = corev1.LabelHostname
			all = append(all, byName)
		}
		anyOf = append(anyOf, all)
	}
	return anyOf
}

// needs returns all that a new node must offer the placer's next pod.
func (p *placer) needs() []need {
	spec := &p.pod.Spec
	selector := need{about: "their node selector", anyOf: []requirements{nil}}
	for key, value := range spec.NodeSelector {
		label := corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}
		selector.anyOf[0] = append(selector.anyOf[0], label)
	}
	all := []need{selector}
	if spec.NodeName != "" {
		all = append(all, needOf("their nodeName", corev1.LabelHostname, corev1.NodeSelectorOpIn, spec.NodeName))
	}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		required := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		all = append(all, need{about: "their node affinity", anyOf: alternativesOf(required)})
	}
	for _, kept := range p.kept.claims {
		all = append(all, kept.need())
	}
	for _, f := range p.filters {
		if rule, ok := f.(needer); ok {
			all = append(all, rule.needs(p.nodes))
		}
	}
	return all
}

// maxAlternatives bounds the search. A need that would take more combinations is assumed to be met.
const maxAlternatives = 1000

// unmet returns the first need that no node of the pool meets together with those before it, or nil.
func (pool *Pool) unmet(needs []need) *need {
	// A new node's hostname is one that no requirement can list.
	own := append(requirements{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{unlistedValue}}},
		pool.Requirements...)
	mayHave := func(key string) bool { return own.mention(key) || pool.MayLabel == nil || pool.MayLabel(key) }
	possible := []requirements{own}
	for i, n := range needs {
		if len(n.anyOf) == 0 || len(possible)*len(n.anyOf) > maxAlternatives {
			continue
		}
		var next []requirements
		for _, before := range possible {
			for _, alternative := range n.anyOf {
				all := slices.Concat(before, alternative)
				conflicts := func(r corev1.NodeSelectorRequirement) bool { return !all.satisfiable(r.Key, mayHave(r.Key)) }
				if !slices.ContainsFunc(alternative, conflicts) {
					next = append(next, all)
				}
			}
		}
		if len(next) == 0 {
			return &needs[i]
		}
		possible = next
	}
	return nil
}

// unlistedValue is a label value that no requirement lists.
const unlistedValue = "(another)"

func (all requirements) mention(key string) bool {
	return slices.ContainsFunc(all, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key })
}

// satisfiable says whether some value of one label, or its absence, meets all the requirements on it.
func (all requirements) satisfiable(key string, mayBePresent bool) bool {
	own := slices.DeleteFunc(slices.Clone(all), func(r corev1.NodeSelectorRequirement) bool { return r.Key != key })
	// It is enough to try no label, each listed value, an unlisted one, and the numbers next to a Gt or Lt bound.
	values := []*string{nil}
	for _, r := range own {
		for _, value := range append(slices.Clip(r.Values), unlistedValue) {
			if !mayBePresent {
				break
			}
			values = append(values, &value)
			if r.Operator != corev1.NodeSelectorOpIn {
				number, _ := strconv.Atoi(value)
				values = append(values, new(strconv.Itoa(number-1)), new(strconv.Itoa(number+1)))
			}
		}
	}
	return slices.ContainsFunc(values, func(value *string) bool {
		return !slices.ContainsFunc(own, func(r corev1.NodeSelectorRequirement) bool { return !meets(r, value) })
	})
}

// meets tests the value of a label, which is nil where a node lacks it.
func meets(r corev1.NodeSelectorRequirement, value *string) bool {
	listed := value != nil && slices.Contains(r.Values, *value)
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return listed
	case corev1.NodeSelectorOpNotIn:
		return !listed
	case corev1.NodeSelectorOpExists:
		return value != nil
	case corev1.NodeSelectorOpDoesNotExist:
		return value == nil
	}
	if value == nil || len(r.Values) != 1 {
		return false
	}
	number, err := strconv.Atoi(*value)
	bound, _ := strconv.Atoi(r.Values[0])
	above := r.Operator == corev1.NodeSelectorOpGt && number > bound
	below := r.Operator == corev1.NodeSelectorOpLt && number < bound
	return err == nil && (above || below)
}
