package dynamo

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
)

// parentOf recognises a graph's child by its labels, which also reach through a DynamoComponentDeployment or Grove.
func parentOf(s *framework.Snapshot, t *framework.Target) *controlled.Parent {
	if framework.KindOf(t.Object) == graphKind || framework.KindOf(t.Object) == adapterKind {
		return nil
	}
	labels := t.Object.GetLabels()
	ref := api.Target{Namespace: t.Ref.Namespace, Name: labels[graphLabel], Component: labels[componentLabel]}
	if owner := metav1.GetControllerOfNoCopy(t.Object); owner != nil && owner.Kind == graphKind.Kind && ref.Name == "" {
		ref.Name = owner.Name
	}
	if ref.Name == "" {
		return nil
	}
	graph, read := graphNamed(s, ref.Namespace, ref.Name)
	if read.State == framework.Absent {
		return nil
	}
	ref.Display = framework.DisplayName(graphKind, ref.Name)
	// A ReplicaSet is listed under its Deployment, even if the graph cannot be read.
	return &controlled.Parent{Name: ref.Display, Listed: graph != nil || t.Ref.Kind == "ReplicaSet", Remedy: func(count int32) string {
		component := &framework.Target{Ref: ref}
		// These count the pods of one instance, or of one role, so their count is not the component's.
		if t.Ref.Kind == "PodClique" || t.Ref.Kind == "StatefulSet" || ref.Component == "" {
			return framework.Remedy("scale the graph's component, whose count is shown by", s.Styrmin("explain", component))
		}
		return framework.Remedy("to scale its component", s.Styrmin("scale", component, fmt.Sprintf("--replicas=%d", count)))
	}}
}

func (j judge) Claims() []framework.Claim {
	applied := j.lastAppliedCount()
	if applied == nil {
		return j.plannerClaims()
	}
	return append(j.plannerClaims(), framework.Claim{
		Type: api.SourceManifest, Name: "the graph's manifest", Display: fmt.Sprintf("%d (manifest)", *applied),
		Detail: "last applied with kubectl", InForce: *applied == j.Count, Declares: true, Count: applied,
	})
}

func (j judge) Forecast() *api.Forecast {
	applied := j.lastAppliedCount()
	if forecast := j.plannerForecast(); forecast != nil || applied == nil || *applied == j.Count {
		return forecast
	}
	return &api.Forecast{
		Verdict: api.VerdictUntilNextDeploy, By: "kubectl apply", Count: applied,
		Message: fmt.Sprintf("the next kubectl apply of the graph fails: it gives %s %d, and the adapter owns that count", j.Name, *applied),
		Remedy:  fmt.Sprintf("set the replicas of %s to %d in the graph's manifest", j.Name, j.Count),
	}
}

// OwnsItsCount is true for an adapter: the graph creates it with an initial count and never updates that.
func (plugin) OwnsItsCount(t *framework.Target) bool {
	return framework.KindOf(t.Count.Object) == adapterKind
}
