package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// application is the plans of one pass over the manifests.
type application struct {
	planner *plan.Planner
	save    *plan.Plan
	parts   []*plan.Plan
	changed []bool
}

// Apply stores the manifests of e.Settings.Documents and brings the counts in
// line. When someone else writes in between, the whole is planned again, which finds less to do.
func (e *Engine) Apply(ctx context.Context, request plan.Request, options WriteOptions) Result {
	w := e.newWriter(ctx, options)
	b := &batch{engine: e, wrap: newResult}
	var planned application
	err := e.Client.Discover(ctx, func() (err error) {
		planned, err = e.planApply(ctx, request)
		return err
	})
	for attempt := 1; err == nil; attempt++ {
		b.adoptParts(planned)
		stale := false
		if !b.holdBack() {
			guard(b.runs, func() { stale = b.applyOnce(ctx, w, planned) })
		}
		if !stale {
			return b.conclude(ctx, w, request)
		}
		if err = pauseBeforeReplan(ctx, attempt); err == nil {
			planned, err = e.planApply(ctx, request)
		}
	}
	if len(b.runs) == 0 {
		return Failure(ctx, Targets{}, err)
	}
	for _, r := range b.openRuns() {
		r.take(executed{written: api.WrittenNo, outcome: api.OutcomeFailed, message: err.Error()})
	}
	return b.conclude(ctx, w, request)
}

func (e *Engine) planApply(ctx context.Context, request plan.Request) (application, error) {
	planner := e.planner()
	planner.Prefetch(e.Settings.Namespace)
	var planned application
	var applyErr error
	err := planner.Store().Settle(ctx, func() { planned, applyErr = makeApplication(planner, request) })
	return planned, errors.Join(err, applyErr)
}

func makeApplication(planner *plan.Planner, request plan.Request) (application, error) {
	planned := application{planner: planner}
	var save []framework.Write
	for _, applier := range framework.Implementing[framework.Applier](planner.Snapshot()) {
		applied, err := applier.Apply(planner.Snapshot(), request.Request)
		if err != nil {
			return planned, err
		}
		if applied == nil {
			continue
		}
		save = append(save, applied.Save...)
		for _, part := range applied.Parts {
			planned.parts = append(planned.parts, planner.MakePart(part, request))
			planned.changed = append(planned.changed, part.Changed)
		}
	}
	if len(planned.parts) == 0 {
		return planned, errors.New("the manifests hold nothing to apply")
	}
	planned.save = planner.MakeWrites(save, request)
	return planned, nil
}

// adoptParts makes the parts the batch's runs, and keeps what earlier passes wrote.
func (b *batch) adoptParts(planned application) {
	earlier := b.runs
	b.planner, b.runs = planned.planner, nil
	for _, part := range planned.parts {
		r := newRun(part)
		if i := slices.IndexFunc(earlier, func(old *run) bool { return old.report.Target == part.Report.Target }); i >= 0 {
			r = earlier[i]
			r.adopt(part)
		}
		b.runs = append(b.runs, r)
	}
	if save := planned.save.Report; save.Outcome != "" {
		b.runs[0].take(executed{written: api.WrittenNo, outcome: save.Outcome, message: save.Message, findings: save.Findings})
	}
}

// applyOnce stores the manifests and then runs each part. It says whether the whole has to be planned again.
func (b *batch) applyOnce(ctx context.Context, w *writer, planned application) (stale bool) {
	saved := w.execute(ctx, planned.save)
	if saved.outcome != "" {
		b.runs[0].take(saved)
		for _, r := range b.openRuns() {
			r.end(api.OutcomeSkipped, "not scaled, because the manifests could not be stored")
		}
	}
	if saved.outcome != "" || saved.stale {
		return saved.stale
	}
	for i, r := range b.runs {
		if planned.changed[i] && saved.written != api.WrittenNo {
			r.report.Written = api.WrittenYes
		}
	}
	for _, r := range b.openRuns() {
		result := w.execute(ctx, r.plan)
		if r.take(result); result.stale {
			return true
		}
	}
	return false
}
