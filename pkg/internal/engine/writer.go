package engine

import (
	"context"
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
