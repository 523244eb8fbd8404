// Package embedded keeps Styrmin deployments in the ledger, for a cluster with no Styrmin server.
//
// The manifests that a command is given lie over what is stored, so `apply`,
// `check -f` and `post-render -f` all see a deployment as it would be.
package embedded

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// Backend stores deployments in the ledger, and scales their workloads itself.
type Backend struct {
	Getenv func(string) string
}

var _ component.Backend = Backend{}

// deployment is a deployment with the driver version that it is pinned to.
type deployment struct {
	entry  deploymentEntry
	driver model.Driver
	// proposal is set if the command's manifests include the deployment or its driver.
	proposal *proposal
}

// catalog is the deployments of one namespace, sorted by name.
type catalog []*deployment

func (c catalog) find(name string) *deployment {
	if i := slices.IndexFunc(c, func(d *deployment) bool { return d.entry.Name == name }); i >= 0 {
		return c[i]
	}
	return nil
}

// Kind implements [component.Backend].
func (Backend) Kind() schema.GroupVersionKind { return manifest.DeploymentKind }

// Read says whether the deployments of a namespace could be read.
func (Backend) Read(s *framework.Snapshot, namespace string) framework.Read {
	return ledgerRead(s, namespace)
}

func ledgerRead(s *framework.Snapshot, namespace string) framework.Read {
	_, read := framework.AllStored[deploymentEntry](s, namespace, deploymentFamily)
	return read
}

// hasLedger is false where there is no cluster, so that the command's manifests are all that is known.
func hasLedger(s *framework.Snapshot) bool { return s.Origin(nil) != framework.Manifest }

func storedDeployments(s *framework.Snapshot, namespace string) catalog {
	type stored string
	if all, ok := memo.Recall[catalog](s.Store, stored(namespace)); ok {
		return all
	}
	return framework.Memo(s, stored(namespace), func() catalog {
		var all catalog
		entries, _ := framework.AllStored[deploymentEntry](s, namespace, deploymentFamily)
		for _, found := range entries {
			e := found.Entry
			if found.Key != deploymentKey(e.Name) {
				continue
			}
			d := &deployment{entry: *e, driver: model.Driver{Name: e.Driver, Version: e.DriverVersion}}
			if driver, read := framework.Stored[driverEntry](s, namespace, driverKey(e.Driver, e.DriverVersion)); driver != nil {
				d.driver = driver.Driver
			} else if read.State == framework.Absent {
				s.Distrust(fmt.Errorf("%s/%s uses %s, which is no longer stored; apply that driver again", component.Word, e.Name, d.driver))
			}
			all = append(all, d)
		}
		return sorted(all)
	})
}

func sorted(all catalog) catalog {
	byName := map[string]*deployment{}
	for _, d := range all {
		byName[d.entry.Name] = d
	}
	var result catalog
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		result = append(result, byName[name])
	}
	return result
}

// deployments returns the stored deployments of a namespace, with the command's manifests laid over them.
func (b Backend) deployments(s *framework.Snapshot, namespace string) catalog {
	if len(s.Documents) == 0 || namespace != s.Namespace && hasLedger(s) {
		return storedDeployments(s, namespace)
	}
	type overlaid string
	return framework.Memo(s, overlaid(namespace), func() catalog {
		all := slices.Clone(storedDeployments(s, namespace))
		for _, p := range b.proposals(s) {
			if p.resolved {
				all = append(all, &deployment{entry: p.entry, driver: p.driver, proposal: p})
			}
		}
		return sorted(all)
	})
}

// List implements [component.Backend].
func (b Backend) List(s *framework.Snapshot, namespace, name string) ([]component.Key, error) {
	namespaces := []string{namespace}
	if namespace == "" && !hasLedger(s) {
		namespaces = []string{s.Namespace}
	} else if namespace == "" {
		entries, _ := framework.AllStored[deploymentEntry](s, "", deploymentFamily)
		namespaces = nil
		for _, stored := range entries {
			namespaces = append(namespaces, stored.Namespace)
		}
	}
	var keys []component.Key
	for _, namespace := range slices.Compact(namespaces) {
		for _, d := range b.deployments(s, namespace) {
			if name != "" && d.entry.Name != name {
				continue
			}
			names := d.names(s, namespace)
			if name != "" && len(names) == 0 {
				return nil, fmt.Errorf("%s/%s has no components: %s declares none", component.Word, name, d.driver)
			}
			for _, name := range names {
				keys = append(keys, component.Key{Namespace: namespace, Deployment: d.entry.Name, Name: name})
			}
		}
	}
	return keys, nil
}

// names returns the declared components and the orphans, sorted.
func (d *deployment) names(s *framework.Snapshot, namespace string) []string {
	names := d.driver.Names()
	if d.proposal != nil {
		names = slices.AppendSeq(names, maps.Keys(d.proposal.overrides))
	} else {
		names = slices.AppendSeq(names, maps.Keys(storedOverrides(s, namespace, d.entry.Name)))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func storedOverrides(s *framework.Snapshot, namespace, deployment string) map[string]*int32 {
	overrides := map[string]*int32{}
	for name, entry := range storedComponents(s, namespace)[deployment] {
		if entry.Override != nil {
			overrides[name] = entry.Override
		}
	}
	return overrides
}

// Locate implements [component.Backend].
func (b Backend) Locate(s *framework.Snapshot, workload framework.Object) (component.Key, bool) {
	for _, d := range slices.Backward(b.deployments(s, workload.GetNamespace())) {
		if name := d.driver.Select(workload.GetLabels()); name != "" {
			return component.Key{Namespace: workload.GetNamespace(), Deployment: d.entry.Name, Name: name}, true
		}
	}
	return component.Key{}, false
}

// Load implements [component.Backend].
func (b Backend) Load(s *framework.Snapshot, key component.Key) *component.Component {
	d := b.deployments(s, key.Namespace).find(key.Deployment)
	if d == nil {
		return nil
	}
	entry, _ := b.loadEntry(s, key)
	c := &component.Component{Component: state(d.driver, entry), Key: key, Driver: d.driver, Backend: b, Stamp: entry.Stamp}
	if wanted := c.Wanted(); wanted != nil && entry.To == *wanted && entry.From != entry.To {
		c.From = &entry.From
	}
	if d.proposal != nil {
		c.Override = d.proposal.overrides[key.Name]
		c.Settling = d.proposal.changes
	}
	return c
}

func state(driver model.Driver, entry componentEntry) model.Component {
	c := driver.Component(entry.Component)
	c.Override, c.Stopped = entry.Override, entry.Stop != nil
	return c
}

// maximum is --limit, else Styrmin's own setting, else its default.
func (b Backend) maximum(limit *int32) (*model.Maximum, error) {
	const variable, byDefault = "STYRMIN_MAX_REPLICA_COUNT", 20
	if limit != nil {
		return &model.Maximum{Count: *limit, Setting: "--limit"}, nil
	}
	text := b.Getenv(variable)
	if text == "" {
		return &model.Maximum{Count: byDefault, Setting: variable}, nil
	}
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 1 {
		return nil, fmt.Errorf("%s is %.40q, which is not a whole number from 1", variable, text)
	}
	return &model.Maximum{Count: int32(count), Setting: variable}, nil
}
