package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// batch is the runs of one command.
type batch struct {
	engine  *Engine
	planner *plan.Planner
	runs    []*run
	wrap    func([]api.ReplicaReport) Result
}

func (b *batch) openRuns() []*run {
	return slices.DeleteFunc(slices.Clone(b.runs), func(r *run) bool { return !r.open() })
}

// holdBack ends every run when one has failed its checks, and says whether it did.
func (b *batch) holdBack() bool {
	i := slices.IndexFunc(b.runs, (*run).failed)
	if i < 0 {
		return false
	}
	for _, r := range b.openRuns() {
		r.end(api.OutcomeSkipped, "not written, because "+b.runs[i].report.Target.Display+" did not pass its checks")
	}
	return true
}

// suggestRetry gives the refusals one command that passes all their errors, where one does.
func (b *batch) suggestRetry(request plan.Request, again []string) {
	var refused []*run
	codes := slices.Clone(request.Allow)
	for _, r := range b.runs {
		if r.report.Outcome == api.OutcomeRefused {
			errs := plan.Errors(r.report.Findings)
			// A plan that still has steps passed our checks, so the refusal is another system's.
			if len(errs) == 0 || !b.planner.Passable(errs) || len(r.plan.Steps) > 0 {
				return
			}
			refused, codes = append(refused, r), append(codes, errs...)
		}
	}
	slices.Sort(codes)
	words := slices.Concat([]string{"styrmin"}, again, []string{"--allow=" + strings.Join(slices.Compact(codes), ",")})
	for _, r := range refused {
		r.report.Retry = b.planner.Snapshot().Kubectl("", words...)
	}
}

// conclude waits for what was written, or gives the runs their outcome without a wait.
func (b *batch) conclude(ctx context.Context, w *writer, request plan.Request) Result {
	open := b.openRuns()
	switch {
	case len(open) == 0 || ctx.Err() != nil:
	case w.DryRun != "":
		for _, r := range open {
			r.report.Outcome, r.report.DryRun = api.OutcomeDryRun, w.DryRun
		}
	case w.Timeout > 0:
		guard(open, func() { b.wait(ctx, w, open) })
	default:
		guard(open, func() { b.refresh(ctx, open) })
	}
	if cause := context.Cause(ctx); cause != nil {
		b.interrupt(cause)
	}
	b.suggestRetry(request, w.Again)
	return b.result()
}

func (b *batch) interrupt(cause error) {
	for _, r := range b.runs {
		if r.open() || r.report.Outcome == api.OutcomeFailed || r.report.Outcome == api.OutcomeIncomplete || r.report.Outcome == api.OutcomeNotReached {
			r.end(api.OutcomeInterrupted, joinClauses(cause.Error(), r.report.Message))
		}
	}
}

// refresh shows the counts and sources as they are after writes that are not waited for. It takes one round trip.
func (b *batch) refresh(ctx context.Context, open []*run) {
	written := map[framework.Query]bool{}
	for _, r := range open {
		r.report.Outcome = api.OutcomeUnchanged
		if r.report.Written != api.WrittenNo {
			r.report.Outcome = api.OutcomeWritten
			for _, q := range r.plan.Touched() {
				written[q] = true
			}
		}
	}
	store := b.planner.Store()
	store.Expire(written)
	if len(written) == 0 || store.FetchWanted(ctx) != nil {
		return
	}
	for _, r := range open {
		var now api.ReplicaReport
		trace := store.Observe(func() {
			if subject := b.planner.Reload(r.plan.Subject); subject.Target != nil {
				now = b.planner.Describe(subject)
			}
		})
		if now.Source != nil && !trace.Pending {
			r.update(now)
		}
	}
}

func (b *batch) result() Result {
	var reports []api.ReplicaReport
	wrote := false
	for _, r := range b.runs {
		reports = append(reports, r.report)
		wrote = wrote || r.report.Written != api.WrittenNo
	}
	result := b.wrap(reports)
	// Exit codes 1 and 2 promise that nothing was written.
	if wrote && (result.Outcome == api.OutcomeFailed || result.Outcome == api.OutcomeRefused) {
		result.Outcome, result.Message = api.OutcomeIncomplete, "some targets were written and some were not"
	}
	return result
}
