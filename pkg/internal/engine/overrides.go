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
				failure = cmp.Or(failure, err)
				if found != nil {
					edits[i] = editsOf(*found)
				}
			}
		}
	})
	// Fail on a failed read, or the chart's count would silently replace an override. Damaged entries and unreadable
	// autoscalers are exceptions: override.Render has returned an error for those that matter.
	for _, gap := range trace.Gaps {
		_, damaged := errors.AsType[*ledger.DamagedError](gap.Err)
		ofGap := func(system *override.System) bool { return system.Kind == gap.Query.Kind }
		if !damaged && !slices.ContainsFunc(override.Systems(s), ofGap) {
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
