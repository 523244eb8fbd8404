package styrmin

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
)

func (*plugin) Word() string { return component.Word }

// Find looks in the ledger first, and asks the server only for a name that is not there.
func (p *plugin) Find(s *framework.Snapshot, namespace, name string) ([]*framework.Target, error) {
	var targets []*framework.Target
	for _, backend := range []component.Backend{p.embedded, p.server} {
		keys, err := backend.List(s, namespace, name)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if c := backend.Load(s, key); c != nil {
				targets = append(targets, c.NewTarget(s))
			}
		}
		if name != "" && (len(targets) > 0 || p.embedded.Read(s, namespace).State == framework.Pending) {
			break
		}
	}
	if read := p.embedded.Read(s, namespace); name != "" && len(targets) == 0 && read.Err != nil {
		return nil, fmt.Errorf("%s/%s: read the ledger: %w", component.Word, name, read.Err)
	}
	if name != "" && len(targets) == 0 {
		return nil, fmt.Errorf("%s/%s not found in namespace %s", component.Word, name, namespace)
	}
	return targets, nil
}

// StandIn makes a target for an unknown component, so that the request fails with the error that Styrmin would give.
func (p *plugin) StandIn(s *framework.Snapshot, components []*framework.Target, name string) *framework.Target {
	if len(components) == 0 {
		return nil
	}
	ref := components[0].Ref
	ref.Component = name
	if c := p.named(s, ref); c != nil {
		return c.NewTarget(s)
	}
	return nil
}

// subject returns the component that a target is, or is a workload of.
func (p *plugin) subject(s *framework.Snapshot, t *framework.Target) (component.Subject, bool) {
	subject := component.Subject{Target: t}
	if t.Object == nil {
		subject.Component = p.named(s, t.Ref)
	} else if component.Scales(t.Object) && t.Count != nil {
		subject.Component = p.selecting(s, t.Object)
	}
	return subject, subject.Component != nil
}

func (p *plugin) named(s *framework.Snapshot, ref api.Target) *component.Component {
	key := component.Key{Namespace: ref.Namespace, Deployment: ref.Name, Name: ref.Component}
	for _, backend := range p.backends {
		if key.Name != "" && component.Ref(backend.Kind(), key) == ref {
			return backend.Load(s, key)
		}
	}
	return nil
}

func (p *plugin) selecting(s *framework.Snapshot, workload framework.Object) *component.Component {
	for _, backend := range p.backends {
		if key, ok := backend.Locate(s, workload); ok {
			return backend.Load(s, key)
		}
	}
	return nil
}
