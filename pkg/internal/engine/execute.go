package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/ledger"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// signalGrace is how long a write, or its undo, may go on after a signal, so that the report can say what happened.
const signalGrace = 3 * time.Second

// execution runs the steps of one plan, once.
type execution struct {
	reader cluster.Reader
	author func() string
	dryRun bool
	remote func(context.Context, *framework.RemoteWrite) framework.RemoteResult

	// stored holds the ledger texts that earlier steps wrote.
	stored map[[2]string]string
	// undoable are the steps that landed before any count did.
	undoable []swap
	// edited says that an autoscaler was edited, and may set the count before we do.
	edited bool
	// committed says that a count was written. From then on nothing is taken back.
	committed bool

	executed
}

// executed is how an execution ended.
type executed struct {
	written api.WriteState
	// outcome is "" when every step was made, or when the plan has to be made again.
	outcome  api.Outcome
	message  string
	findings []api.Finding
	// stale says that the cluster is no longer as the plan saw it.
	stale bool
}

func (x *execution) run(ctx context.Context, steps []plan.Step) executed {
	x.written, x.stored = api.WrittenNo, map[[2]string]string{}
	for _, step := range steps {
		switch {
		case step.HandBack != nil:
			x.runHandBack(ctx, step.HandBack)
		case ctx.Err() != nil:
			x.abort(ctx, api.OutcomeFailed, "stopped before the next write")
		case step.Remote != nil:
			x.runRemote(ctx, step.Remote)
		default:
			x.runSwap(ctx, step)
		}
		if x.outcome != "" || x.stale {
			break
		}
	}
	return x.executed
}

func (x *execution) runRemote(ctx context.Context, write *framework.RemoteWrite) {
	if x.dryRun {
		return
	}
	result := x.remote(ctx, write)
	x.findings = append(x.findings, result.Findings...)
	wrote := result.Written != api.WrittenNo && result.Written != ""
	if wrote {
		x.committed, x.written = true, result.Written
	}
	switch {
	case result.Outcome == "":
	case wrote:
		x.outcome, x.message = result.Outcome, result.Message
	default:
		x.abort(ctx, result.Outcome, result.Message)
	}
}

// runHandBack cannot fail the plan. What it leaves undone shows in the object's managed fields.
func (x *execution) runHandBack(ctx context.Context, step *plan.HandBackStep) {
	if x.dryRun || ctx.Err() != nil {
		return
	}
	wrote, err := handBack(ctx, x.reader, step)
	if err != nil {
		return
	}
	for _, then := range step.Then {
		if s, err := x.swapFor(then); err == nil {
			result, _ := commit(ctx, s)
			wrote = wrote || result == landed
		}
	}
	if wrote {
		x.written = api.WrittenYes
	}
}

func (x *execution) runSwap(ctx context.Context, step plan.Step) {
	s, err := x.swapFor(step)
	if err != nil {
		x.abort(ctx, api.OutcomeFailed, err.Error())
		return
	}
	result, err := x.commit(ctx, s)
	if result == preempted && step.Count && !x.edited {
		result = conflicted
	}
	switch {
	case result == landed:
		x.record(step, s)
	case result == preempted:
		x.committed = x.committed || step.Count
	case result == conflicted:
		x.abort(ctx, "", "someone else wrote "+s.String())
	case step.Entry != nil && step.Entry.Optional && result == rejected:
		x.findings = append(x.findings, plan.NotRecorded(true, err))
	case result == uncertain:
		x.doubt(step, s, err)
	case step.Entry != nil && apierrors.IsForbidden(err):
		x.findings = append(x.findings, plan.NotRecorded(false, err))
		x.abort(ctx, api.OutcomeRefused, "")
	default:
		x.abort(ctx, api.OutcomeFailed, fmt.Sprintf("could not write %s: %v", s, err))
	}
}

func (x *execution) commit(ctx context.Context, s swap) (fate, error) {
	if x.dryRun {
		return rehearse(ctx, s)
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	return commit(ctx, s)
}

func rehearse(ctx context.Context, s swap) (fate, error) {
	err := s.send(ctx, true)
	if err == nil {
		return landed, nil
	}
	if now, lookErr := s.look(ctx); lookErr == nil && now != stateBefore && !apierrors.IsForbidden(err) {
		return conflicted, nil
	}
	return rejected, err
}

func (x *execution) swapFor(step plan.Step) (swap, error) {
	switch {
	case step.Scale != nil:
		return scaleSwap{x.reader, *step.Scale}, nil
	case step.Fields != nil:
		return newFieldSwap(x.reader, *step.Fields)
	}
	s := entrySwap{x.reader, *step.Entry}
	id := [2]string{s.Namespace, s.Key}
	// A second write of one entry replaces whatever the first one left there.
	if text, again := x.stored[id]; again {
		s.From = text
	}
	x.stored[id] = s.From
	var err error
	if s.To != "" {
		s.To, err = ledger.Stamp(s.To, rand.Text()[:12], x.author(), time.Now())
	}
	return s, err
}

func (x *execution) record(step plan.Step, s swap) {
	if x.dryRun {
		return
	}
	x.written = api.WrittenYes
	x.committed = x.committed || step.Count
	x.edited = x.edited || (step.Fields != nil && !step.Count)
	x.undoable = append(x.undoable, s)
	if entry, ok := s.(entrySwap); ok {
		x.stored[[2]string{entry.Namespace, entry.Key}] = entry.To
	}
}

// doubt ends a plan whose last write may have happened. What was saved before it has to stay.
func (x *execution) doubt(step plan.Step, s swap, err error) {
	x.outcome, x.written = api.OutcomeIncomplete, api.WrittenUnknown
	x.message = fmt.Sprintf("%s may have been written: %v", s, err)
	switch {
	case x.committed:
		x.written, x.message = api.WrittenPartly, "the count was written, and "+x.message
	case !step.Count:
		x.message += "; the count was not written"
	}
}

// abort ends a plan, and takes back its steps unless a count was written. With no outcome, the plan is to be made again.
func (x *execution) abort(ctx context.Context, outcome api.Outcome, message string) {
	x.outcome, x.message, x.stale = outcome, message, outcome == ""
	if x.committed {
		x.written = api.WrittenPartly
		if !x.stale {
			x.outcome, x.message = api.OutcomeIncomplete, joinClauses("the count was written, but not all that goes with it", message)
		}
		return
	}
	if err := x.undo(ctx); err != nil {
		x.outcome, x.written, x.stale = api.OutcomeIncomplete, api.WrittenPartly, false
		x.message = joinClauses(message, fmt.Sprintf("the count was not written, but %v", err))
		return
	}
	x.written = api.WrittenNo
}

// undo stops at the first step that cannot be taken back, so that the record of what that step replaced stays.
func (x *execution) undo(ctx context.Context) error {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	for _, s := range slices.Backward(x.undoable) {
		back, ok := s.(reversible)
		if !ok {
			continue
		}
		if result, err := commit(ctx, back.reversed()); result == rejected || (result == uncertain && !errors.Is(err, errOvertaken)) {
			return fmt.Errorf("the write to %s could not be taken back: %w", s, err)
		}
	}
	return nil
}

func joinClauses(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "; " + second
}

// withGrace returns a context that ends a little after ctx does.
func withGrace(ctx context.Context) (context.Context, func()) {
	graced, cancel := context.WithCancel(context.WithoutCancel(ctx))
	release := context.AfterFunc(ctx, func() { time.AfterFunc(signalGrace, cancel) })
	return graced, func() {
		release()
		cancel()
	}
}
