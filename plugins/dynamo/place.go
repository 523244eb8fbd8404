package dynamo

import (
	"cmp"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// location is a component with the objects that hold its count: its graph and its adapter. A user may name either.
type location struct {
	// component is nil for an adapter whose component is missing or could not be read.
	*component
	// owner is the graph, or the standalone component. It is nil where an adapter's graph was not found.
	owner framework.Object
	// adapter is nil for a component that has none.
	adapter framework.Object
	// graphRead is how the read of an adapter's graph ended.
	graphRead framework.Read
}

// locate finds the location of an object of one of our kinds. The component's name is needed only for a graph.
func locate(s *framework.Snapshot, object framework.Object, component string) location {
	switch framework.KindOf(object) {
	case graphKind:
		return inGraph(s, object, framework.As[graph](s, object).component(component))
	case adapterKind:
		return behindAdapter(s, object)
	default:
		if d := framework.As[standalone](s, object); d != nil {
			return location{component: d.component(), owner: object}
		}
		return location{}
	}
}

func inGraph(s *framework.Snapshot, owner framework.Object, m *component) location {
	found := location{component: m, owner: owner}
	// A graph's manifest is judged by its own count, which a new adapter starts from.
	if m.optsIn && s.Origin(owner) != framework.Manifest {
		found.adapter = adapterOf(s, owner, m)
	}
	return found
}

func behindAdapter(s *framework.Snapshot, object framework.Object) location {
	a := framework.As[adapter](s, object)
	if a == nil {
		return location{}
	}
	found := location{adapter: object}
	found.owner, found.graphRead = graphNamed(s, a.Namespace, a.ref().graph)
	if found.owner != nil {
		found.component = framework.As[graph](s, found.owner).component(a.ref().component)
	}
	return found
}

func graphNamed(s *framework.Snapshot, namespace, name string) (framework.Object, framework.Read) {
	if name == "" {
		return nil, framework.Read{State: framework.Absent}
	}
	graphs, read := s.Objects(framework.Query{Kind: graphKind, Namespace: namespace, Name: name})
	if len(graphs) == 0 {
		return nil, read
	}
	if framework.As[graph](s, graphs[0]) == nil {
		return nil, framework.Read{State: framework.Failed}
	}
	return graphs[0], read
}

type componentRef struct{ graph, component string }

func (a *adapter) ref() componentRef {
	return componentRef{a.Spec.Ref.Name, cmp.Or(a.Spec.Ref.ComponentName, a.Spec.Ref.ServiceName)}
}

// adapterOf finds a component's adapter by spec.dgdRef. If adapters cannot be listed, it gets the one with the
// operator's default name.
func adapterOf(s *framework.Snapshot, owner framework.Object, m *component) framework.Object {
	q := framework.Query{Kind: adapterKind, Namespace: owner.GetNamespace(), Optional: true}
	if !m.isListEntry {
		q.Version = "v1alpha1"
	}
	if _, read := s.Objects(q); read.Err != nil {
		q.Name, q.Optional = owner.GetName()+"-"+strings.ToLower(m.Name), false
	}
	return framework.Memo(s, q, func() map[componentRef]framework.Object {
		objects, _ := s.Objects(q)
		index := make(map[componentRef]framework.Object, len(objects))
		for _, object := range objects {
			if a := framework.As[adapter](s, object); a != nil {
				index[a.ref()] = object
			}
		}
		return index
	})[componentRef{owner.GetName(), m.Name}]
}
