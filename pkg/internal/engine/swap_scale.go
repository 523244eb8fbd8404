package engine

import (
	"context"
	"encoding/json"
	"math"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// scaleSwap writes a count through the scale subresource. It tests the count
// and not the resource version, so that a status update cannot make it fail.
type scaleSwap struct {
	reader cluster.Reader
	plan.ScaleStep
	// answer is the Scale that the server returned for our write.
	answer []byte
}

// unsetCount is what the API server shows to a patch of a custom resource that has no count yet.
const unsetCount = math.MinInt32

func (s *scaleSwap) String() string { return "the count of " + framework.RefOf(s.Object).Display }

func (s *scaleSwap) query() framework.Query {
	q := framework.QueryFor(s.Object)
	q.Scale = true
	return q
}

func (s *scaleSwap) send(ctx context.Context, dryRun bool) error {
	from := autoscalingv1.ScaleSpec{Replicas: s.From}
	if s.Unset {
		from.Replicas = unsetCount
	}
	// The whole spec is tested, because a Scale leaves a count of zero out.
	patch := []patchOp{test(s.Object.GetUID(), "metadata", "uid"), test(from, "spec"), add(s.To, "spec", "replicas")}
	if s.ResourceVersion != "" {
		patch = append(patch, test(s.ResourceVersion, "metadata", "resourceVersion"))
	}
	var err error
	s.answer, err = s.reader.Patch(ctx, s.query(), types.JSONPatchType, patch, dryRun)
	return err
}

func (s *scaleSwap) altered() (ours, stored any, altered bool) {
	// The status is left out, since it differs between the versions of a Scale.
	var scale struct {
		Kind string
		Spec autoscalingv1.ScaleSpec
	}
	err := json.Unmarshal(s.answer, &scale)
	return s.To, int64(scale.Spec.Replicas), err == nil && scale.Kind == "Scale" && scale.Spec.Replicas != s.To
}

func (s *scaleSwap) readState(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, s.query())
	if result.State == framework.Absent {
		return stateOther, nil
	}
	if result.State != framework.Loaded {
		return s.readStateFromObject(ctx)
	}
	scale, ok := result.Objects[0].(*autoscalingv1.Scale)
	switch {
	case !ok || scale.UID != s.Object.GetUID():
		return stateOther, nil
	case scale.Spec.Replicas == s.To:
		return stateAfter, nil
	case scale.Spec.Replicas == s.From && !s.Unset && s.sameVersion(scale):
		return stateBefore, nil
	default:
		return stateOther, nil
	}
}

// readStateFromObject is the fallback when /scale cannot be read: the role may forbid it, or a custom resource may have
// no count yet. An unchanged generation proves that the count is unchanged.
func (s *scaleSwap) readStateFromObject(ctx context.Context) (state, error) {
	result := s.reader.Fetch(ctx, framework.QueryFor(s.Object))
	if !result.Known() {
		return stateOther, result.Err
	}
	for _, object := range result.Objects {
		sameSpec := object.GetUID() == s.Object.GetUID() && object.GetGeneration() == s.Object.GetGeneration()
		if sameSpec && s.sameVersion(object) {
			return stateBefore, nil
		}
	}
	return stateOther, nil
}

func (s *scaleSwap) sameVersion(object framework.Object) bool {
	return s.ResourceVersion == "" || s.ResourceVersion == object.GetResourceVersion()
}
