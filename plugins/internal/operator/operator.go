// Package operator holds what the plugins for operators' custom resources have in common.
package operator

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// NewTarget makes the target of an object that holds its count at path. A nil count has the schema's default.
func NewTarget(object framework.Object, count *int32, fallback int32, path ...string) *framework.Target {
	return &framework.Target{
		Ref:      framework.RefOf(object),
		Object:   object,
		Replicas: api.Replicas{Desired: new(ptr.Deref(count, fallback))},
		Count:    &framework.CountField{Object: object, Path: path, Unset: count == nil},
	}
}

// View returns a target's object as the local struct T, or nil when the target is another plugin's.
func View[T any](s *framework.Snapshot, t *framework.Target, kind framework.Kind) *T {
	if t.Kind != kind {
		return nil
	}
	return framework.As[T](s, t.Object)
}

// IsManifest says whether an object was read from a file, and so has no status.
func IsManifest(s *framework.Snapshot, object framework.Object) bool {
	return s.Offline || object.GetResourceVersion() == ""
}

// Live returns the cluster's version of a manifest under `check -f --live`, and otherwise nil.
func Live[T any](s *framework.Snapshot, manifest framework.Object) *T {
	if s.Offline || !IsManifest(s, manifest) {
		return nil
	}
	live, _ := framework.Get[T](s, framework.Query{
		Kind: framework.KindOf(manifest), Namespace: manifest.GetNamespace(), Name: manifest.GetName(),
	})
	return live
}

// Replaced says whether a live object is being compared with its manifest. Its
// own settings are then about to go, so a new count must not be judged against them.
func Replaced(s *framework.Snapshot, object framework.Object) bool {
	return s.Audit && !IsManifest(s, object) && s.DocumentOf(object) != nil
}

// ChangeOf returns nil for a manifest, which is judged as it stands: it has no earlier count to be better than.
func ChangeOf(s *framework.Snapshot, t *framework.Target, c *framework.Change) *framework.Change {
	if t.Object != nil && IsManifest(s, t.Object) {
		return nil
	}
	return c
}

// At places a finding on a field of the object's manifest, where it has one.
func At(s *framework.Snapshot, object framework.Object, finding api.Finding, path ...string) api.Finding {
	if document := s.DocumentOf(object); document != nil {
		finding.File, finding.Line = document.File, document.Line(path...)
	}
	return finding
}

// Moves says whether there is a change, and it is to another count.
func Moves(c *framework.Change) bool { return c.Grows() || c.Shrinks() }

// RefuseIf keeps errors when the present state is judged, or when the change
// makes things worse. Otherwise they become warnings, and lock nobody out of scaling.
func RefuseIf(c *framework.Change, worse bool, findings ...api.Finding) []api.Finding {
	for i := range findings {
		if c != nil && !worse && findings[i].Severity == api.SeverityError {
			findings[i].Severity = api.SeverityWarning
		}
	}
	return findings
}

// As gives a finding another severity.
func As(severity api.Severity, finding api.Finding) api.Finding {
	finding.Severity = severity
	return finding
}

// ScaleTo is the remedy that sets a count. For a manifest, which no command changes, it names the count.
func ScaleTo(s *framework.Snapshot, t *framework.Target, purpose string, count int32) string {
	if IsManifest(s, t.Object) {
		return fmt.Sprintf("%s, set the count to %d", purpose, count)
	}
	return framework.Remedy(purpose, s.Styrmin("scale", t, fmt.Sprintf("--replicas=%d", count)))
}

// Patch is the remedy that merges a JSON patch into an object, or into its manifest.
func Patch(s *framework.Snapshot, object framework.Object, purpose, patch string) string {
	if IsManifest(s, object) {
		return purpose + ", set " + patch
	}
	return framework.Remedy(purpose, s.Kubectl(object.GetNamespace(), "patch", framework.RefOf(object).Display, "--type=merge", "-p", patch))
}

// Describe is the remedy that shows an object's status and events.
func Describe(s *framework.Snapshot, object framework.Object) string {
	return framework.Remedy("to see what the operator reports", s.Kubectl(object.GetNamespace(), "describe", framework.RefOf(object).Display))
}

// Plural spells a number with its noun, such as "1 pod" or "2 pods".
func Plural[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// PodState says in a word where a pod stands.
func PodState(pod *corev1.Pod) string {
	switch {
	case pods.Terminating(pod):
		return "terminating"
	case pods.Ready(pod):
		return "ready"
	case pods.Unscheduled(pod):
		return "unscheduled"
	default:
		return "not ready"
	}
}

// Reached compares a count with a goal.
func Reached(goal framework.Goal, count int32) bool {
	return count == goal.Count || (goal.AtLeast && count > goal.Count)
}

// Unseen is the progress of a count that the operator has not looked at yet.
var Unseen = framework.Progress{Status: "the operator has not seen the count yet"}

// AutoscalerRange names the target's autoscaler, with its bounds once a change is made. They are nil where nothing moves the count.
func AutoscalerRange(t *framework.Target, c *framework.Change) (string, *framework.Bounds) {
	claim := t.Claim(api.SourceAutoscaler)
	if claim == nil || claim.Bounds == nil {
		return "", nil
	}
	bounds := claim.Bounds
	if c != nil && c.Bounds != nil {
		bounds = c.Bounds
	}
	if bounds.Min == bounds.Max {
		return "", nil
	}
	return claim.Name, bounds
}
