// Package catalog knows which kinds a cluster serves, and which of them a word on the command line means.
package catalog

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// New takes what discovery returned: the resources, with each group's preferred version first, and the versions that failed.
func New(lists []*metav1.APIResourceList, failed map[schema.GroupVersion]error) *Catalog {
	c := &Catalog{}
	c.Index()
	for version := range failed {
		c.Broken = append(c.Broken, version.Group)
	}
	slices.Sort(c.Broken)
	c.Broken = slices.Compact(c.Broken)
	for _, list := range lists {
		if version, err := schema.ParseGroupVersion(list.GroupVersion); err == nil {
			c.add(version, list.APIResources)
		}
	}
	return c
}

func (c *Catalog) add(version schema.GroupVersion, resources []metav1.APIResource) {
	// Servers may list resources in any order. Sort them, so that the same kinds always give an equal catalog.
	slices.SortFunc(resources, func(a, b metav1.APIResource) int { return strings.Compare(a.Name, b.Name) })
	for _, resource := range resources {
		if resource.Kind == "" || strings.Contains(resource.Name, "/") {
			continue
		}
		kind := version.WithKind(resource.Kind)
		if i, known := c.byKind[kind.GroupKind()]; known {
			c.Kinds[i].Versions = append(c.Kinds[i].Versions, version.Version)
			continue
		}
		scalable := slices.ContainsFunc(resources, func(sub metav1.APIResource) bool { return sub.Name == resource.Name+"/scale" })
		c.byKind[kind.GroupKind()] = len(c.Kinds)
		c.Kinds = append(c.Kinds, Kind{
			APIKind:  framework.APIKind{GroupVersionKind: kind, Resource: resource.Name, Namespaced: resource.Namespaced, Scalable: scalable},
			Singular: resource.SingularName, ShortNames: resource.ShortNames, Categories: resource.Categories,
			Versions: []string{version.Version},
		})
	}
}

// Equal says whether other, which may be nil, lists the same.
func (c *Catalog) Equal(other *Catalog) bool {
	if c == other {
		return true
	}
	return other != nil && slices.Equal(c.Broken, other.Broken) && equality.Semantic.DeepEqual(c.Kinds, other.Kinds)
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
