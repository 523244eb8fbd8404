package apps

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

type label struct{ key, value string }

// selection is the things that share one selector.
type selection[T any] struct {
	selector labels.Selector
	required map[string]string
	holders  []T
}

// selectorIndex finds the selectors that match a set of labels without trying them all.
// Each is filed under the rarest label that it requires, or under the zero label.
type selectorIndex[T any] map[label][]*selection[T]

// indexSelectors leaves out holders whose selector is nil or invalid.
func indexSelectors[T any](holders []T, selectorOf func(T) *metav1.LabelSelector) selectorIndex[T] {
	var selections []*selection[T]
	byText, uses := map[string]*selection[T]{}, map[label]int{}
	for _, holder := range holders {
		written := selectorOf(holder)
		selector, err := metav1.LabelSelectorAsSelector(written)
		if written == nil || err != nil {
			continue
		}
		text := selector.String()
		if byText[text] == nil {
			byText[text] = &selection[T]{selector: selector, required: written.MatchLabels}
			selections = append(selections, byText[text])
			for key, value := range written.MatchLabels {
				uses[label{key, value}]++
			}
		}
		byText[text].holders = append(byText[text].holders, holder)
	}
	index := selectorIndex[T]{}
	for _, entry := range selections {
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

// matching returns the selections that match the labels, ordered by selector.
func (index selectorIndex[T]) matching(set map[string]string) []*selection[T] {
	candidates := slices.Clone(index[label{}])
	for key, value := range set {
		candidates = append(candidates, index[label{key, value}]...)
	}
	found := slices.DeleteFunc(candidates, func(entry *selection[T]) bool { return !entry.selector.Matches(labels.Set(set)) })
	slices.SortFunc(found, func(a, b *selection[T]) int { return strings.Compare(a.selector.String(), b.selector.String()) })
	return found
}
