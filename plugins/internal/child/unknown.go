package child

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

// Judge is [Parent.Check] and [Parent.Forecast] for the child of a controller that no profile or plugin speaks for.
func (p Parent) Judge(s *framework.Snapshot, t *framework.Target, c *framework.Change) ([]api.Finding, *api.Forecast) {
	// The ReplicaSets of a Deployment, and the like, share its count.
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
	if asked := askedOf(s, owner, t); asked != nil && *asked != t.Desired() && !c.Moves() {
		return p.Differs(s, t, *asked), p.Unsettled(t, *asked)
	}
	return p.Check(t, c), p.Forecast(c)
}

// pausing matches the labels and annotations by which operators are commonly told to keep their hands off.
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

// askedOf returns the owner's count, if that counts pods and the target is its only Deployment or StatefulSet.
func askedOf(s *framework.Snapshot, owner owners.Owner, t *framework.Target) *int32 {
	parent := owner.Targets(s)
	if len(parent) != 1 || !countsPods(parent[0]) || parent[0].Count.Direct || ptr.Equal(parent[0].Replicas.Desired, t.Replicas.Desired) {
		return nil
	}
	for _, kind := range []string{"Deployment", "StatefulSet"} {
		siblings, read := s.Objects(framework.Query{Kind: schema.GroupKind{Group: "apps", Kind: kind}, Namespace: t.Ref.Namespace, Optional: true})
		if !read.Known() || slices.ContainsFunc(siblings, func(other framework.Object) bool {
			return other.GetUID() != t.Object.GetUID() && metav1.IsControlledBy(other, owner.Object)
		}) {
			return nil
		}
	}
	return parent[0].Replicas.Desired
}
