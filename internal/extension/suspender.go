package extension

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Suspender knows a kind that has no count, and that a stop can suspend. Its objects are targets only of the
// commands that ask for them, so it handles no kind as a [framework.Kind].
type Suspender interface {
	framework.Kind
	Suspends() schema.GroupKind
	// Suspended returns the names of the objects for which a namespace's ledger has a suspension.
	Suspended(s *framework.Snapshot, namespace string) []string
	// Render returns the edits that keep a suspension through a deploy.
	Render(s *framework.Snapshot, rendered override.Rendered) ([]override.Edit, error)
}
