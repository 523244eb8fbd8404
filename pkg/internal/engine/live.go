package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const (
	// minDebounce is the shortest pause after a watch event, so that a burst of events causes one evaluation.
	minDebounce = 50 * time.Millisecond
	// waitPollInterval is how often a wait reads again what it cannot watch.
	waitPollInterval = time.Second
)

// liveView keeps a snapshot up to date by watching everything that the last evaluation read.
type liveView struct {
	planner *plan.Planner
	feeds   map[framework.Query]runningFeed
	news    chan struct{}
	// debounce grows with the time that an evaluation takes, so that a large cluster does not keep a core busy.
	debounce     time.Duration
	pollInterval time.Duration
	// stale says why what was last evaluated may be out of date.
	stale error

	start   func(framework.Query, snapshot.Result) runningFeed
	running sync.WaitGroup
}

type runningFeed struct {
	*cluster.Feed
	cancel context.CancelFunc
}

func (e *Engine) follow(ctx context.Context, planner *plan.Planner) *liveView {
	view := &liveView{
		planner: planner, feeds: map[framework.Query]runningFeed{}, news: make(chan struct{}, 1), pollInterval: waitPollInterval,
	}
	view.start = func(q framework.Query, first snapshot.Result) runningFeed {
		ctx, cancel := context.WithCancel(ctx)
		feed := e.reader().NewFeed(q, view.notify)
		view.running.Go(func() { feed.Run(ctx, first, view.pollInterval) })
		return runningFeed{feed, cancel}
	}
	return view
}

func (v *liveView) stop() {
	for _, feed := range v.feeds {
		feed.cancel()
	}
	v.running.Wait()
}

func (v *liveView) notify() {
	select {
	case v.news <- struct{}{}:
	default:
	}
}

// settle copies the watches' updates into the snapshot, evaluates, and starts and stops watches to match what was read.
func (v *liveView) settle(ctx context.Context, evaluate func()) error {
	store, started := v.planner.Store(), time.Now()
	v.stale = nil
	for q, feed := range v.feeds {
		// Call Err before News: if the error has cleared by then, News includes what the feed had missed.
		v.stale = cmp.Or(v.stale, feed.Err())
		if result, changed := feed.News(); changed {
			store.Replace(q, result)
		}
	}
	v.planner.Snapshot().Now = started
	if err := store.SettleAndPrune(ctx, evaluate); err != nil {
		return err
	}
	results := store.Results()
	for q, feed := range v.feeds {
		if _, needed := results[q]; !needed {
			feed.cancel()
			delete(v.feeds, q)
		}
	}
	for q, result := range results {
		followable := !q.DryRun() && result.State != framework.Denied && result.State != framework.Skipped
		if _, followed := v.feeds[q]; !followed && followable {
			v.feeds[q] = v.start(q, result)
		}
	}
	v.debounce = min(max(minDebounce, time.Since(started)), time.Second)
	return nil
}

// await blocks until a watch has an update or longest has passed. It returns false if ctx has ended.
func (v *liveView) await(ctx context.Context, longest time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(longest):
		return true
	case <-v.news:
		return cluster.Pause(ctx, v.debounce)
	}
}
