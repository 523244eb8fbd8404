package dynamo

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/child"
)

// parent is the component that a workload runs.
type parent struct {
	child.Parent
	component *framework.Target
}

// parentOf recognises a graph's child by its labels, which also reach through a DynamoComponentDeployment or Grove.
func parentOf(s *framework.Snapshot, t *framework.Target) (parent, bool) {
	if t.Object == nil || framework.KindOf(t.Object) == graphKind || framework.KindOf(t.Object) == adapterKind {
		return parent{}, false
	}
	labels := t.Object.GetLabels()
	ref := api.Target{Namespace: t.Ref.Namespace, Name: labels[graphLabel], Component: labels[componentLabel]}
	if owner := metav1.GetControllerOfNoCopy(t.Object); owner != nil && owner.Kind == graphKind.Kind && ref.Name == "" {
		ref.Name = owner.Name
	}
	if ref.Name == "" {
		return parent{}, false
	}
	graph, read := graphNamed(s, ref.Namespace, ref.Name)
	if read.State == framework.Absent {
		return parent{}, false
	}
	ref.Display = framework.DisplayName(graphKind, ref.Name)
	return parent{child.Parent{Name: ref.Display, Listed: graph != nil}, &framework.Target{Ref: ref}}, true
}

func (p parent) remedy(s *framework.Snapshot, t *framework.Target, c *framework.Change) string {
	// These count the pods of one instance, or of one role, so their count is not the component's.
	partial := t.Ref.Kind == "PodClique" || t.Ref.Kind == "StatefulSet"
	if partial || p.component.Ref.Component == "" {
		return framework.Remedy("scale the graph's component, whose count is shown by", s.Styrmin("explain", p.component))
	}
	return framework.Remedy("to scale its component", s.Styrmin("scale", p.component, fmt.Sprintf("--replicas=%d", c.Count(t))))
}

func (p plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if parent, found := parentOf(s, t); found {
		return []framework.Claim{parent.Claim(t)}
	}
	if t.Kind != p {
		return nil
	}
	j := newJudge(s, t, nil)
	applied := j.applied()
	if applied == nil {
		return nil
	}
	return []framework.Claim{{
		Type: api.SourceManifest, Name: "the graph's manifest", Display: fmt.Sprintf("%d (manifest)", *applied),
		Detail: "last applied with kubectl", InForce: *applied == j.count, Declares: true, Count: applied,
	}}
}

func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if parent, found := parentOf(s, t); found {
		return parent.Forecast(c, parent.remedy(s, t, c))
	}
	if t.Kind != p {
		return nil
	}
	j := newJudge(s, t, c)
	applied := j.applied()
	if applied == nil || *applied == j.count {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictUntilNextDeploy, By: "kubectl apply", Count: applied,
		Message: fmt.Sprintf("the next kubectl apply of the graph fails: it gives %s %d, and the adapter owns that count", j.Name, *applied),
		Remedy:  fmt.Sprintf("set the replicas of %s to %d in the graph's manifest", j.Name, j.count),
	}
}

// OwnsItsCount holds for an adapter: its graph creates it with a first count, and never sets another.
func (plugin) OwnsItsCount(t *framework.Target) bool {
	return framework.KindOf(t.Count.Object) == adapterKind
}
