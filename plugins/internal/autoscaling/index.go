// Package autoscaling finds the autoscalers of a target, and holds the findings and forecasts
// that the hpa, keda and vpa plugins share.
package autoscaling

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/afterdeploy"
)

// Ref is an autoscaler's target. The controllers ignore its version.
type Ref = override.Ref

// NewRef reads a target reference. An apiVersion with no slash is a version of the core group.
func NewRef(apiVersion, kind, name string) Ref {
	group, _, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group = ""
	}
	return Ref{Kind: schema.GroupKind{Group: group, Kind: kind}, Name: name}
}

// RefTo returns the reference that selects an object.
func RefTo(object framework.Object) Ref {
	return Ref{Kind: framework.KindOf(object), Name: object.GetName()}
}

// Autoscaler is an object that acts on a target in its own namespace.
type Autoscaler interface {
	Target() Ref
}

// Lister reads the autoscalers of one kind.
type Lister[T Autoscaler] struct {
	Kind schema.GroupKind
	// Speculative is set for a kind that the built-in roles cannot read. See [framework.Query.Speculative].
	Speculative bool
	// Decode reports false for an object that is to be left out.
	Decode func(s *framework.Snapshot, object framework.Object) (T, bool)
}

type index[T Autoscaler] struct {
	all      []T
	byTarget map[Ref][]T
	read     framework.Read
}

// Query returns the query for a namespace's autoscalers. The namespace "" means all.
func (l Lister[T]) Query(namespace string) framework.Query {
	return framework.Query{Kind: l.Kind, Namespace: namespace, Speculative: l.Speculative}
}

// All returns the autoscalers of a namespace, sorted by name. The namespace "" means all.
func (l Lister[T]) All(s *framework.Snapshot, namespace string) ([]T, framework.Read) {
	found := l.index(s, namespace)
	return found.all, found.read
}

// Of returns the autoscalers that act on a target, sorted by name. The slice is shared: never change it.
func (l Lister[T]) Of(s *framework.Snapshot, t *framework.Target) ([]T, framework.Read) {
	refs := refsOf(t)
	if len(refs) == 0 {
		return nil, framework.Read{State: framework.Absent}
	}
	found := l.index(s, t.Ref.Namespace)
	matches := found.byTarget[refs[0]]
	for _, ref := range refs[1:] {
		matches = append(matches[:len(matches):len(matches)], found.byTarget[ref]...)
	}
	return matches, found.read
}

// For returns the autoscalers that refer to one object, sorted by name. The slice is shared: never change it.
func (l Lister[T]) For(s *framework.Snapshot, namespace string, ref Ref) ([]T, framework.Read) {
	found := l.index(s, namespace)
	return found.byTarget[ref], found.read
}

// Target returns the workload that an object of the kind names. It is blank for one that cannot be read.
func (l Lister[T]) Target(s *framework.Snapshot, object framework.Object) Ref {
	if autoscaler, ok := l.Decode(s, object); ok {
		return autoscaler.Target()
	}
	return Ref{}
}

func (l Lister[T]) index(s *framework.Snapshot, namespace string) index[T] {
	if found, ok := memo.Recall[index[T]](s.Store, namespace); ok {
		return found
	}
	return framework.Memo(s, namespace, func() index[T] {
		objects, read := s.Objects(l.Query(namespace))
		found := index[T]{byTarget: make(map[Ref][]T, len(objects)), read: read}
		for _, object := range objects {
			if autoscaler, ok := l.Decode(s, afterdeploy.Object(s, object)); ok {
				target := autoscaler.Target()
				found.all = append(found.all, autoscaler)
				found.byTarget[target] = append(found.byTarget[target], autoscaler)
			}
		}
		return found
	})
}

// refsOf lists what an autoscaler of the target may name: its object, and an adapter that holds its count.
func refsOf(t *framework.Target) []Ref {
	var refs []Ref
	if t.Object != nil {
		refs = append(refs, RefTo(t.Object))
	}
	if t.Count != nil && t.Count.Object != nil {
		if holder := RefTo(t.Count.Object); len(refs) == 0 || holder != refs[0] {
			refs = append(refs, holder)
		}
	}
	return refs
}
