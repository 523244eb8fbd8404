package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// The values of --dry-run that write nothing.
const (
	DryRunClient = "client"
	DryRunServer = "server"
)

// WriteOptions say how plans are carried out.
type WriteOptions struct {
	// DryRun is "" for a real write.
	DryRun string
	// Timeout is how long to wait for the counts, or 0 not to.
	Timeout time.Duration
	// VerifyFor is how long a reached count is watched further.
	VerifyFor time.Duration
	// Again is the command's verb, arguments and own flags but --allow, for suggesting it again.
	Again []string
	// FallbackAuthor stands in the ledger when the cluster does not say who we are.
	FallbackAuthor string

	// Progress is told the state of each wait, from any goroutine.
	Progress func(target api.Target, status string)
	// Warn is told, before a wait, what may hold it up.
	Warn func(findings []api.Finding)
}

// run is one plan on its way through checks, writes and the wait.
type run struct {
	plan   *plan.Plan
	report api.ReplicaReport
}

func newRun(made *plan.Plan) *run {
	r := &run{report: api.ReplicaReport{Written: api.WrittenNo}}
	r.adopt(made)
	return r
}

// adopt takes a new plan for the same subject, and keeps what earlier ones wrote.
func (r *run) adopt(made *plan.Plan) {
	earlier := r.report
	r.plan, r.report = made, made.Report
	r.report.Written = earlier.Written
	if earlier.Written == api.WrittenNo {
		return
	}
	r.report.Replicas.Previous = earlier.Replicas.Previous
	if r.failed() {
		r.end(api.OutcomeIncomplete, joinClauses("the count was written, but not all that goes with it", made.Report.Message))
	}
}

func (r *run) open() bool { return r.report.Outcome == "" }

func (r *run) failed() bool {
	return r.report.Outcome == api.OutcomeFailed || r.report.Outcome == api.OutcomeRefused
}

func (r *run) end(outcome api.Outcome, message string) {
	r.report.Outcome, r.report.Message = outcome, message
}

// take notes how an execution of the plan ended.
func (r *run) take(result executed) {
	r.report.Findings = plan.Tidy(append(r.report.Findings, result.findings...))
	earlier := r.report.Written
	switch {
	case result.written != api.WrittenNo:
		r.report.Written = result.written
	case earlier != api.WrittenNo && result.outcome != "":
		result.outcome = api.OutcomeIncomplete
	case earlier != api.WrittenNo && !result.stale:
		r.report.Written = api.WrittenYes
	}
	if result.outcome != "" {
		r.end(result.outcome, result.message)
	}
}

// batch is the runs of one command.
type batch struct {
	engine  *Engine
	planner *plan.Planner
	runs    []*run
	wrap    func([]api.ReplicaReport) Result
}

// writer is what every execution of a command shares.
type writer struct {
	WriteOptions
	engine *Engine
	author func() string
	// deadline starts with the first wait, which may be that of a remote write.
	deadline func() time.Time
}

func (e *Engine) newWriter(ctx context.Context, options WriteOptions) *writer {
	e.NoAdmission = options.DryRun == DryRunClient
	w := &writer{WriteOptions: options, engine: e, author: func() string { return options.FallbackAuthor }}
	w.deadline = sync.OnceValue(func() time.Time { return time.Now().Add(options.Timeout) })
	if options.DryRun == "" {
		w.author = sync.OnceValue(func() string {
			if user, err := e.Client.User(ctx); err == nil && user != "" {
				return user
			}
			return options.FallbackAuthor
		})
		// Asked beside the first reads, so that it costs no round trip.
		go w.author()
	}
	return w
}

func (w *writer) execute(ctx context.Context, made *plan.Plan) executed {
	if w.DryRun == DryRunClient {
		return executed{written: api.WrittenNo}
	}
	x := &execution{reader: w.engine.reader(), author: w.author, dryRun: w.DryRun == DryRunServer}
	x.remote = func(ctx context.Context, write *framework.RemoteWrite) framework.RemoteResult {
		if w.Timeout > 0 {
			var cancel func()
			ctx, cancel = context.WithDeadline(ctx, w.deadline())
			defer cancel()
		}
		return write.Do(ctx, w.Timeout > 0, func(status string) { w.Progress(made.Subject.Ref, status) })
	}
	return x.run(ctx, made.Steps)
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
			if len(errs) == 0 || !b.planner.Passable(errs) {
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
		b.wait(ctx, w, open)
	default:
		b.refresh(ctx, open)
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

// update replaces the counts and sources from before the write.
func (r *run) update(now api.ReplicaReport) {
	now.Replicas.Previous, now.Replicas.Requested = r.report.Replicas.Previous, r.report.Replicas.Requested
	r.report.Replicas, r.report.Source, r.report.Sources, r.report.WrittenBy = now.Replicas, now.Source, now.Sources, now.WrittenBy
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
