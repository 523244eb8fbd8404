package plan

import (
	"slices"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// autoscalerLags says whether the autoscaler wrote the count before it saw our edits to it. As long as the edits are
// still in place, it corrects the count once its cache catches up.
func (p *Planner) autoscalerLags(t *framework.Target, goal Goal) bool {
	undone := func(edit framework.FieldWrite) bool {
		found, _ := p.snapshot.Objects(framework.QueryFor(edit.Object))
		return len(found) == 0 || !HasFields(found[0], edit.Set...)
	}
	if len(goal.Edits) == 0 || goal.Bounds == nil {
		return false
	}
	return writtenBy(t, goal.Bounds) && !slices.ContainsFunc(goal.Edits, undone)
}

func writtenBy(t *framework.Target, autoscaler *framework.Bounds) bool {
	return slices.ContainsFunc(t.Writers(), func(writer api.Writer) bool { return slices.Contains(autoscaler.Managers, writer.Manager) })
}

// movedByAutoscaler says whether the present count is the autoscaler's own move.
func (p *Planner) movedByAutoscaler(t *framework.Target, goal Goal) bool {
	switch bounds := goal.Bounds; {
	case !bounds.Contains(t.Desired()):
		return false
	case len(t.Writers()) > 0:
		return len(bounds.Managers) == 0 || writtenBy(t, bounds)
	case t.Desired() == 0 || goal.Count == 0:
		// An HPA never scales to or from 0, so its status cannot tell.
		return true
	}
	// Once a count has been 0, managedFields no longer records writes to /scale. Use the HPA's lastScaleTime instead.
	at, known := p.lastScale(t)
	return !known || at.After(goal.lastScale)
}

var hpaKind = schema.GroupKind{Group: autoscalingv2.GroupName, Kind: "HorizontalPodAutoscaler"}

// hpasOf returns the HPAs that scale a target. KEDA scales through one too.
func (p *Planner) hpasOf(t *framework.Target) []*autoscalingv2.HorizontalPodAutoscaler {
	q := framework.Query{Kind: hpaKind, Namespace: t.Ref.Namespace, Optional: true}
	hpas, _ := framework.List[autoscalingv2.HorizontalPodAutoscaler](p.snapshot, q)
	kind := schema.FromAPIVersionAndKind(t.Ref.APIVersion, t.Ref.Kind).GroupKind()
	return slices.DeleteFunc(hpas, func(hpa *autoscalingv2.HorizontalPodAutoscaler) bool {
		ref := hpa.Spec.ScaleTargetRef
		return ref.Name != t.Ref.Name || schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() != kind
	})
}

// lastScale returns when an HPA last moved the target's count, and whether one was found.
func (p *Planner) lastScale(t *framework.Target) (at time.Time, known bool) {
	for _, hpa := range p.hpasOf(t) {
		known = true
		if last := hpa.Status.LastScaleTime; last != nil {
			at = later(at, last.Time)
		}
	}
	return at, known
}
