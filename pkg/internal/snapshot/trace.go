package snapshot

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Gap is a read that a rule needed and did not get. Its Query is zero for content that could not be used.
type Gap struct {
	Query framework.Query
	framework.Read
	// Harmless says that the read was denied, and that nothing suggests it would have changed the answer.
	Harmless bool
}

// Trace is what a piece of evaluation missed.
type Trace struct {
	Gaps    []Gap
	Pending bool
}

func (t *Trace) add(gaps ...Gap) {
	for _, gap := range gaps {
		i := slices.IndexFunc(t.Gaps, func(other Gap) bool { return other.Query == gap.Query })
		if i < 0 || gap.Query == (framework.Query{}) {
			t.Gaps = append(t.Gaps, gap)
		} else {
			t.Gaps[i].Harmless = t.Gaps[i].Harmless && gap.Harmless
		}
	}
}

// Observe runs evaluate and returns its gaps, which are then the caller's to report or drop.
func (s *Store) Observe(evaluate func()) Trace {
	outer := s.trace
	s.trace = Trace{}
	evaluate()
	inner := s.trace
	s.trace = Trace{Gaps: outer.Gaps, Pending: outer.Pending || inner.Pending}
	return inner
}

// Report hands observed gaps on to the enclosing observation.
func (s *Store) Report(gaps []Gap) { s.trace.add(gaps...) }

type remembrance struct {
	value any
	trace Trace
}

// Remember implements [framework.Store].
func (s *Store) Remember(key any, build func() any) any {
	remembered, ok := s.memos[key]
	if !ok {
		remembered.trace = s.Observe(func() { remembered.value = build() })
		s.memos[key] = remembered
	}
	return s.replay(remembered)
}

// Recall implements [memo.Store].
func (s *Store) Recall(key memo.Key) (value any, found bool) {
	remembered, found := s.memos[key]
	return s.replay(remembered), found
}

// replay counts the reads behind a value for its present user too.
func (s *Store) replay(remembered remembrance) any {
	s.trace.add(remembered.trace.Gaps...)
	s.trace.Pending = s.trace.Pending || remembered.trace.Pending
	return remembered.value
}
