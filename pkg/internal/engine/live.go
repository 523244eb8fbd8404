package engine

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// leastRest lets a burst of events be judged once.
const leastRest = 50 * time.Millisecond

// liveView is a snapshot that keeps itself up to date: whatever is read from it is watched from then on.
type liveView struct {
	planner *plan.Planner
	feeds   map[framework.Query]*cluster.Feed
	news    chan struct{}
	// rest grows with the cost of judging, so that a large cluster does not keep a core busy.
	rest time.Duration

	start func(framework.Query, snapshot.Result) *cluster.Feed
	stop  func()
}

func (e *Engine) follow(ctx context.Context, planner *plan.Planner) *liveView {
	ctx, cancel := context.WithCancel(ctx)
	var running errgroup.Group
	view := &liveView{planner: planner, feeds: map[framework.Query]*cluster.Feed{}, news: make(chan struct{}, 1)}
	view.start = func(q framework.Query, first snapshot.Result) *cluster.Feed {
		feed := e.reader().NewFeed(q, view.notify)
		running.Go(snapshot.Recovered(func() { feed.Run(ctx, first) }))
		return feed
	}
	view.stop = func() {
		cancel()
		// A feed that failed only left its result stale, and nothing is concluded without a fresh read.
		_ = running.Wait()
	}
	return view
}

func (v *liveView) notify() {
	select {
	case v.news <- struct{}{}:
	default:
	}
}

// settle takes in the news and evaluates.
func (v *liveView) settle(ctx context.Context, evaluate func()) error {
	store, started := v.planner.Store(), time.Now()
	for q, feed := range v.feeds {
		if result, changed := feed.News(); changed {
			store.Replace(q, result)
		}
	}
	store.Forget()
	v.planner.Snapshot().Now = started
	if err := store.Settle(ctx, evaluate); err != nil {
		return err
	}
	for q, result := range store.Results() {
		followable := q.DryRunPatch == "" && result.State != framework.Denied && result.State != framework.Skipped
		if v.feeds[q] == nil && followable {
			v.feeds[q] = v.start(q, result)
		}
	}
	v.rest = min(max(leastRest, time.Since(started)), time.Second)
	return nil
}

// await returns when there is news or the time is up, and says whether ctx is still alive.
func (v *liveView) await(ctx context.Context, longest time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(longest):
		return true
	case <-v.news:
		return cluster.Pause(ctx, v.rest)
	}
}
