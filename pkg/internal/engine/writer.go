package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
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
	// Again is the command's verb, arguments and own flags except --allow. A suggested retry starts with it.
	Again []string
	// FallbackAuthor is recorded in the ledger if the API server does not say who the user is.
	FallbackAuthor string

	// Progress is told the state of each wait, from any goroutine. It is "" for one that is over.
	Progress func(target api.Target, status string)
	// Warn is told, before a wait, what may hold it up.
	Warn func(findings []api.Finding)
}

// writer is what every execution of a command shares.
type writer struct {
	WriteOptions
	engine *Engine
	author func() string
	// deadline starts with the first wait, which may be that of a remote write.
	deadline func() time.Time
	// amended holds a *sharedObject for the UID of each object that is amended.
	amended *sync.Map
}

func (e *Engine) newWriter(ctx context.Context, options WriteOptions) *writer {
	e.NoAdmission = options.DryRun == DryRunClient
	w := &writer{WriteOptions: options, engine: e, amended: new(sync.Map), author: func() string { return options.FallbackAuthor }}
	w.deadline = lazyDeadline(options.Timeout)
	if options.DryRun == "" {
		w.author = sync.OnceValue(func() string {
			var user string
			// Whatever goes wrong, the fallback will do.
			_ = snapshot.Recovered(func() { user, _ = e.Client.User(ctx) })()
			return cmp.Or(user, options.FallbackAuthor)
		})
		// Look the user up during the first reads, so that it costs no extra round trip.
		go w.author()
	}
	return w
}

// lazyDeadline returns a deadline whose timeout starts at the first call.
func lazyDeadline(timeout time.Duration) func() time.Time {
	return sync.OnceValue(func() time.Time { return time.Now().Add(timeout) })
}

// write carries out the plan of the first run, on behalf of all.
func (w *writer) write(ctx context.Context, alike ...*run) {
	result := w.execute(ctx, alike[0].plan)
	for _, r := range alike {
		r.share(alike[0])
		r.recordResult(result)
	}
}

func (w *writer) execute(ctx context.Context, made *plan.Plan) executionResult {
	if w.DryRun == DryRunClient {
		return executionResult{written: api.WrittenNo}
	}
	backend := &liveBackend{writer: w, target: made.Subject.Ref, texts: map[[2]string]string{}}
	return execute(ctx, backend, made, w.DryRun == DryRunServer)
}

// liveBackend makes the writes of one plan.
type liveBackend struct {
	*writer
	target api.Target
	// texts holds the ledger entries that the plan's steps have left.
	texts map[[2]string]string
}

func (b *liveBackend) swapFor(step plan.Step) (swap, error) {
	switch reader := b.engine.reader(); {
	case step.Scale != nil:
		return &scaleSwap{reader: reader, ScaleStep: *step.Scale}, nil
	case step.Amend != nil:
		return b.newAmendSwap(*step.Amend)
	case step.Fields != nil:
		return newFieldSwap(reader, *step.Fields)
	default:
		return newEntrySwap(reader, step, b.author(), b.texts)
	}
}

func (b *liveBackend) remote(ctx context.Context, write *framework.RemoteWrite) framework.RemoteResult {
	if b.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithDeadline(ctx, b.deadline())
		defer cancel()
	}
	return write.Do(ctx, b.Timeout > 0, func(status string) { b.Progress(b.target, status) })
}
