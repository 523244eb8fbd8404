package controlled

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Judge is [Parent.Check] and [Parent.Forecast] for a controller that has no profile or plugin.
// It guesses from the owner's labels, annotations and count whether the operator is paused or lags behind.
func (p Parent) Judge(s *framework.Snapshot, t *framework.Target, c *framework.Change) ([]api.Finding, *api.Forecast) {
	// A built-in controller, or one that keeps ReplicaSets as revisions, needs no guessing.
	if owner, _ := owners.Controller(t.Object); owner.Kind.Group == "apps" || isRevision(t.Object) {
		return p.Check(t, c), p.Forecast(c)
	}
	if !c.Moves() {
		s = s.ForDetail()
	}
	owner := owners.Chain(s, t.Object)[0]
	if sign := pauseSign(owner.Object); sign != "" && c.Moves() {
		forecast := &api.Forecast{
			Verdict: api.VerdictUnknown, By: p.Name, Remedy: p.Remedy(c.To),
			Message: fmt.Sprintf("%s controls %s, but has %s, so its operator may leave the count alone until that ends", p.Name, t, sign),
		}
		return []api.Finding{phrase.As(api.SeverityWarning, Rule.Raise(forecast.Remedy, "%s", forecast.Message))}, forecast
	}
	if asked := ownerCount(s, owner, t); asked != nil && *asked != t.Desired() && !c.Moves() {
		return p.Differs(s, t, *asked), p.Unsettled(t, *asked)
	}
	return p.Check(t, c), p.Forecast(c)
}

// pausing matches the keys of labels and annotations that commonly pause an operator.
var pausing = regexp.MustCompile(`(?i)(^|[/.-])(paused?|suspend(ed)?|unmanaged)$|(pause|skip)-?reconcil`)

func pauseSign(owner framework.Object) string {
	if owner == nil {
		return ""
	}
	for _, marks := range []map[string]string{owner.GetLabels(), owner.GetAnnotations()} {
		for _, key := range slices.Sorted(maps.Keys(marks)) {
			if marks[key] == "true" && pausing.MatchString(key) {
				return key + "=true"
			}
		}
	}
	return ""
}

// ownerCount returns the count that the owner asks for, if it differs from the target's.
// It returns nil unless that count is in pods and the target is the owner's only Deployment or StatefulSet.
func ownerCount(s *framework.Snapshot, owner owners.Owner, t *framework.Target) *int32 {
	parent := owner.Targets(s)
	if len(parent) != 1 || !countsPods(parent[0]) || parent[0].Count.Direct {
		return nil
	}
	if ptr.Equal(parent[0].Replicas.Desired, t.Replicas.Desired) {
		return nil
	}
	isSibling := func(other framework.Object) bool {
		return other.GetUID() != t.Object.GetUID() && metav1.IsControlledBy(other, owner.Object)
	}
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		workloads, read := s.Objects(framework.Query{
			Kind: schema.GroupKind{Group: "apps", Kind: kind}, Namespace: t.Ref.Namespace, Optional: true,
		})
		if !read.Known() || slices.ContainsFunc(workloads, isSibling) {
			return nil
		}
	}
	return parent[0].Replicas.Desired
}
