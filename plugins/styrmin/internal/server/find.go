package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
)

// The lengths of a deployment's UUID, and of its first group. A prefix that long is unlikely to be a name.
const (
	idLength      = 36
	shortIDLength = 8
)

// List implements [component.Backend]. A deployment has a namespace of its own, so a name is looked for in all.
func (b Backend) List(s *framework.Snapshot, namespace, name string) ([]component.Key, error) {
	found, _ := deployments(s, namespace)
	if name != "" {
		var err error
		if found, err = b.find(s, namespace, name); err != nil {
			return nil, err
		}
	}
	if len(found) > 1 && name != "" {
		var ids []string
		listed, _ := b.named(s, name)
		for _, d := range found {
			id := d.id
			if i := slices.IndexFunc(listed, func(one client.Listed) bool { return one.ID == d.id }); i >= 0 {
				id += " (environment " + listed[i].Environment + ")"
			}
			ids = append(ids, id)
		}
		return nil, fmt.Errorf("%s/%s matches several deployments; name one by its id: %s", component.Word, name, strings.Join(ids, ", "))
	}
	var keys []component.Key
	for _, d := range found {
		keys = append(keys, d.keys()...)
	}
	return keys, nil
}

// find tries a whole id, then a name, and only then the start of an id, which a short name such as "db" can also be.
func (b Backend) find(s *framework.Snapshot, namespace, name string) ([]*deployment, error) {
	local, _ := deployments(s, namespace)
	if exact := keep(local, func(d *deployment) bool { return d.id == name }); len(exact) > 0 {
		return exact, nil
	}
	everywhere, _ := deployments(s, "")
	visible := slices.Concat(local, keep(everywhere, func(d *deployment) bool { return d.namespace != namespace }))
	if exact := keep(visible, func(d *deployment) bool { return d.id == name }); len(exact) > 0 {
		return exact, nil
	}
	listed, read := b.named(s, name)
	if read.State == framework.Pending {
		return nil, nil
	}
	if len(listed) > 0 {
		return b.locateListed(s, namespace, visible, listed)
	}
	if len(name) == idLength {
		if d := b.deployment(s, namespacePrefix+name, name); d != nil {
			return []*deployment{d}, nil
		}
	}
	started := keep(visible, func(d *deployment) bool { return strings.HasPrefix(d.id, name) })
	switch _, unconnected := b.connect(); {
	case read.Err != nil && (len(started) == 0 || len(name) < shortIDLength):
		return nil, fmt.Errorf("%s/%s is not in the ledger of namespace %s, and the Styrmin server could not be asked for it: %w",
			component.Word, name, namespace, read.Err)
	case len(started) == 0 && len(visible) > 0 && unconnected != nil:
		return nil, fmt.Errorf("%s/%s not found: only the server knows the names of its deployments, and %w; give an id instead, such as %s",
			component.Word, name, unconnected, visible[0].id)
	}
	return started, nil
}

// locateListed finds the listed deployments in the cluster. It returns those in the namespace if there are any, else
// those in this cluster, else all.
func (b Backend) locateListed(s *framework.Snapshot, namespace string, visible []*deployment, listed []client.Listed) ([]*deployment, error) {
	var all []*deployment
	var failure error
	for _, one := range listed {
		if seen := keep(visible, func(d *deployment) bool { return d.id == one.ID }); len(seen) > 0 {
			all = append(all, seen...)
		} else if d := b.deployment(s, namespacePrefix+one.ID, one.ID); d != nil {
			all = append(all, d)
		} else if _, read := b.stored(s, one.ID); read.Err != nil {
			failure = fmt.Errorf("read deployment %s from the Styrmin server: %w", one.Name, read.Err)
		}
	}
	for _, nearest := range []func(*deployment) bool{
		func(d *deployment) bool { return d.namespace == namespace && !d.elsewhere },
		func(d *deployment) bool { return !d.elsewhere },
	} {
		if found := keep(all, nearest); len(found) > 0 {
			return found, nil
		}
	}
	return all, failure
}

func keep(all []*deployment, wanted func(*deployment) bool) []*deployment {
	return slices.DeleteFunc(slices.Clone(all), func(d *deployment) bool { return !wanted(d) })
}
