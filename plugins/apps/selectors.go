package apps

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

type label struct{ key, value string }

// selectorGroup is the objects that have the same label selector.
type selectorGroup[T any] struct {
	selector labels.Selector
	required map[string]string
	objects  []T
}

// selectorIndex finds the selectors that match a set of labels without trying them all.
// Each selector is indexed by the rarest label in its matchLabels, or by the zero label if it has none.
type selectorIndex[T any] map[label][]*selectorGroup[T]

// indexSelectors leaves out objects whose selector is nil or has an invalid expression.
func indexSelectors[T any](objects []T, selectorOf func(T) *metav1.LabelSelector) selectorIndex[T] {
	var groups []*selectorGroup[T]
	byText, uses := make(map[string]*selectorGroup[T], len(objects)), make(map[label]int, len(objects))
	for _, object := range objects {
		written := selectorOf(object)
		selector := asSelector(written)
		if selector == nil {
			continue
		}
		text := selector.String()
		if byText[text] == nil {
			byText[text] = &selectorGroup[T]{selector: selector, required: written.MatchLabels}
			groups = append(groups, byText[text])
			for key, value := range written.MatchLabels {
				uses[label{key, value}]++
			}
		}
		byText[text].objects = append(byText[text].objects, object)
	}
	index := make(selectorIndex[T], len(groups))
	for _, entry := range groups {
		var rarest label
		for key, value := range entry.required {
			if rarest == (label{}) || uses[label{key, value}] < uses[rarest] {
				rarest = label{key, value}
			}
		}
		index[rarest] = append(index[rarest], entry)
	}
	return index
}

// asSelector does not validate plain labels, which is slow.
func asSelector(written *metav1.LabelSelector) labels.Selector {
	if written == nil {
		return nil
	}
	if len(written.MatchExpressions) == 0 {
		return labels.ValidatedSetSelector(written.MatchLabels)
	}
	selector, _ := metav1.LabelSelectorAsSelector(written) // It is nil on an error.
	return selector
}

// matching returns the groups whose selector matches the labels, ordered by selector.
func (index selectorIndex[T]) matching(set map[string]string) []*selectorGroup[T] {
	candidates := slices.Clone(index[label{}])
	for key, value := range set {
		candidates = append(candidates, index[label{key, value}]...)
	}
	found := slices.DeleteFunc(candidates, func(entry *selectorGroup[T]) bool { return !entry.selector.Matches(labels.Set(set)) })
	slices.SortFunc(found, func(a, b *selectorGroup[T]) int { return strings.Compare(a.selector.String(), b.selector.String()) })
	return found
}
