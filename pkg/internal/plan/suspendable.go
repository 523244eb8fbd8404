package plan

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

type suspender = override.Suspender

// findSuspendable is [Planner.find] for a kind that a stop suspends.
func (p *Planner) findSuspendable(item Item, labels string) []Subject {
	var ours []string
	if item.OnlySuspended {
		// If we suspended nothing, do not list the kind, so that the user needs no permission for it.
		if ours = item.Suspender.Suspended(p.snapshot, item.Namespace); len(ours) == 0 {
			return nil
		}
	}
	q := item.query(labels)
	objects, read := p.snapshot.Objects(q)
	if read.State != framework.Loaded {
		return []Subject{{Ref: item.Ref(), Err: p.readError(item, q, read)}}
	}
	var subjects []Subject
	for _, object := range objects {
		if !item.OnlySuspended || slices.Contains(ours, object.GetName()) {
			t := item.Suspender.Targets(p.snapshot, object)[0]
			subjects = append(subjects, Subject{Ref: t.Ref, Target: t})
		}
	}
	return subjects
}
