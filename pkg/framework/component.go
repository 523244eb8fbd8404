package framework

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"

// ComponentRefuser is a [Kind] whose objects have parts that look like components but have no count.
type ComponentRefuser interface {
	// RefuseComponent is asked when --component matches no target of the object.
	// It returns the error that refuses the request, or nil when the name means nothing to it.
	RefuseComponent(s *Snapshot, object Object, component string) *api.Finding
}
