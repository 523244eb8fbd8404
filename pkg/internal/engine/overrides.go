package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/postrender"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Overrides returns, for each rendered object, the edits that put the recorded counts in it.
// With no Client they come from e.Settings.Documents alone.
func (e *Engine) Overrides(ctx context.Context, stream *manifest.Stream) ([][]postrender.Edit, error) {
	rendered := make([]override.Rendered, len(stream.Documents))
	for i, object := range postrender.Objects(stream, e.Settings.Namespace) {
		rendered[i] = override.Rendered{Object: object, Content: stream.Documents[i].Content.Object}
	}
	var overrides [][]postrender.Edit
	gather := func(planner *plan.Planner) error {
		var failure error
		err := planner.Store().Settle(ctx, func() { overrides, failure = editsFor(planner, rendered) })
		return errors.Join(err, failure)
	}
	var err error
	if e.Client == nil {
		err = gather(e.plannerOn(snapshot.NewManifests(nil)))
	} else {
		err = e.Client.Discover(ctx, func() error { return gather(e.planner()) })
	}
	return overrides, err
}

func editsFor(planner *plan.Planner, rendered []override.Rendered) ([][]postrender.Edit, error) {
	s, edits := planner.Snapshot(), make([][]postrender.Edit, len(rendered))
	var failure error
	trace := planner.Store().Observe(func() {
		var recorded [][]override.Edit
		recorded, failure = override.Render(s, rendered)
		for i, object := range rendered {
			for _, edit := range recorded[i] {
				edits[i] = append(edits[i], postrender.Edit(edit))
			}
			for _, suspender := range framework.Implementing[override.Suspender](s) {
				kept, err := suspender.Render(s, object)
				failure = cmp.Or(failure, err)
				for _, edit := range kept {
					edits[i] = append(edits[i], postrender.Edit(edit))
				}
			}
			for _, overrider := range framework.Implementing[extension.Overrider](s) {
				found, err := overrider.Override(s, object.Object)
				if failure = cmp.Or(failure, err); found != nil {
					edits[i] = editsOf(*found)
				}
			}
		}
	})
	// Leaving a count to the chart because of a failed read would lose it. Where a damaged
	// entry or an unreadable autoscaler matters, the failure above says so.
	for _, gap := range trace.Gaps {
		_, damaged := errors.AsType[*ledger.DamagedError](gap.Err)
		if !damaged && !slices.ContainsFunc(override.Systems(s), func(y *override.System) bool { return y.Kind == gap.Query.Kind }) {
			return nil, fmt.Errorf("cannot read the overrides: %s", planner.GapFindings([]snapshot.Gap{gap})[0].Message)
		}
	}
	return edits, failure
}

func editsOf(override framework.Override) []postrender.Edit {
	edits := []postrender.Edit{{Path: override.Path, Value: int64(override.Count), Reason: cmp.Or(override.Reason, "override")}}
	for _, also := range override.Also {
		edits = append(edits, editsOf(also)...)
	}
	return edits
}
