package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
)

// The lengths of a deployment's id, and of its first group, which is too long to be taken for a name.
const (
	idLength      = 36
	shortIDLength = 8
)

// List implements [component.Backend]. A deployment has a namespace of its own, so a name is looked for in all.
func (b Backend) List(s *framework.Snapshot, namespace, name string) ([]component.Key, error) {
	found, _ := sites(s, namespace)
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
func (b Backend) find(s *framework.Snapshot, namespace, name string) ([]*site, error) {
	local, _ := sites(s, namespace)
	if exact := keep(local, func(d *site) bool { return d.id == name }); len(exact) > 0 {
		return exact, nil
	}
	everywhere, _ := sites(s, "")
	visible := slices.Concat(local, keep(everywhere, func(d *site) bool { return d.namespace != namespace }))
	if exact := keep(visible, func(d *site) bool { return d.id == name }); len(exact) > 0 {
		return exact, nil
	}
	listed, read := b.named(s, name)
	if read.State == framework.Pending {
		return nil, nil
	}
	if len(listed) > 0 {
		return b.place(s, namespace, visible, listed)
	}
	if len(name) == idLength {
		if d := b.site(s, namespacePrefix+name, name); d != nil {
			return []*site{d}, nil
		}
	}
	started := keep(visible, func(d *site) bool { return strings.HasPrefix(d.id, name) })
	switch _, unconnected := b.connect(); {
	case read.Err != nil && (len(started) == 0 || len(name) < shortIDLength):
		return nil, fmt.Errorf("%s/%s is not in the ledger of namespace %s, and the Styrmin server could not be asked for it: %w", component.Word, name, namespace, read.Err)
	case len(started) == 0 && len(visible) > 0 && unconnected != nil:
		return nil, fmt.Errorf("%s/%s not found: only the server knows the names of its deployments, and %w; give an id instead, such as %s",
			component.Word, name, unconnected, visible[0].id)
	}
	return started, nil
}

// place finds the server's deployments of one name. Those in the namespace, and then those in the cluster, come first.
func (b Backend) place(s *framework.Snapshot, namespace string, visible []*site, listed []client.Listed) ([]*site, error) {
	var all []*site
	var failure error
	for _, one := range listed {
		if seen := keep(visible, func(d *site) bool { return d.id == one.ID }); len(seen) > 0 {
			all = append(all, seen...)
		} else if d := b.site(s, namespacePrefix+one.ID, one.ID); d != nil {
			all = append(all, d)
		} else if _, read := b.stored(s, one.ID); read.Err != nil {
			failure = fmt.Errorf("read deployment %s from the Styrmin server: %w", one.Name, read.Err)
		}
	}
	for _, nearest := range []func(*site) bool{
		func(d *site) bool { return d.namespace == namespace && !d.elsewhere },
		func(d *site) bool { return !d.elsewhere },
	} {
		if found := keep(all, nearest); len(found) > 0 {
			return found, nil
		}
	}
	return all, failure
}

func keep(all []*site, wanted func(*site) bool) []*site {
	return slices.DeleteFunc(slices.Clone(all), func(d *site) bool { return !wanted(d) })
}
