// Package catalog knows which kinds a cluster serves, and which of them a word on the command line means.
package catalog

import (
	"slices"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Kind is a served kind at its preferred version.
type Kind struct {
	framework.APIKind
	Singular   string   `json:",omitempty"`
	ShortNames []string `json:",omitempty"`
	Categories []string `json:",omitempty"`
	Versions   []string
}

// Catalog is the part of discovery that we use. Its JSON form is cached on disk.
type Catalog struct {
	Kinds []Kind
	// Broken lists the groups whose aggregated API server does not answer.
	Broken []string `json:",omitempty"`

	byKind map[schema.GroupKind]int
}

// Add takes in an aggregated discovery document, which lists versions in order of preference.
func (c *Catalog) Add(document *discoveryv2.APIGroupDiscoveryList) {
	c.Index()
	for _, group := range document.Items {
		for _, version := range group.Versions {
			if version.Freshness == discoveryv2.DiscoveryFreshnessStale {
				c.Broken = append(c.Broken, group.Name)
				continue
			}
			for _, resource := range version.Resources {
				c.add(schema.GroupVersion{Group: group.Name, Version: version.Version}, resource)
			}
		}
	}
}

func (c *Catalog) add(version schema.GroupVersion, resource discoveryv2.APIResourceDiscovery) {
	if resource.ResponseKind == nil || resource.ResponseKind.Kind == "" {
		return
	}
	kind := version.WithKind(resource.ResponseKind.Kind)
	if i, known := c.byKind[kind.GroupKind()]; known {
		c.Kinds[i].Versions = append(c.Kinds[i].Versions, version.Version)
		return
	}
	c.byKind[kind.GroupKind()] = len(c.Kinds)
	c.Kinds = append(c.Kinds, Kind{
		APIKind: framework.APIKind{
			GroupVersionKind: kind,
			Resource:         resource.Resource,
			Namespaced:       resource.Scope == discoveryv2.ScopeNamespace,
			Scalable: slices.ContainsFunc(resource.Subresources, func(sub discoveryv2.APISubresourceDiscovery) bool {
				return sub.Subresource == "scale"
			}),
		},
		Singular: resource.SingularResource, ShortNames: resource.ShortNames, Categories: resource.Categories,
		Versions: []string{version.Version},
	})
}

// Index prepares a decoded catalog for [Catalog.Lookup].
func (c *Catalog) Index() {
	c.byKind = make(map[schema.GroupKind]int, len(c.Kinds))
	for i, kind := range c.Kinds {
		c.byKind[kind.GroupKind()] = i
	}
}

// Lookup returns a served kind.
func (c *Catalog) Lookup(kind schema.GroupKind) (framework.APIKind, bool) {
	i, served := c.byKind[kind]
	if !served {
		return framework.APIKind{}, false
	}
	return c.Kinds[i].APIKind, true
}
