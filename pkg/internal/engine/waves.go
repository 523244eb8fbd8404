package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// carryOutWaves writes and waits for one wave of --order at a time. If a wave is not reached, the later ones are
// skipped.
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
				r.end(api.OutcomeSkipped, fmt.Sprintf("not written, because %s of an earlier wave was not reached", behind[i].nameBeside(r)))
			}
		}
		timed.deadline = lazyDeadline(w.Timeout)
		wave.writeAndWait(ctx, &timed)
		behind = append(behind, wave.where(func(r *run) bool { return !r.open() && r.ended != api.OutcomeSkipped })...)
	}
	numberWaves(waves)
}

// holdsUp says whether an earlier run that was not reached blocks a later one. Under --expired the changes are
// unrelated, so it blocks only ordered runs in its own namespace.
func (b *batch) holdsUp(earlier, later *run) bool {
	if !b.request.Expired {
		return true
	}
	return later.plan.Wave.Order != "" && earlier.report.Target.Namespace == later.report.Target.Namespace
}

// numberWaves adds a note such as "wave 1 of 3" to each report. Targets that were skipped in planning get none.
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

// nameBeside names a run's target in a message about another.
func (r *run) nameBeside(other *run) string {
	target := r.report.Target
	if target.Namespace == other.report.Target.Namespace {
		return target.Display
	}
	return target.Display + " in " + target.Namespace
}
