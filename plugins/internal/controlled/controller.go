package controlled

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// OfController returns the parent that a controller reference names, for a target of any kind.
// It is nil where there is none, or where that controller leaves the count alone.
func OfController(s *framework.Snapshot, t *framework.Target) *Parent {
	if t.Object == nil || t.Kind == nil {
		return nil
	}
	if kind, ok := t.Kind.(Independent); ok && kind.OwnsItsCount(t) {
		return nil
	}
	owner, ok := owners.Controller(t.Object)
	if !ok {
		return nil
	}
	// An operator that lets an autoscaler move the count does not set it itself.
	autoscaled := owner.Kind.String() != "Deployment.apps" && slices.ContainsFunc(t.Writers(), isAutoscaler)
	if autoscaled || LeftAlone(s, t) {
		return nil
	}
	return &Parent{
		Name: owner.String(), Listed: s.KindFor(owner.Kind) != nil,
		Remedy: func(count int32) string { return scaleOwner(s, t, count) },
	}
}

func isAutoscaler(writer api.Writer) bool {
	return writer.Manager == autoscaling.HPAManager && writer.Subresource == "scale"
}

// scaleOwner returns the remedy that changes the topmost owner, because a change to any owner
// below it would be set back too.
func scaleOwner(s *framework.Snapshot, t *framework.Target, count int32) string {
	chain := owners.Chain(s, t.Object)
	top, namespace := chain[len(chain)-1], t.Ref.Namespace
	if top.Object != nil {
		namespace = top.Object.GetNamespace()
	}
	below := []*framework.Target{t}
	if len(chain) > 1 {
		below = chain[len(chain)-2].Targets(s)
	}
	if len(below) == 1 && countsTheSame(s, top, below[0]) {
		replicas := fmt.Sprintf("--replicas=%d", count)
		return framework.Remedy("to scale its owner", s.Kubectl(namespace, "styrmin", "scale", top.String(), replicas))
	}
	return framework.Remedy("to change the count where it is set", s.Kubectl(namespace, "edit", top.String()))
}

// countsTheSame says whether an owner's scale subresource counts the pods of its child.
func countsTheSame(s *framework.Snapshot, owner owners.Owner, below *framework.Target) bool {
	if served, _ := s.APIKind(owner.Kind); !served.Scalable {
		return false
	}
	if isRevision(below.Object) {
		// The owner shares its count between its revisions.
		return true
	}
	parent := owner.Targets(s)
	return len(parent) == 1 && countsPods(parent[0]) && parent[0].Desired() == below.Desired()
}

// countsPods says whether the parent's count is a number of pods, and not of shards or other groups of pods.
func countsPods(parent *framework.Target) bool {
	if parent.Count == nil || parent.Replicas.Unit != "" || ptr.Deref(parent.Replicas.PodsPerReplica, 1) != 1 {
		return false
	}
	return !strings.Contains(strings.ToLower(strings.Join(parent.Count.Path, ".")), "shard")
}

func isRevision(workload framework.Object) bool {
	switch workload.(type) {
	case *appsv1.ReplicaSet, *corev1.ReplicationController:
		return true
	}
	return false
}
