package snapshot

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Manifests is the source of a snapshot that has no cluster. What it lacks may
// well exist elsewhere, so a miss is Skipped and never Absent.
type Manifests struct {
	byKind map[schema.GroupKind][]framework.Object
}

var _ Source = (*Manifests)(nil)

// NewManifests returns a source of the objects.
func NewManifests(objects []framework.Object) *Manifests {
	m := &Manifests{byKind: map[schema.GroupKind][]framework.Object{}}
	for _, object := range objects {
		kind := framework.KindOf(object)
		m.byKind[kind] = append(m.byKind[kind], object)
	}
	return m
}

// APIKind implements [Source]. Of a custom kind it cannot know the scale subresource.
func (m *Manifests) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	objects := m.byKind[kind]
	if len(objects) == 0 {
		return framework.APIKind{}, false
	}
	return framework.APIKind{
		GroupVersionKind: objects[0].GetObjectKind().GroupVersionKind(),
		Resource:         strings.ToLower(kind.Kind) + "s",
		Namespaced:       objects[0].GetNamespace() != "",
		Scalable:         builtInScalable[kind.String()],
	}, true
}

var builtInScalable = map[string]bool{
	"Deployment.apps": true, "StatefulSet.apps": true, "ReplicaSet.apps": true, "ReplicationController": true,
}

// Unserved implements [Source].
func (*Manifests) Unserved(schema.GroupKind) framework.Read {
	return framework.Read{State: framework.Skipped}
}

// Fetch implements [Source].
func (m *Manifests) Fetch(_ context.Context, q framework.Query) Result {
	// The manifest of a pod says nothing about which pods run.
	if q.Scale || q.DryRun() || q.Fields != "" || q.MetadataOnly || isCore(q, "Pod") {
		return Result{Read: framework.Read{State: framework.Skipped}}
	}
	return Select(m.byKind[q.Kind], q)
}

// Select answers a query from all the objects of its kind.
func Select(objects []framework.Object, q framework.Query) Result {
	all := newCollection(framework.Query{}, Result{Objects: objects, Read: framework.Read{State: framework.Loaded}})
	selected, read := all.answer(q)
	return Result{Objects: selected, Read: read}
}
