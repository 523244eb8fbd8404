// Package server reads the deployments of a Styrmin server from the cluster, and changes them through its API.
package server

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/client"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// Backend is the back end for workloads that a Styrmin server deploys.
type Backend struct {
	connect func() (*client.Client, error)
}

var _ component.Backend = Backend{}

// New returns the back end. It reads the environment and the token file only when it has to ask the server.
func New(getenv func(string) string) Backend {
	return Backend{connect: sync.OnceValues(func() (*client.Client, error) { return client.Connect(getenv) })}
}

// Kind implements [component.Backend].
func (Backend) Kind() schema.GroupVersionKind { return resourceKind }

// Prefetch returns the read that says whether a namespace is a server's.
func (Backend) Prefetch(s *framework.Snapshot, namespace string) []framework.Query {
	if !installed(s) {
		return nil
	}
	return []framework.Query{resourceQuery(namespace, true)}
}

// Locate implements [component.Backend].
func (Backend) Locate(s *framework.Snapshot, workload framework.Object) (component.Key, bool) {
	namespace, labels := workload.GetNamespace(), workload.GetLabels()
	all, read := deployments(s, namespace)
	for _, d := range all {
		if name := d.selects(labels); name != "" {
			return component.Key{Namespace: namespace, Deployment: d.id, Name: name}, true
		}
	}
	key := component.Key{Namespace: namespace, Deployment: labels[deploymentLabel], Name: labels[componentLabel]}
	if read.Known() || key.Deployment == "" || key.Name == "" {
		return component.Key{}, false
	}
	// The labels show that a server deploys this workload. Repeat the read as a required one, so that its failure is
	// reported.
	s.Objects(resourceQuery(namespace, false))
	return key, true
}

// Load implements [component.Backend].
func (b Backend) Load(s *framework.Snapshot, key component.Key) *component.Component {
	d := b.deployment(s, key.Namespace, key.Deployment)
	if _, read := deployments(s, key.Namespace); d == nil && !read.Known() {
		// A user who may not list workloads still has the labels of the one that they named.
		d = unreadableDeployment(key.Namespace, key.Deployment, key.Name)
	}
	if d == nil {
		return nil
	}
	c := &component.Component{
		Component: d.component(key.Name), Key: key, Driver: d.driver, Backend: b,
		ServerManaged: true, Settling: !d.settled, Unreadable: d.unreadable, Findings: slices.Concat(d.failure, d.ignored[key.Name]),
	}
	if d.elsewhere {
		c.Findings = []api.Finding{b.elsewhere(d)}
		c.Findings[0].Severity = api.SeverityWarning
	}
	return c
}

func (b Backend) deployment(s *framework.Snapshot, namespace, id string) *deployment {
	all, read := deployments(s, namespace)
	if i := slices.IndexFunc(all, func(d *deployment) bool { return d.id == id }); i >= 0 {
		return all[i]
	}
	if !read.Known() {
		return deploymentFromLabels(s, namespace, id)
	}
	stored, _ := b.stored(s, id)
	if stored == nil {
		return nil
	}
	d := deploymentFromAPI(stored, namespace)
	d.elsewhere = true
	return d
}

func (b Backend) elsewhere(d *deployment) api.Finding {
	server, _ := b.connect()
	return rules.ClusterMismatch.Raise("switch to the context of the cluster that it runs in",
		"the server at %s has deployment %s, but this cluster has no StyrminDeployment for it", server.Address, d.id)
}

// stored asks the server for a deployment. It is nil, with a read that is Absent, when there is no server to ask.
func (b Backend) stored(s *framework.Snapshot, id string) (*client.Deployment, framework.Read) {
	server, err := b.connect()
	if err != nil || s.Origin(nil) == framework.Manifest {
		return nil, framework.Read{State: framework.Absent}
	}
	return framework.Remote(s, "styrmin deployment "+id, func(ctx context.Context) (*client.Deployment, error) { return server.Deployment(ctx, id) })
}

// named asks the server for the deployments of one name or id.
func (b Backend) named(s *framework.Snapshot, name string) ([]client.Listed, framework.Read) {
	server, err := b.connect()
	if err != nil || s.Origin(nil) == framework.Manifest {
		return nil, framework.Read{State: framework.Absent}
	}
	all, read := framework.Remote(s, "styrmin deployments", server.Deployments)
	return slices.DeleteFunc(slices.Clone(all), func(d client.Listed) bool { return d.Name != name && d.ID != name }), read
}
