package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// tickInterval is how often a wait is judged without news, since a pod also becomes available with time.
const tickInterval = 500 * time.Millisecond

// waiter follows one run to its end.
type waiter struct {
	*run
	standings []plan.Standing
	// started is when the wait began, and reached when the counts were first all reached.
	started, reached time.Time
	// lost is the first standing in which a count was gone. It stays, even if the count comes back.
	lost *plan.Standing
}

// wait follows the runs until each is reached, lost, at a dead end or out of time.
// Watches say when to look; only a fresh read of everything decides.
func (b *batch) wait(ctx context.Context, w *writer, open []*run) {
	waiters := make([]*waiter, len(open))
	var hints []api.Finding
	for i, r := range open {
		waiters[i] = &waiter{run: r, started: w.deadline().Add(-w.Timeout)}
		hints = append(hints, b.planner.Passing(r.report.Findings)...)
	}
	w.Warn(plan.Tidy(hints))
	deadline := w.deadline()
	settled := func(one *waiter) bool { return one.settled(deadline, w.VerifyFor) }
	view := b.engine.follow(ctx, b.engine.planner())
	defer view.stop()
	for {
		err := view.settle(ctx, func() { judge(view.planner, waiters) })
		if err == nil {
			note(waiters, w)
		}
		if err == nil && all(waiters, settled) {
			var final *plan.Planner
			var reports []api.ReplicaReport
			if final, reports, err = b.engine.lastLook(ctx, waiters); err == nil {
				if note(waiters, w); all(waiters, settled) {
					finish(final, waiters, reports, w.Timeout)
					return
				}
			}
		}
		if err != nil || !view.await(ctx, tickInterval) {
			abandon(waiters, err)
			return
		}
	}
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func judge(planner *plan.Planner, waiters []*waiter) {
	for _, one := range waiters {
		one.standings = one.standings[:0]
		for _, goal := range one.plan.Goals {
			one.standings = append(one.standings, planner.Stand(goal))
		}
	}
}

// note takes in settled standings, and shows them.
func note(waiters []*waiter, w *writer) {
	for _, one := range waiters {
		for i, standing := range one.standings {
			if standing.Outcome != "" && one.lost == nil {
				one.lost = &standing
			}
			if standing.Set {
				one.plan.Goals[i].Awaited = false
			}
		}
		if one.done() && one.reached.IsZero() {
			one.reached = time.Now()
		}
		status := one.status()
		if one.done() && w.VerifyFor > 0 {
			status += fmt.Sprintf(", verifying for %s", w.VerifyFor)
		}
		// The result line says that a lone target is done.
		if status != "" && one.lost == nil && (!one.done() || w.VerifyFor > 0 || len(waiters) > 1) {
			w.Progress(one.report.Target, status)
		}
	}
}

func (w *waiter) done() bool {
	return all(w.standings, func(standing plan.Standing) bool { return standing.Done })
}

func (w *waiter) deadEnd() string {
	for _, standing := range w.standings {
		if standing.DeadEnd != "" && !standing.Done {
			return standing.DeadEnd
		}
	}
	return ""
}

func (w *waiter) settled(deadline time.Time, verifyFor time.Duration) bool {
	now := time.Now()
	verifying := !w.reached.IsZero() && now.Before(w.reached.Add(verifyFor))
	return w.lost != nil || w.deadEnd() != "" || (!verifying && (w.done() || now.After(deadline)))
}

func (w *waiter) status() string {
	var parts []string
	for i, standing := range w.standings {
		status := standing.Status
		if standing.Err != nil {
			status = fmt.Sprintf("cannot be read: %v", standing.Err)
		}
		if name := w.plan.Goals[i].Target.Ref.Display; len(w.standings) > 1 {
			status = name + " " + status
		}
		parts = append(parts, status)
	}
	return strings.Join(parts, "; ")
}

// lastLook reads everything afresh, judges the goals again and works the findings out again.
func (e *Engine) lastLook(ctx context.Context, waiters []*waiter) (*plan.Planner, []api.ReplicaReport, error) {
	planner := e.planner()
	planner.Prefetch(waiters[0].report.Target.Namespace)
	reports := make([]api.ReplicaReport, len(waiters))
	err := planner.Store().Settle(ctx, func() {
		judge(planner, waiters)
		for i, one := range waiters {
			planner.Snapshot().Impatient = !one.done() && one.lost == nil
			reports[i] = planner.Assess(planner.Reload(one.plan.Subject))
		}
	})
	return planner, reports, err
}

func finish(planner *plan.Planner, waiters []*waiter, reports []api.ReplicaReport, timeout time.Duration) {
	for i, one := range waiters {
		if now := reports[i]; now.Outcome == "" {
			one.update(now)
			one.report.Revisions = now.Revisions
			if one.lost != nil || !plan.Impaired(one.report.Findings) {
				one.report.Forecast = now.Forecast
			}
			one.report.Findings = planner.CarryOver(one.report.Findings, now.Findings)
		}
		for _, standing := range one.standings {
			one.report.Findings = plan.Tidy(append(one.report.Findings, standing.Unchecked...))
			if standing.Note != "" {
				one.report.Notes = append(one.report.Notes, standing.Note)
			}
		}
		one.conclude(timeout)
	}
}

func (w *waiter) conclude(timeout time.Duration) {
	unreadable := slices.ContainsFunc(w.standings, func(standing plan.Standing) bool { return standing.Err != nil })
	switch {
	case w.lost != nil:
		w.end(w.lost.Outcome, w.lost.Message)
		w.report.OverwrittenBy = w.lost.By
	case w.done() && w.report.Written == api.WrittenNo:
		w.end(api.OutcomeUnchanged, "")
	case w.done():
		w.end(api.OutcomeScaled, w.summary())
	case w.deadEnd() != "":
		w.end(api.OutcomeNotReached, "waiting cannot help: "+w.deadEnd())
	case unreadable:
		w.end(w.errorOutcome(), "it is not known whether the count was reached: it "+w.status())
	default:
		w.end(api.OutcomeNotReached, fmt.Sprintf("timed out after %s: %s", timeout, w.status()))
	}
}

// summary gives "ready 5/5 (4s)".
func (w *waiter) summary() string {
	if w.status() == "" {
		return ""
	}
	return fmt.Sprintf("%s (%s)", w.status(), duration.HumanDuration(w.reached.Sub(w.started)))
}

func (w *waiter) errorOutcome() api.Outcome {
	if w.report.Written == api.WrittenNo {
		return api.OutcomeFailed
	}
	return api.OutcomeIncomplete
}

// abandon ends a wait that a signal or an internal error cut short.
func abandon(waiters []*waiter, err error) {
	for _, one := range waiters {
		message := "the wait did not finish"
		if err != nil && !Interrupted(err) {
			message += ": " + err.Error()
		}
		one.end(one.errorOutcome(), message)
	}
}
