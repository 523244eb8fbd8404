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

// lastScale returns when an HPA last moved the target's count, and whether one was found. KEDA scales through one too.
func (p *Planner) lastScale(t *framework.Target) (at time.Time, known bool) {
	q := framework.Query{Kind: hpaKind, Namespace: t.Ref.Namespace, Optional: true}
	hpas, _ := framework.List[autoscalingv2.HorizontalPodAutoscaler](p.snapshot, q)
	for _, hpa := range hpas {
		if ref := hpa.Spec.ScaleTargetRef; ref.Kind != t.Ref.Kind || ref.Name != t.Ref.Name {
			continue
		}
		known = true
		if last := hpa.Status.LastScaleTime; last != nil {
			at = later(at, last.Time)
		}
	}
	return at, known
}
