package snapshot

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	// maxRounds is far above the longest real chain, which goes from a pod to its Helm release.
	maxRounds     = 12
	parallelReads = 32
)

// Settle calls evaluate until it misses nothing, and between the calls fetches
// what it missed. Only the last call's results count. It fails when ctx ends.
func (s *Store) Settle(ctx context.Context, evaluate func()) error {
	defer func() { s.exhausted = false }()
	for round := 1; ; round++ {
		s.exhausted = round > maxRounds
		if !s.Observe(evaluate).Pending {
			return nil
		}
		if err := s.FetchWanted(ctx); err != nil {
			return err
		}
	}
}

// FetchWanted runs one round: all that is wanted, in parallel.
func (s *Store) FetchWanted(ctx context.Context) error {
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, q := range s.merge() {
		group.Go(Recovered(func() {
			held := newCollection(q, s.source.Fetch(ctx, q))
			mutex.Lock()
			defer mutex.Unlock()
			s.fetched[q] = held
		}))
	}
	for key, fetch := range s.wantedRemote {
		group.Go(Recovered(func() {
			value, err := fetch(ctx)
			read := framework.Read{State: framework.Loaded}
			if err != nil {
				read = framework.Read{State: framework.Failed, Err: err}
			}
			mutex.Lock()
			defer mutex.Unlock()
			s.remote[key] = remoteResult{value, read}
		}))
	}
	err := group.Wait()
	clear(s.wanted)
	clear(s.wantedRemote)
	maps.DeleteFunc(s.memos, func(_ any, remembered remembrance) bool { return remembered.trace.Pending })
	if err != nil {
		return err
	}
	return context.Cause(ctx)
}

// Recovered turns a panic into an error. In a goroutine it would otherwise end
// the process with status 2, which scripts read as a refusal.
func Recovered(work func()) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		work()
		return nil
	}
}
