// Package cloudnativepg offers the built-in profile of CloudNativePG's Cluster as a separate plugin, for programs that
// choose their own list of plugins.
package cloudnativepg

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/operators"
)

// New returns the plugin. A list that has [operators.New] does not need it.
func New() framework.Plugin {
	type narrower interface {
		Only(name string, kind schema.GroupKind) framework.Plugin
	}
	return operators.New().(narrower).Only("cloudnativepg", schema.GroupKind{Group: "postgresql.cnpg.io", Kind: "Cluster"})
}
