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
	if len(waves) < 2 || b.set.HeldBack != "" {
		b.writeAndWait(ctx, w)
		return
	}
	var behind *run
	for _, runs := range waves {
		wave, timed := *b, *w
		wave.runs = runs
		if behind != nil {
			endAll(wave.where((*run).open), api.OutcomeSkipped,
				fmt.Sprintf("not written, because %s of an earlier wave was not reached", behind.report.Target.Display))
			continue
		}
		timed.deadline = sync.OnceValue(func() time.Time { return time.Now().Add(w.Timeout) })
		wave.writeAndWait(ctx, &timed)
		if i := slices.IndexFunc(runs, func(r *run) bool { return !r.open() && r.ended != api.OutcomeSkipped }); i >= 0 {
			behind = runs[i]
		}
	}
	numberWaves(waves)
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
