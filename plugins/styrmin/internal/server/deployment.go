package server

import (
	"maps"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// deployment is one deployment of a Styrmin server, read from its StyrminDeployment, its workloads' labels or the API.
type deployment struct {
	id, namespace string
	driver        model.Driver
	overrides     map[string]*int32
	stopped       map[string]bool
	ignored       map[string][]api.Finding
	// settled says that the operator has finished with the StyrminDeployment. If it gave up, failure has the finding.
	settled bool
	failure []api.Finding
	// unreadable says that the resource could not be read, so only the names of components are known.
	unreadable bool
	// elsewhere says that the server has the deployment, and this cluster does not.
	elsewhere bool
}

func newDeployment(id, namespace string, driver model.Driver) *deployment {
	return &deployment{
		id: id, namespace: namespace, driver: driver,
		overrides: map[string]*int32{}, stopped: map[string]bool{}, ignored: map[string][]api.Finding{},
	}
}

func (d *deployment) override(name string, count *int32) {
	if count != nil {
		d.overrides[name] = count
	}
}

func (d *deployment) component(name string) model.Component {
	c := d.driver.Component(name)
	c.Override, c.Stopped = d.overrides[name], d.stopped[name]
	return c
}

// keys names the declared components and the orphans, sorted.
func (d *deployment) keys() []component.Key {
	names := slices.AppendSeq(d.driver.Names(), maps.Keys(d.overrides))
	slices.Sort(names)
	var keys []component.Key
	for _, name := range slices.Compact(names) {
		keys = append(keys, component.Key{Namespace: d.namespace, Deployment: d.id, Name: name})
	}
	return keys
}

// selects prefers the operator's own label, since the resource does not keep the order of a driver's labels.
func (d *deployment) selects(labels map[string]string) string {
	if id, marked := labels[deploymentLabel]; marked && id != d.id {
		return ""
	}
	if name := labels[componentLabel]; d.driver.Component(name).Declared {
		return name
	}
	return d.driver.Select(labels)
}

// deploymentFromLabels is for a user who may not read StyrminDeployments. It is nil when no workload has the id.
func deploymentFromLabels(s *framework.Snapshot, namespace, id string) *deployment {
	names := map[string]bool{}
	workloads, _ := component.Workloads(s, namespace)
	for _, workload := range workloads {
		if labels := workload.GetLabels(); labels[deploymentLabel] == id && labels[componentLabel] != "" {
			names[labels[componentLabel]] = true
		}
	}
	if len(names) == 0 {
		return nil
	}
	return unreadableDeployment(namespace, id, slices.Sorted(maps.Keys(names))...)
}

func unreadableDeployment(namespace, id string, components ...string) *deployment {
	found := newDeployment(id, namespace, model.Driver{Name: "of " + component.Word + "/" + id})
	found.unreadable = true
	for _, name := range components {
		found.driver.Components = append(found.driver.Components, model.Declaration{Name: name, Label: model.Label{Key: componentLabel, Value: name}})
	}
	return found
}

// deploymentFromAPI converts the server's answer, which shows a driver's default only where no override hides it.
func deploymentFromAPI(stored *client.Deployment, namespace string) *deployment {
	version := stored.ApplicationDriverVersion
	found := newDeployment(stored.ID, namespace, model.Driver{Name: version.ApplicationDriver.Name, Version: version.Version})
	for _, row := range stored.ComponentReplicas {
		found.override(row.Component, row.Override)
		declaration := model.Declaration{Name: row.Component, Singleton: row.Singleton}
		if row.Source == string(api.SourceDriverDefault) {
			declaration.Replicas = row.Count
		}
		if !row.IsOrphaned {
			found.driver.Components = append(found.driver.Components, declaration)
		}
	}
	for _, c := range stored.Components {
		found.stopped[c.Name] = !c.Enabled
	}
	return found
}
