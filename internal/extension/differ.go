package extension

import (
	"errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ErrNoRevisions is printed after the name of a target, as every error of a [Differ] is.
var ErrNoRevisions = errors.New("has no revisions to compare: only Deployments and StatefulSets keep them")

// Differ is a kind that compares two revisions of its targets, for `explain --diff`.
type Differ interface {
	Diff(s *framework.Snapshot, t *framework.Target, from, to int64) (api.Section, error)
}
