package engine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const (
	parallelWrites = 8
	// planAttempts is enough for twenty commands that race for one target.
	planAttempts = 25
)

var errContended = errors.New("someone else keeps writing it between our check and our write")

// batch takes the plans of one command through the pipeline: plan, write, wait. A verb only says how to plan.
type batch struct {
	engine  *Engine
	request plan.Request
	// replan makes new plans after a conflict, for at least the stale ones.
	replan func(planner *plan.Planner, stale []*plan.Plan) (plan.Set, error)
	// wrap turns the final reports into the command's result.
	wrap func([]api.ReplicaReport) Result

	// planner has the snapshot of the first plans, and set holds the latest ones.
	planner *plan.Planner
	set     plan.Set
	runs    []*run
	// failFast ends the wait for all runs as soon as one can no longer succeed.
	failFast bool
}

func (b *batch) carryOut(ctx context.Context, w *writer) Result {
	b.carryOutWaves(ctx, w)
	result := b.result(ctx, w.WriteOptions)
	b.reportStillRunning(ctx, &result)
	return result
}

func (b *batch) writeAndWait(ctx context.Context, w *writer) {
	b.write(ctx, w)
	defer w.recordEvents(ctx, b.runs)()
	if ctx.Err() == nil && w.DryRun == "" {
		open := b.where((*run).open)
		unwatched := b.where(func(r *run) bool {
			return r.ended == api.OutcomeOverwritten || (r.open() && w.Timeout == 0)
		})
		if w.Timeout > 0 && len(open) > 0 {
			recoverFor(open, func() { b.wait(ctx, w, open) })
		}
		recoverFor(unwatched, func() { b.refresh(ctx, unwatched) })
	}
}

func (b *batch) where(holds func(*run) bool) []*run {
	return slices.DeleteFunc(slices.Clone(b.runs), func(r *run) bool { return !holds(r) })
}

// adopt gives each plan to the run of its target, or to a new one.
func (b *batch) adopt(planner *plan.Planner, set plan.Set) {
	earlier := map[api.Target]*run{}
	for _, r := range b.runs {
		earlier[r.plan.Subject.Ref], r.due = r, false
	}
	for _, made := range set.Plans {
		r := earlier[made.Subject.Ref]
		if r == nil {
			r = &run{facts: facts{written: api.WrittenNo}}
			b.runs = append(b.runs, r)
		}
		r.adopt(planner, made)
	}
	b.set = set
}

// write carries the plans out. Where someone else wrote first, it checks again and makes new plans.
func (b *batch) write(ctx context.Context, w *writer) {
	for attempt := 1; ; attempt++ {
		b.writeOnce(ctx, w)
		stale := b.where((*run).pending)
		if len(stale) == 0 {
			return
		}
		if err := b.planAgain(ctx, stale, attempt); err != nil {
			endAll(stale, api.OutcomeFailed, err.Error())
			return
		}
	}
}

func (b *batch) planAgain(ctx context.Context, stale []*run, attempt int) error {
	if attempt == planAttempts {
		return errContended
	}
	cluster.Pause(ctx, rand.N(time.Duration(attempt)*20*time.Millisecond)) //nolint:gosec // It only spreads racing commands out.
	var plans []*plan.Plan
	for _, r := range stale {
		if r.written != api.WrittenNo {
			// The preconditions held for the first write, which has itself made them false.
			r.plan.Request.CurrentReplicas, r.plan.Request.ResourceVersion = nil, ""
		}
		plans = append(plans, r.plan)
	}
	planner := b.engine.plannerFor(stale)
	var set plan.Set
	var planErr, readErr error
	recoverFor(stale, func() {
		readErr = planner.Store().Settle(ctx, func() { set, planErr = b.replan(planner, plans) })
	})
	if err := cmp.Or(readErr, planErr); err != nil {
		return err
	}
	b.adopt(planner, set)
	return nil
}

// plannerFor returns a planner on a new snapshot, with the plugins' prefetches queued for the runs' namespaces.
func (e *Engine) plannerFor(runs []*run) *plan.Planner {
	planner, seen := e.planner(), map[string]bool{}
	for _, r := range runs {
		if namespace := r.report.Target.Namespace; !seen[namespace] {
			seen[namespace] = true
			prefetch(planner, namespace)
		}
	}
	return planner
}

// writeOnce tries each pending plan. Those that have to be made again stay pending.
func (b *batch) writeOnce(ctx context.Context, w *writer) {
	pending := b.where((*run).pending)
	switch {
	case b.set.HeldBack != "":
		endAll(pending, api.OutcomeSkipped, b.set.HeldBack)
	case b.set.Save != nil:
		recoverFor(pending, func() { b.writeInOrder(ctx, w, pending) })
	default:
		var group errgroup.Group
		group.SetLimit(parallelWrites)
		for _, alike := range byWorkloads(pending) {
			group.Go(func() error {
				recoverFor(alike, func() { w.write(ctx, alike...) })
				return nil
			})
		}
		_ = group.Wait()
	}
}

// writeInOrder writes b.set.Save, and then the plans that depend on it, one at a time. After a conflict, the remaining
// plans stay pending and are made again.
func (b *batch) writeInOrder(ctx context.Context, w *writer, pending []*run) {
	saved := w.execute(ctx, b.set.Save)
	if saved.ended != "" {
		b.runs[0].recordResult(saved)
		endAll(b.where((*run).pending), api.OutcomeSkipped, "not scaled, because the manifests could not be stored")
	}
	if saved.ended != "" || saved.stale {
		return
	}
	for _, r := range pending {
		if saved.written != api.WrittenNo && slices.Contains(b.set.Saved, r.plan) {
			r.written = api.WrittenYes
		}
	}
	for _, r := range pending {
		if w.write(ctx, r); r.pending() {
			return
		}
	}
}

func (b *batch) result(ctx context.Context, options WriteOptions) Result {
	reports := make([]api.ReplicaReport, len(b.runs))
	for i, r := range b.runs {
		reports[i] = r.finalReport(options.DryRun, context.Cause(ctx))
	}
	if options.Again != nil {
		b.suggestRetry(reports, options.Again)
	}
	result := b.wrap(reports)
	result.Written, result.Request, result.Undo = writtenOverall(reports), b.request, b.undoOverall(reports)
	if result.Written != api.WrittenNo && promisesNoWrite(result.Outcome) {
		result.Outcome, result.Message = api.OutcomeIncomplete, "some targets were written and some were not"
	}
	if len(reports) == 0 {
		result.Outcome = api.OutcomeSkipped
		result.Message = "nothing to " + string(b.request.Action) + " in " + b.engine.describeNamespaces()
	}
	result.Message = joinClauses(result.Message, plan.LeftAtZero(b.request, reports))
	return result
}

// suggestRetry sets Retry on the refused reports: one command that lets all of them go ahead.
func (b *batch) suggestRetry(reports []api.ReplicaReport, again []string) {
	var refused []*plan.Plan
	for i, r := range b.runs {
		if reports[i].Outcome == api.OutcomeRefused {
			refused = append(refused, r.plan)
		}
	}
	retry := b.planner.Retry(refused, again)
	for i := range reports {
		if reports[i].Outcome == api.OutcomeRefused {
			reports[i].Retry = retry
		}
	}
}
