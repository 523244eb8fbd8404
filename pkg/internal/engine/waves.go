package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// carryOutWaves takes each wave of --order through the pipeline. One that is not reached ends the run.
func (b *batch) carryOutWaves(ctx context.Context, w *writer) {
	waves := plan.Waves(b.request, b.runs, func(r *run) *plan.Plan { return r.plan })
	if len(waves) < 2 || b.set.HeldBack != "" || w.Timeout == 0 {
		b.writeAndWait(ctx, w)
		return
	}
	var behind []*run
	for _, runs := range waves {
		wave, timed := *b, *w
		wave.runs = runs
		for _, r := range wave.where((*run).open) {
			if i := slices.IndexFunc(behind, func(other *run) bool { return b.holdsUp(other, r) }); i >= 0 {
				r.end(api.OutcomeSkipped, fmt.Sprintf("not written, because %s of an earlier wave was not reached", behind[i].report.Target.Display))
			}
		}
		timed.deadline = sync.OnceValue(func() time.Time { return time.Now().Add(w.Timeout) })
		wave.writeAndWait(ctx, &timed)
		behind = append(behind, wave.where(func(r *run) bool { return !r.open() && r.ended != api.OutcomeSkipped })...)
	}
	numberWaves(waves)
}

// holdsUp says whether a run that was not reached ends a later one. Expired changes have nothing to do with each other.
func (b *batch) holdsUp(earlier, later *run) bool {
	return !b.request.Expired || later.plan.Wave.Order != "" && earlier.report.Target.Namespace == later.report.Target.Namespace
}

// numberWaves tells each report its wave. Targets that were skipped from the start belong to none.
func numberWaves(waves [][]*run) {
	for i := range waves {
		waves[i] = slices.DeleteFunc(waves[i], func(r *run) bool { return r.plan.Report.Outcome == api.OutcomeSkipped })
	}
	waves = slices.DeleteFunc(waves, func(runs []*run) bool { return len(runs) == 0 })
	for i, runs := range waves {
		for _, r := range runs {
			r.report.Notes = append(slices.Clone(r.report.Notes), fmt.Sprintf("wave %d of %d", i+1, len(waves)))
		}
	}
}
