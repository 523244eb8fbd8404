package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const (
	parallelWrites = 8
	// planAttempts is enough for twenty commands that race for one target.
	planAttempts = 25
)

var errContended = errors.New("someone else keeps writing it between our check and our write")

// Scale checks every target, and only if all pass writes and waits.
func (e *Engine) Scale(ctx context.Context, targets Targets, request plan.Request, options WriteOptions) Result {
	w := e.newWriter(ctx, options)
	b, failure := e.planScale(ctx, targets, request)
	if b == nil {
		for i := range failure.Items {
			failure.Items[i].Written = api.WrittenNo
		}
		return failure
	}
	if len(b.runs) == 0 {
		result := b.result()
		result.Outcome, result.Message = api.OutcomeSkipped, "nothing to "+string(request.Action)+" in namespace "+targets.Namespace
		return result
	}
	// One workload that cannot start must not keep a whole namespace parked.
	resuming := request.All && request.Action == framework.ActionStart
	if resuming || !b.holdBack() {
		var group errgroup.Group
		group.SetLimit(parallelWrites)
		for _, alike := range byWorkloads(b.openRuns()) {
			group.Go(func() error {
				guard(alike, func() { e.write(ctx, w, alike[0]) })
				for _, r := range alike[1:] {
					r.share(alike[0])
				}
				return nil
			})
		}
		_ = group.Wait()
	}
	return b.conclude(ctx, w, request)
}

// planScale returns no batch, and the failure instead, when there is nothing to plan for.
func (e *Engine) planScale(ctx context.Context, targets Targets, request plan.Request) (*batch, Result) {
	b := &batch{engine: e}
	g, err := e.gather(ctx, targets, func(g *gathered) {
		b.runs = nil
		for _, made := range g.planner.MakeAll(g.subjects, request) {
			b.runs = append(b.runs, newRun(made))
		}
	})
	if err == nil {
		err = g.unfitFor(request, targets)
	}
	if err != nil {
		return nil, Failure(ctx, targets, err)
	}
	b.planner = g.planner
	b.wrap = func(reports []api.ReplicaReport) Result { return g.result(targets, reports) }
	return b, Result{}
}

// unfitFor says why the subjects as a whole cannot take the request.
func (g *gathered) unfitFor(request plan.Request, targets Targets) error {
	for _, gap := range g.gaps {
		if gap.State == framework.Failed && gap.Query != (framework.Query{}) {
			return fmt.Errorf("not every target could be found: %s", g.planner.GapFindings([]snapshot.Gap{gap})[0].Message)
		}
	}
	// An empty namespace is parked already, but a selector that matches nothing is a mistake.
	if len(g.subjects) == 0 && (request.Action == framework.ActionSet || !request.All) {
		return errors.New("no objects passed to scale: nothing matches")
	}
	if request.Action != framework.ActionSet {
		return nil
	}
	if request.ResourceVersion != "" && len(g.subjects) > 1 {
		return errors.New("--resource-version cannot be used with several targets")
	}
	components := map[[2]string][]string{}
	for _, subject := range g.subjects {
		if ref := subject.Ref; ref.Component != "" && targets.Component == "" {
			parent := [2]string{ref.Namespace, ref.Display}
			components[parent] = append(components[parent], ref.Component)
		}
	}
	for _, subject := range g.subjects {
		if names := components[[2]string{subject.Ref.Namespace, subject.Ref.Display}]; len(names) > 1 {
			return fmt.Errorf("%s has a count for each component: name one with --component (%s)", subject.Ref.Display, strings.Join(names, ", "))
		}
	}
	return nil
}

// write carries a run's plan out. When someone else wrote first, it checks again and makes a new plan.
func (e *Engine) write(ctx context.Context, w *writer, r *run) {
	for attempt := 1; r.open(); attempt++ {
		result := w.execute(ctx, r.plan)
		if r.take(result); !result.stale {
			return
		}
		err := pauseBeforeReplan(ctx, attempt)
		if err == nil {
			err = e.replan(ctx, r)
		}
		if err != nil {
			r.take(executed{written: api.WrittenNo, outcome: api.OutcomeFailed, message: err.Error()})
		}
	}
}

func pauseBeforeReplan(ctx context.Context, attempt int) error {
	if attempt == planAttempts {
		return errContended
	}
	cluster.Pause(ctx, rand.N(time.Duration(attempt)*20*time.Millisecond)) //nolint:gosec // It only spreads racing commands out.
	return context.Cause(ctx)
}

func (e *Engine) replan(ctx context.Context, r *run) error {
	planner, request := e.planner(), r.plan.Request
	if r.report.Written != api.WrittenNo {
		// They held when the count was written, and our own write has ended them.
		request.CurrentReplicas, request.ResourceVersion = nil, ""
	}
	planner.Prefetch(r.plan.Subject.Ref.Namespace)
	var made *plan.Plan
	err := planner.Store().Settle(ctx, func() { made = planner.Make(planner.Reload(r.plan.Subject), request) })
	if err == nil {
		r.adopt(made)
	}
	return err
}
