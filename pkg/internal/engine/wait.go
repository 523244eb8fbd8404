package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

const (
	// tickInterval is how often a wait is evaluated without a watch event, since minReadySeconds passes without one.
	tickInterval = 500 * time.Millisecond
	// longestReadPause bounds the growing pause between fresh reads that fail, or that contradict the watches.
	longestReadPause = 15 * time.Second
	// readGrace is how long a read may outlast --timeout.
	readGrace = 8 * time.Second
	// statusLag is how long an autoscaler may take to show in its status that it moved a count.
	statusLag = 3 * time.Second
)

var errSilent = errors.New("the server did not answer in time")

// waiter follows one run to its end.
type waiter struct {
	*run
	standings []plan.Standing
	// reachedAt is when all counts were first reached. unclaimedAt is when a standing first became Unclaimed.
	reachedAt, unclaimedAt time.Time
	// lost is the first standing whose count was overwritten or workload deleted. It is kept even if the count comes
	// back.
	lost *plan.Standing
	// dips holds the status line from each time that pods became unready after the count was reached.
	dips    []string
	wasDone bool
}

// wait follows the runs until each is reached, lost, at a dead end or out of time.
func (b *batch) wait(ctx context.Context, w *writer, open []*run) {
	waiters := make([]*waiter, len(open))
	var hints []api.Finding
	for i, r := range open {
		waiters[i] = &waiter{run: r}
		hints = append(hints, b.planner.Blockers(r.report.Findings)...)
	}
	w.Warn(plan.Tidy(hints))
	reports, err := b.watch(ctx, w, waiters)
	for i, one := range waiters {
		switch {
		case err == nil:
			one.finish(reports[i], w)
		case Interrupted(err):
			one.end(api.OutcomeFailed, "the wait did not finish")
		default:
			one.end(api.OutcomeFailed, "it is not known whether the count was reached: "+err.Error())
		}
	}
}

// watch blocks until the wait is over, and returns the final reports. Watches can lag, so they only trigger
// [batch.confirm], whose fresh read decides.
func (b *batch) watch(ctx context.Context, w *writer, waiters []*waiter) ([]api.ReplicaReport, error) {
	deadline := w.deadline()
	settled := func(one *waiter) bool { return one.settled(deadline, w.VerifyFor) }
	over := func() bool {
		return all(waiters, settled) || (b.failFast && slices.ContainsFunc(waiters, (*waiter).hopeless))
	}
	view := b.engine.follow(ctx, b.engine.planner())
	defer view.stop()
	reads := readPacer{deadline: deadline}
	for {
		err := withReadDeadline(ctx, deadline, func(ctx context.Context) error {
			return view.settle(ctx, func() { updateStandings(view.planner, waiters) })
		})
		if err != nil {
			return nil, err
		}
		reportProgress(waiters, w)
		if over() && reads.allow(time.Now()) {
			reports, err := b.confirm(ctx, deadline, waiters)
			if err != nil {
				return nil, err
			}
			reportProgress(waiters, w)
			if over() {
				return reports, nil
			}
		}
		if !view.await(ctx, tickInterval) {
			return nil, context.Cause(ctx)
		}
	}
}

// readPacer backs off between fresh reads, since each sends about twenty requests to a server that may be overloaded.
type readPacer struct {
	deadline, next time.Time
	pause          time.Duration
}

func (p *readPacer) allow(now time.Time) bool {
	if now.Before(p.next) && now.Before(p.deadline) {
		return false
	}
	p.pause = min(max(2*p.pause, tickInterval), longestReadPause)
	p.next = now.Add(p.pause)
	return true
}

// withReadDeadline keeps a server that does not answer from holding a wait long past its deadline.
func withReadDeadline(ctx context.Context, deadline time.Time, read func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, max(time.Until(deadline), 0)+readGrace, errSilent)
	defer cancel()
	return read(ctx)
}

// confirm reads everything again without the watches, updates the standings, and returns new reports.
func (b *batch) confirm(ctx context.Context, deadline time.Time, waiters []*waiter) ([]api.ReplicaReport, error) {
	planner, reports := b.engine.plannerFor(b.where((*run).open)), make([]api.ReplicaReport, len(waiters))
	err := withReadDeadline(ctx, deadline, func(ctx context.Context) error {
		return planner.Store().Settle(ctx, func() {
			planner.Snapshot().Impatient = false
			updateStandings(planner, waiters)
			for i, one := range waiters {
				givingUp := one.hopeless() || !time.Now().Before(deadline)
				planner.Snapshot().Impatient = givingUp && !one.done() && one.lost == nil
				reports[i] = planner.Assess(planner.Reload(one.plan.Subject))
			}
		})
	})
	return reports, err
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func updateStandings(planner *plan.Planner, waiters []*waiter) {
	for _, one := range waiters {
		one.standings = one.standings[:0]
		for _, goal := range one.plan.Goals {
			one.standings = append(one.standings, planner.StandingOf(goal))
		}
	}
}

// reportProgress has each waiter observe its standings, and prints its status.
func reportProgress(waiters []*waiter, w *writer) {
	for _, one := range waiters {
		one.observe(time.Now())
		status := one.status()
		switch {
		case one.lost != nil, one.done() && w.VerifyFor == 0:
			status = ""
		case one.done():
			status += fmt.Sprintf(", verifying for %s", w.VerifyFor)
		}
		w.Progress(one.report.Target, status)
	}
}

// observe records when the count was reached, when it was lost, and when pods became unready again.
func (w *waiter) observe(now time.Time) {
	if !w.any(func(standing plan.Standing) bool { return standing.Unclaimed }) {
		w.unclaimedAt = time.Time{}
	} else if w.unclaimedAt.IsZero() {
		w.unclaimedAt = now
	}
	for i, standing := range w.standings {
		certain := !standing.Unclaimed || now.Sub(w.unclaimedAt) >= statusLag
		if standing.Outcome != "" && certain && w.lost == nil {
			w.lost = &standing
		}
		if standing.Set {
			w.plan.Goals[i].Awaited = false
		}
	}
	if w.done() && w.reachedAt.IsZero() {
		w.reachedAt = now
	}
	fellShort := func(standing plan.Standing) bool { return standing.Set && !standing.Done && standing.Err == nil }
	if w.wasDone && w.any(fellShort) {
		w.dips = append(w.dips, w.status())
	}
	w.wasDone = w.done()
}

func (w *waiter) any(holds func(plan.Standing) bool) bool {
	return slices.ContainsFunc(w.standings, holds)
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

func (w *waiter) hopeless() bool { return w.lost != nil || w.deadEnd() != "" }

// settled says whether the wait is over for this run.
func (w *waiter) settled(deadline time.Time, verifyFor time.Duration) bool {
	if w.hopeless() {
		return true
	}
	now := time.Now()
	verifying := !w.reachedAt.IsZero() && now.Before(w.reachedAt.Add(verifyFor))
	if verifying || !w.unclaimedAt.IsZero() {
		return false
	}
	return w.done() || now.After(deadline)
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

// finish sets the run's outcome, and merges in the report from [batch.confirm].
func (w *waiter) finish(now api.ReplicaReport, options *writer) {
	w.conclude(options.deadline().Add(-options.Timeout), options.Timeout)
	if now.Outcome == "" {
		w.review(now, plan.Review{Before: w.findingsBefore(), Waited: true})
	} else if w.lost != nil {
		// The target is gone, and its counts with it.
		counts := api.Replicas{PodsPerReplica: w.report.Replicas.PodsPerReplica, Unit: w.report.Replicas.Unit}
		w.update(api.ReplicaReport{Replicas: counts})
	}
	for _, standing := range w.standings {
		w.report.Findings = plan.Tidy(append(w.report.Findings, standing.Unchecked...))
		if standing.Note != "" {
			w.report.Notes = append(w.report.Notes, standing.Note)
		}
	}
	if len(w.dips) > 0 && options.VerifyFor > 0 {
		times := "once"
		if len(w.dips) > 1 {
			times = fmt.Sprintf("%d times", len(w.dips))
		}
		w.report.Notes = append(w.report.Notes,
			fmt.Sprintf("the pods fell short %s after the count was reached, last with %s", times, w.dips[len(w.dips)-1]))
	}
}

func (w *waiter) conclude(started time.Time, timeout time.Duration) {
	switch {
	case w.lost != nil:
		w.end(w.lost.Outcome, w.lost.Message)
		w.report.OverwrittenBy = w.lost.By
	case len(w.standings) == 0:
	case w.done():
		w.reached = true
		if status := w.status(); status != "" {
			w.report.Message = fmt.Sprintf("%s (%s)", status, duration.HumanDuration(w.reachedAt.Sub(started)))
		}
	case w.deadEnd() != "":
		w.end(api.OutcomeNotReached, "waiting cannot help: "+w.deadEnd())
	case w.any(func(standing plan.Standing) bool { return standing.Err != nil }):
		w.end(api.OutcomeFailed, "it is not known whether the count was reached: it "+w.status())
	case time.Since(started) < timeout:
		w.end(api.OutcomeNotReached, "still under way when the wait ended for another target: "+w.status())
	default:
		w.end(api.OutcomeNotReached, fmt.Sprintf("timed out after %s: %s", timeout, w.status()))
	}
}
