// Package snapshot holds what has been read, answers the rules' queries from
// it, and fetches what they miss in a few parallel rounds.
package snapshot

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Source is where a store's objects come from: a cluster, or manifests.
type Source interface {
	APIKind(kind schema.GroupKind) (framework.APIKind, bool)
	// Unserved is the answer for a kind that APIKind does not know.
	Unserved(kind schema.GroupKind) framework.Read
	// Fetch is called from several goroutines.
	Fetch(ctx context.Context, q framework.Query) Result
}

// Result is a fetched query.
type Result struct {
	Objects []framework.Object
	framework.Read
	// ResourceVersion is where a watch of a list starts.
	ResourceVersion string
}

// Store implements [framework.Store]. It is for one goroutine at a time.
type Store struct {
	// SkipDetail, SkipBeyondTable and SkipInventory make queries with that mark Skipped.
	SkipDetail, SkipBeyondTable, SkipInventory bool

	source  Source
	fetched map[framework.Query]*collection
	remote  map[string]remoteResult
	memos   map[any]remembrance
	trace   Trace

	wanted       map[framework.Query]bool
	wantedRemote map[string]func(context.Context) (any, error)
	// exhausted turns what is still pending into failures, once the rounds have run out.
	exhausted bool
}

var _ framework.Store = (*Store)(nil)

type remoteResult struct {
	value any
	read  framework.Read
}

var errTooManyRounds = errors.New("it depends on too long a chain of other reads")

// NewStore returns an empty store.
func NewStore(source Source) *Store {
	return &Store{
		source:       source,
		fetched:      map[framework.Query]*collection{},
		remote:       map[string]remoteResult{},
		memos:        map[any]remembrance{},
		wanted:       map[framework.Query]bool{},
		wantedRemote: map[string]func(context.Context) (any, error){},
	}
}

// APIKind implements [framework.Store].
func (s *Store) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	return s.source.APIKind(kind)
}

// lookUp answers a query from what has been fetched, or has it fetched in the next round.
func (s *Store) lookUp(q framework.Query) ([]framework.Object, framework.Read) {
	if s.skips(q) {
		return nil, framework.Read{State: framework.Skipped}
	}
	optional, speculative := q.Optional, q.Speculative
	q, served := s.normalize(q)
	manifests, offline := s.source.(*Manifests)
	if offline && served && s.covering(q) == nil {
		// Manifests are at hand, so the rules need not run again for them.
		all := q
		for list := range wider(q) {
			all = list
		}
		s.fetched[all] = newCollection(all, manifests.Fetch(context.Background(), all))
	}
	var objects []framework.Object
	var read framework.Read
	if !served {
		read = s.source.Unserved(q.Kind)
	} else if from := s.covering(q); from != nil {
		objects, read = from.answer(q)
	} else if from := s.fetched[framework.Query{Kind: q.Kind}]; q.Footprint && from != nil && from.State == framework.Loaded {
		objects, read = from.onNode(q)
	} else if from := s.limited(q); optional && from != nil {
		objects, read = from.answer(q)
	} else if read = s.miss(); read.State == framework.Pending {
		s.wanted[q] = true
	}
	if offline && read.State == framework.Absent {
		read.State = framework.Skipped
	}
	if !optional && (read.State == framework.Denied || read.State == framework.Failed) {
		s.trace.add(Gap{Query: q, Read: read, Harmless: speculative && read.State == framework.Denied})
	}
	return objects, read
}

// Fetched implements [framework.Store].
func (s *Store) Fetched(key string, fetch func(context.Context) (any, error)) (any, framework.Read) {
	if result, ok := s.remote[key]; ok {
		return result.value, result.read
	}
	read := s.miss()
	if read.State == framework.Pending {
		s.wantedRemote[key] = fetch
	}
	return nil, read
}

// Distrust implements [framework.Store].
func (s *Store) Distrust(err error) {
	s.trace.add(Gap{Read: framework.Read{State: framework.Failed, Err: err}})
}

// Want adds queries to the next round, although no rule has asked for them yet.
func (s *Store) Want(queries ...framework.Query) {
	for _, q := range queries {
		if s.skips(q) {
			continue
		}
		if q, served := s.normalize(q); served && s.covering(q) == nil {
			s.wanted[q] = true
		}
	}
}

// Results returns every fetched query with its result.
func (s *Store) Results() map[framework.Query]Result {
	results := make(map[framework.Query]Result, len(s.fetched))
	for q, held := range s.fetched {
		results[q] = held.Result
	}
	return results
}

// Replace gives a query a newer result.
func (s *Store) Replace(q framework.Query, result Result) {
	s.fetched[q] = newCollection(q, result)
	clear(s.memos)
}

// Expire makes the next round fetch again whatever may hold one of the named objects.
// A list with a limit, or of footprints, is only of their surroundings, and stays.
func (s *Store) Expire(objects map[framework.Query]bool) {
	kinds := map[schema.GroupKind]bool{}
	for object := range objects {
		kinds[object.Kind] = true
	}
	for q := range s.fetched {
		named := objects[framework.Query{Kind: q.Kind, Namespace: q.Namespace, Name: q.Name}]
		if !q.DryRun() && !q.Footprint && q.Limit == 0 && (named || (q.Name == "" && kinds[q.Kind])) {
			delete(s.fetched, q)
			s.wanted[q] = true
		}
	}
	s.Forget()
}

// Forget drops what the rules have remembered, which may depend on the time.
func (s *Store) Forget() { clear(s.memos) }

func (s *Store) skips(q framework.Query) bool {
	return (q.Detail && s.SkipDetail) || (q.BeyondTable && s.SkipBeyondTable) || (q.Inventory && s.SkipInventory)
}

func (s *Store) miss() framework.Read {
	if s.exhausted {
		return framework.Read{State: framework.Failed, Err: errTooManyRounds}
	}
	s.trace.Pending = true
	return framework.Read{State: framework.Pending}
}

// normalize makes queries that ask for the same thing equal.
func (s *Store) normalize(q framework.Query) (framework.Query, bool) {
	kind, served := s.source.APIKind(q.Kind)
	q.Optional, q.Speculative, q.Detail, q.BeyondTable, q.Inventory = false, false, false, false, false
	if q.Version == kind.Version {
		q.Version = ""
	}
	if served && !kind.Namespaced {
		q.Namespace = ""
	}
	if q.Name == "" && q.Within == q.Labels {
		q.Within = ""
	}
	return q, served
}
