package snapshot

import "maps"

// Fork returns a store with the same results, for another goroutine. Nothing may be fetched until [Store.Join].
func (s *Store) Fork() *Store {
	fork := NewStore(s.source)
	fork.SkipDetail, fork.SkipBeyondTable, fork.SkipInventory = s.SkipDetail, s.SkipBeyondTable, s.SkipInventory
	fork.remote, fork.exhausted = s.remote, s.exhausted
	for q, held := range s.fetched {
		fork.fetched[q] = &collection{Result: held.Result, query: held.query}
	}
	return fork
}

// Join takes over what a fork has asked for and missed.
func (s *Store) Join(fork *Store) {
	for q, held := range fork.fetched {
		if own := s.fetched[q]; own != nil {
			own.asked = own.asked || held.asked
		} else {
			s.fetched[q] = held
		}
	}
	maps.Copy(s.wanted, fork.wanted)
	maps.Copy(s.wantedRemote, fork.wantedRemote)
	s.Report(fork.trace.Gaps)
	s.trace.Pending = s.trace.Pending || fork.trace.Pending
}
