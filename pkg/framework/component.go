package framework

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// ComponentJudge is a [Kind] or [Finder] that has its own finding for a
// --component which names none of its components.
type ComponentJudge interface {
	// UnknownComponent is given the components that exist. With no finding, the engine lists them in a plain error.
	UnknownComponent(s *Snapshot, components []*Target, name string) []api.Finding
}
