package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// signalGrace is how long a write, or its undo, may go on after a signal, so that the report can say what happened.
const signalGrace = 3 * time.Second

// backend makes the individual writes of an execution. Tests replace it.
type backend interface {
	swapFor(step plan.Step) (swap, error)
	remote(ctx context.Context, write *framework.RemoteWrite) framework.RemoteResult
	handBack(ctx context.Context, step *plan.HandBackStep) (wrote bool, err error)
}

// executionResult is how an execution ended.
type executionResult struct {
	written api.WriteState
	// ended is the outcome that cut the plan short. It is "" on success, and when stale is set.
	ended   api.Outcome
	message string
	// stale says that the cluster is no longer as the plan saw it.
	stale    bool
	findings []api.Finding
	notes    []string
	// counted names the objects whose count was written.
	counted []api.Target
	// storedCount is set when admission stored another count than ours.
	storedCount   *int32
	overwrittenBy string
}

// execution runs the steps of one plan, once.
type execution struct {
	backend
	dryRun bool
	// undoable are the steps that have landed.
	undoable []swap
	// edited says that an autoscaler was edited, and may set the count before we do.
	edited bool
	// committed says that a count was written. From then on nothing is rolled back.
	committed bool
	// altered says what admission stored in place of our values.
	altered string

	executionResult
}

func execute(ctx context.Context, on backend, made *plan.Plan, dryRun bool) executionResult {
	x := &execution{backend: on, dryRun: dryRun, executionResult: executionResult{written: api.WrittenNo}}
	for i := 0; i < len(made.Steps); i++ {
		step := made.Joined(i)
		switch {
		case x.altered != "" && made.IsCleanup(i):
			// Admission changed our value, so skip the cleanup: the ledger record is still needed for an undo.
		case step.HandBack != nil:
			x.runHandBack(ctx, step.HandBack)
		case ctx.Err() != nil:
			x.abort(ctx, api.OutcomeFailed, "stopped before the next write")
		case step.Amend != nil:
			x.runAmendment(ctx, step)
		case step.Remote != nil:
			x.runRemote(ctx, step.Remote)
		default:
			x.runSwap(ctx, step, made.YieldsOnConflict(i))
		}
		if x.ended != "" || x.stale {
			return x.executionResult
		}
		if step.With != nil {
			i++
		}
	}
	if x.altered != "" {
		x.ended, x.message, x.overwrittenBy = api.OutcomeOverwritten, x.altered, "admission"
	}
	return x.executionResult
}

func (x *execution) runRemote(ctx context.Context, write *framework.RemoteWrite) {
	if x.dryRun {
		return
	}
	result := x.remote(ctx, write)
	x.findings = append(x.findings, result.Findings...)
	switch {
	case result.Written != api.WrittenNo && result.Written != "":
		x.committed, x.written, x.ended, x.message = true, result.Written, result.Outcome, result.Message
	case result.Outcome != "":
		x.abort(ctx, result.Outcome, result.Message)
	}
}

// runHandBack is best effort and never fails the plan. What it could not hand back stays visible in managedFields.
func (x *execution) runHandBack(ctx context.Context, step *plan.HandBackStep) {
	if x.dryRun || ctx.Err() != nil {
		return
	}
	wrote, err := x.handBack(ctx, step)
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

// runSwap makes one write. With yields, a conflict keeps the other command's entry and the plan goes on.
func (x *execution) runSwap(ctx context.Context, step plan.Step, yields bool) {
	s, err := x.swapFor(step)
	if err != nil {
		x.abort(ctx, api.OutcomeFailed, err.Error())
		return
	}
	result, err := x.commit(ctx, s)
	// If we edited the autoscaler, it may have set our count first. Otherwise another writer did, so plan again.
	if result == alreadyDone && step.Count && !x.edited {
		result = conflicted
	}
	switch {
	case result == landed:
		x.record(step, s)
	case result == alreadyDone:
		x.committed = x.committed || step.Count
	case result == conflicted && yields:
		x.notes = append(x.notes, "another command has changed its record meanwhile, and that record stays")
	case result == conflicted:
		x.abort(ctx, "", "someone else wrote "+s.String())
	case result == uncertain:
		x.endUncertain(step, s, err)
	case step.Entry != nil && step.Entry.Optional:
		x.findings = append(x.findings, plan.NotRecorded(true, err))
	case step.Entry != nil && !cluster.Transient(err) && !apierrors.IsUnauthorized(err):
		x.findings = append(x.findings, plan.NotRecorded(false, err))
		x.abort(ctx, api.OutcomeRefused, "")
	default:
		x.abort(ctx, api.OutcomeFailed, fmt.Sprintf("could not write %s: %v", s, err))
	}
}

func (x *execution) commit(ctx context.Context, s swap) (swapResult, error) {
	if x.dryRun {
		return commitDryRun(ctx, s)
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	return commit(ctx, s)
}

func (x *execution) record(step plan.Step, s swap) {
	if checked, ok := s.(alterable); ok {
		x.noteAltered(step, s, checked)
	}
	if x.dryRun {
		return
	}
	x.written, x.undoable = api.WrittenYes, append(x.undoable, s)
	if step.Count {
		x.committed, x.counted = true, append(x.counted, step.Ref())
	}
	x.edited = x.edited || (step.Fields != nil && !step.Count)
}

func (x *execution) noteAltered(step plan.Step, s swap, checked alterable) {
	ours, stored, altered := checked.altered()
	if !altered {
		return
	}
	verb := "stored"
	if x.dryRun {
		verb = "would store"
	}
	x.altered = joinClauses(x.altered,
		fmt.Sprintf("an admission webhook or policy %s %v in place of %v for %s", verb, stored, ours, s))
	if count, ok := stored.(int64); ok && step.Count {
		x.storedCount = new(int32(count)) //nolint:gosec // The server holds a count to 32 bits.
	}
}

// endUncertain ends a plan whose last write may or may not have landed. It rolls nothing back, because the saved
// records are needed if it did.
func (x *execution) endUncertain(step plan.Step, s swap, err error) {
	x.ended, x.written = api.OutcomeFailed, api.WrittenUnknown
	x.message = fmt.Sprintf("%s may have been written: %v", s, err)
	switch {
	case x.committed:
		x.written, x.message = api.WrittenPartly, "the count was written, and "+x.message
	case !step.Count:
		x.message += "; the count was not written"
	}
}

// abort ends a plan, and rolls back its steps unless a count was written. An empty reason marks the plan as stale, so
// that it is made again.
func (x *execution) abort(ctx context.Context, reason api.Outcome, message string) {
	x.ended, x.message, x.stale = reason, message, reason == ""
	if x.committed {
		x.written, x.message = api.WrittenPartly, joinClauses(countOnlyWritten, message)
		return
	}
	x.written = api.WrittenNo
	if err := x.undo(ctx); err != nil {
		x.ended, x.written, x.stale = api.OutcomeFailed, api.WrittenPartly, false
		x.message = joinClauses(message, fmt.Sprintf("the count was not written, but %v", err))
	}
}

// undo rolls back the landed steps, last first. It stops at the first failure, so that the ledger keeps the value which
// that step replaced.
func (x *execution) undo(ctx context.Context) error {
	ctx, cancel := withGrace(ctx)
	defer cancel()
	for _, s := range slices.Backward(x.undoable) {
		back, ok := s.(reversible)
		if !ok {
			continue
		}
		result, err := commit(ctx, back.reversed())
		if result == rejected || (result == uncertain && !errors.Is(err, errOvertaken)) {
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
