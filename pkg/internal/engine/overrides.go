package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/postrender"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Overrides returns, for each rendered object, the edits that put the recorded counts in it.
// With no Client they come from e.Settings.Documents alone.
func (e *Engine) Overrides(ctx context.Context, rendered []framework.Object) ([][]postrender.Edit, error) {
	var overrides [][]postrender.Edit
	gather := func(planner *plan.Planner) error {
		var failure error
		err := planner.Store().Settle(ctx, func() { overrides, failure = override(planner, rendered) })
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

func override(planner *plan.Planner, rendered []framework.Object) ([][]postrender.Edit, error) {
	overrides := make([][]postrender.Edit, len(rendered))
	var failure error
	trace := planner.Store().Observe(func() {
		for _, overrider := range framework.Implementing[framework.Overrider](planner.Snapshot()) {
			for i, object := range rendered {
				found, err := overrider.Override(planner.Snapshot(), object)
				if found != nil {
					overrides[i] = editsOf(*found)
				}
				if failure == nil {
					failure = err
				}
			}
		}
	})
	// Leaving a count to the chart because of a failed read would lose it. A damaged entry is the overrider's to judge.
	for _, gap := range trace.Gaps {
		if _, damaged := errors.AsType[*ledger.DamagedError](gap.Err); !damaged {
			return nil, fmt.Errorf("cannot read the overrides: %s", planner.GapFindings([]snapshot.Gap{gap})[0].Message)
		}
	}
	return overrides, failure
}

func editsOf(override framework.Override) []postrender.Edit {
	edits := []postrender.Edit{{Path: override.Path, Value: int64(override.Count), Reason: cmp.Or(override.Reason, "override")}}
	for _, also := range override.Also {
		edits = append(edits, editsOf(also)...)
	}
	return edits
}
