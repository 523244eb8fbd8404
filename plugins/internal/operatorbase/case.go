package operatorbase

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Case is what an operator's rules look at: a target, and its present or requested count.
type Case struct {
	silent
	Snapshot *framework.Snapshot
	Target   *framework.Target
	// Change is nil when the present state is checked, and for a manifest, which has no earlier count to compare with.
	Change *framework.Change
	Count  int32
}

// NewCase returns the case of a target under a change, which may be nil.
func NewCase(s *framework.Snapshot, t *framework.Target, c *framework.Change) Case {
	j := Case{Snapshot: s, Target: t, Change: c, Count: c.Count(t)}
	if s.Origin(t.Object) == framework.Manifest {
		j.Change = nil
	}
	return j
}

// Replaced says whether a manifest is about to replace the object, so that its live settings should not be checked.
func (j Case) Replaced() bool {
	return j.Snapshot.Origin(j.Target.Object) == framework.LiveBeingReplaced
}

// RefuseIf lowers errors to warnings for a change that makes nothing worse, so that an existing fault does not block
// all scaling. Without a change, errors stay errors.
func (j Case) RefuseIf(worse bool, findings ...api.Finding) []api.Finding {
	for i := range findings {
		if j.Change != nil && !worse && findings[i].Severity == api.SeverityError {
			findings[i].Severity = api.SeverityWarning
		}
	}
	return findings
}

// ScaleTo is the remedy that gives the target another count.
func (j Case) ScaleTo(purpose string, count int32) string {
	return phrase.ScaleTo(j.Snapshot, j.Target, purpose, count)
}

// Patch is the remedy that merges a JSON patch into the target's object.
func (j Case) Patch(purpose, patch string) string {
	return phrase.Patch(j.Snapshot, j.Target.Object, purpose, patch)
}

// Pods returns the target's pods.
func (j Case) Pods() ([]*corev1.Pod, framework.Read) { return j.Target.Kind.Pods(j.Snapshot, j.Target) }

// AutoscalerRange returns the name of the target's autoscaler, and its bounds once the change is made.
// The bounds are nil if there is no autoscaler, or if it allows only one count.
func (j Case) AutoscalerRange() (string, *framework.Bounds) {
	claim := j.Target.Autoscaler()
	if claim == nil {
		return "", nil
	}
	bounds := claim.Bounds
	if j.Change != nil && j.Change.Bounds != nil {
		bounds = j.Change.Bounds
	}
	if bounds.Min == bounds.Max {
		return "", nil
	}
	return claim.Name, bounds
}

// Live returns the cluster's version of a manifest under `check -f --live`, and otherwise nil.
func Live[T any](s *framework.Snapshot, manifest framework.Object) *T {
	if s.Origin(manifest) != framework.Manifest {
		return nil
	}
	q := framework.QueryFor(manifest)
	q.Version = ""
	found, _ := s.Objects(q)
	if len(found) == 0 || s.Origin(found[0]) == framework.Manifest {
		return nil
	}
	return framework.As[T](s, found[0])
}
