package child

import "github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"

// Independent is a kind with objects that a controller creates, and then leaves their count alone.
type Independent interface {
	OwnsItsCount(t *framework.Target) bool
}
