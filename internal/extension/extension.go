// Package extension declares the optional plugin interfaces that only the engine and the built-in plugins use. One that
// shares its name with a deprecated interface of pkg/framework has the same methods, so older plugins still match.
package extension

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Keeper decides which counts a request writes for a target, and what it stores. The first Keeper that returns a
// decision wins.
type Keeper interface {
	Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision
}

// Holder amends a change before any check sees it.
type Holder interface {
	Hold(s *framework.Snapshot, t *framework.Target, c *framework.Change)
}

// Finder supplies targets that are named by a word instead of an API kind, such as styrmin/shop.
type Finder interface {
	Word() string
	Find(s *framework.Snapshot, namespace, name string) ([]*framework.Target, error)
}

// ComponentStandIn makes a target for a component that does not exist, so that its own rules refuse the request.
type ComponentStandIn interface {
	StandIn(s *framework.Snapshot, components []*framework.Target, name string) *framework.Target
}

// Applier carries out `apply`.
type Applier interface {
	Apply(s *framework.Snapshot, r framework.Request) (*framework.Application, error)
}

// Overrider says which counts `post-render` replaces.
type Overrider interface {
	Override(s *framework.Snapshot, rendered framework.Object) (*framework.Override, error)
}

// Redirector leads `explain` from an object that has no count to its target.
type Redirector interface {
	Redirects(kind schema.GroupKind) bool
	Redirect(s *framework.Snapshot, object framework.Object) (*framework.Target, string, error)
}

// Preparer has slow work to do before its rules first run. The engine starts it while a command waits for the server.
type Preparer interface {
	Prepare()
}

// Traits are what commands have to know of a target beyond its count.
type Traits struct {
	// HoldsData says that each replica may hold data, and Machines that machines are counted.
	HoldsData, Machines bool
	// OnlyByKind leaves the target out of a command that names no kind.
	OnlyByKind bool
	// OwnRollout says that the kind itself judges whether its pods are of the newest revision.
	OwnRollout bool
	// Alias is a name that --component accepts for the main count, which needs no --component.
	Alias string
	// Default is the count of an object that sets none, where that is known.
	Default *int32
}

// Describer is a kind whose targets have traits.
type Describer interface {
	Traits(s *framework.Snapshot, t *framework.Target) Traits
}

// TraitsOf returns the zero value for a target of any other kind.
func TraitsOf(s *framework.Snapshot, t *framework.Target) Traits {
	if describer, ok := t.Kind.(Describer); ok {
		return describer.Traits(s, t)
	}
	return Traits{}
}

// Countless knows kinds that people try to scale, and that have no count.
type Countless interface {
	// Instead says what to scale or edit, and is "" for any other kind.
	Instead(kind schema.GroupKind) string
}
