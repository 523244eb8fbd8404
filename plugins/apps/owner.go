package apps

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/child"
)

// ancestor is one step up a chain of controller references.
type ancestor struct {
	kind schema.GroupKind
	name string
	// object is nil where it could not be read, which ends the chain.
	object framework.Object
	read   framework.Read
}

func (a ancestor) String() string { return framework.DisplayName(a.kind, a.name) }

func controllerOf(object metav1.Object) (ancestor, bool) {
	ref := metav1.GetControllerOfNoCopy(object)
	if ref == nil {
		return ancestor{}, false
	}
	return ancestor{kind: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), name: ref.Name}, true
}

// ancestors returns the controllers of an object, nearest first.
func ancestors(s *framework.Snapshot, object framework.Object) []ancestor {
	const deepest = 6 // References may form a cycle.
	var chain []ancestor
	for object != nil && len(chain) < deepest {
		next, ok := controllerOf(object)
		if !ok {
			break
		}
		query := framework.Query{Kind: next.kind, Name: next.name, Optional: true}
		if served, _ := s.APIKind(next.kind); served.Namespaced {
			query.Namespace = object.GetNamespace()
		}
		var found []framework.Object
		if found, next.read = s.Objects(query); len(found) > 0 && metav1.IsControlledBy(object, found[0]) {
			next.object = found[0]
		}
		chain, object = append(chain, next), next.object
	}
	return chain
}

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if t.Object == nil || t.Kind == nil || t.Claim(api.SourceOwner) != nil {
		return nil
	}
	if kind, ok := t.Kind.(child.Independent); ok && kind.OwnsItsCount(t) {
		return nil
	}
	owner, ok := controllerOf(t.Object)
	if !ok || (owner.kind != deploymentKind && slices.ContainsFunc(t.Writers(), isAutoscaler)) {
		// An operator that lets an autoscaler move the count does not set it itself.
		return nil
	}
	return []framework.Claim{child.Parent{Name: owner.String(), Listed: s.KindFor(owner.kind) != nil}.Claim(t)}
}

func isAutoscaler(writer api.Writer) bool {
	return writer.Manager == "kube-controller-manager" && writer.Subresource == "scale"
}

// claimedParent returns the parent only where the claim is ours: an operator's plugin judges its own children.
func claimedParent(t *framework.Target) (child.Parent, bool) {
	claim := t.Claim(api.SourceOwner)
	if claim == nil || claim.Plugin != (plugin{}).Name() {
		return child.Parent{}, false
	}
	return child.Parent{Name: claim.Name}, true
}

func checkOwner(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if parent, ok := claimedParent(t); ok {
		return parent.Check(t, c, ownerRemedy(s, t, c))
	}
	return nil
}

func (plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if parent, ok := claimedParent(t); ok {
		return parent.Forecast(c, ownerRemedy(s, t, c))
	}
	return nil
}

// ownerRemedy points at the top of the chain, since everything below it would be set back too.
func ownerRemedy(s *framework.Snapshot, t *framework.Target, c *framework.Change) string {
	if !c.Grows() && !c.Shrinks() {
		return ""
	}
	chain := ancestors(s, t.Object)
	top := chain[len(chain)-1]
	namespace := t.Ref.Namespace
	if top.object != nil {
		namespace = top.object.GetNamespace()
	}
	if countsTheSame(s, t, chain) {
		return framework.Remedy("to scale its owner", s.Kubectl(namespace, "styrmin", "scale", top.String(), fmt.Sprintf("--replicas=%d", c.To)))
	}
	return framework.Remedy("to change the count where it is set", s.Kubectl(namespace, "edit", top.String()))
}

// countsTheSame says whether the scale subresource at the top of the chain counts the target's pods.
func countsTheSame(s *framework.Snapshot, t *framework.Target, chain []ancestor) bool {
	top := chain[len(chain)-1]
	if served, _ := s.APIKind(top.kind); !served.Scalable {
		return false
	}
	below := t
	if len(chain) > 1 {
		below = soleTarget(s, chain[len(chain)-2].object)
	}
	if below == nil {
		return false
	}
	if w := workloadOf(below.Object); w != nil && w.isRevision() {
		// The owner shares its count between its revisions.
		return true
	}
	parent := soleTarget(s, top.object)
	return parent != nil && !countsShards(top.kind, parent) && parent.Desired() == below.Desired()
}

// countsShards also goes by the kind, for a user who may not read the definition that holds the path.
func countsShards(kind schema.GroupKind, parent *framework.Target) bool {
	if kind.Group == "monitoring.coreos.com" && strings.HasPrefix(kind.Kind, "Prometheus") {
		return true
	}
	return parent.Count != nil && strings.Contains(strings.ToLower(strings.Join(parent.Count.Path, ".")), "shard")
}

func soleTarget(s *framework.Snapshot, object framework.Object) *framework.Target {
	if object == nil {
		return nil
	}
	if targets := s.Targets(object); len(targets) == 1 {
		return targets[0]
	}
	return nil
}
