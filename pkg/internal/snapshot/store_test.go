package snapshot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// recordingSource serves 3 namespaces of 10 objects for every kind, and notes what it is asked.
type recordingSource struct {
	denies func(framework.Query) bool

	mutex sync.Mutex
	asked []framework.Query
}

func (*recordingSource) APIKind(kind schema.GroupKind) (framework.APIKind, bool) {
	return framework.APIKind{GroupVersionKind: kind.WithVersion("v1"), Namespaced: true}, true
}

func (*recordingSource) Unserved(schema.GroupKind) framework.Read {
	return framework.Read{State: framework.Absent}
}

func (r *recordingSource) Fetch(_ context.Context, q framework.Query) Result {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.asked = append(r.asked, q)
	if r.denies != nil && r.denies(q) {
		return Result{Read: framework.Read{State: framework.Denied, Err: errors.New("denied")}}
	}
	var objects []framework.Object
	for i := range 30 {
		objects = append(objects, &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			Namespace: fmt.Sprint("ns", i/10), Name: fmt.Sprint("app", i%10), Labels: map[string]string{"app": fmt.Sprint("app", i%10)},
		}})
	}
	return Select(objects, q)
}

func queries(kind string, namespaces, names int, byName bool) []framework.Query {
	var all []framework.Query
	for i := range namespaces * names {
		q := framework.Query{Kind: schema.GroupKind{Kind: kind}, Namespace: fmt.Sprint("ns", i/names), Labels: fmt.Sprint("app=app", i%names)}
		if byName {
			q.Name, q.Labels = fmt.Sprint("app", i%names), ""
		}
		all = append(all, q)
	}
	return all
}

func TestNarrowReadsAreMergedAndAnsweredAlike(t *testing.T) {
	noClusterWide := func(q framework.Query) bool { return q.Namespace == "" }
	noLists := func(q framework.Query) bool { return q.Name == "" }
	for name, c := range map[string]struct {
		queries  []framework.Query
		denies   func(framework.Query) bool
		requests int
	}{
		"a few stay apart":            {queries("Pod", 1, 3, false), nil, 3},
		"many in a namespace":         {queries("Pod", 1, 10, false), nil, 1},
		"many in a cluster":           {queries("Pod", 3, 10, true), nil, 1},
		"a role for each namespace":   {queries("Pod", 3, 10, false), noClusterWide, 1 + 3},
		"a role that may only get":    {queries("Pod", 1, 10, true), noLists, 1 + 10},
		"secrets are never listed":    {queries("Secret", 1, 10, true), nil, 10},
		"definitions are not, either": {queries("CustomResourceDefinition", 1, 10, true), nil, 10},
	} {
		source := &recordingSource{denies: c.denies}
		store := NewStore(source)
		var wrong []framework.Query
		err := store.Settle(t.Context(), func() {
			wrong = slices.DeleteFunc(slices.Clone(c.queries), func(q framework.Query) bool {
				objects, _ := store.Objects(q)
				return len(objects) == 1 && objects[0].GetNamespace() == q.Namespace &&
					(objects[0].GetName() == q.Name || "app="+objects[0].GetName() == q.Labels)
			})
		})
		if err != nil || len(wrong) > 0 || len(source.asked) != c.requests {
			t.Errorf("%s: %d requests, want %d; wrong answers to %v; %v", name, len(source.asked), c.requests, wrong, err)
		}
	}
}

func TestAMemoReportsItsGapsToEveryUser(t *testing.T) {
	store := NewStore(&recordingSource{denies: func(framework.Query) bool { return true }})
	q := queries("Pod", 1, 1, false)[0]
	var first, second, optional Trace
	use := func() { store.Remember("index", func() any { _, read := store.Objects(q); return read }) }
	err := store.Settle(t.Context(), func() {
		first, second = store.Observe(use), store.Observe(use)
		optional = store.Observe(func() { store.Objects(framework.Query{Kind: q.Kind, Optional: true}) })
	})
	if err != nil || len(first.Gaps) != 1 || len(second.Gaps) != 1 || len(optional.Gaps) != 0 {
		t.Errorf("gaps: %v, %v and %v; %v", first, second, optional, err)
	}
}

func TestAnEndlessChainOfReadsEnds(t *testing.T) {
	store := NewStore(&recordingSource{})
	var last framework.Read
	err := store.Settle(t.Context(), func() {
		for i := 0; i == 0 || last.Known(); i++ {
			_, last = store.Objects(framework.Query{Kind: schema.GroupKind{Kind: "Pod"}, Namespace: "ns0", Name: fmt.Sprint(i)})
		}
	})
	if err != nil || last.State != framework.Failed {
		t.Errorf("the last read is %v; %v", last, err)
	}
}

func TestAPanicInAReadIsAnError(t *testing.T) {
	store := NewStore(&recordingSource{})
	err := store.Settle(t.Context(), func() { store.Fetched("key", func(context.Context) (any, error) { panic("boom") }) })
	if err == nil || err.Error() != "internal error: boom" {
		t.Errorf("got %v", err)
	}
}

func TestNamesAcrossNamespacesShareOneList(t *testing.T) {
	source := &recordingSource{}
	store := NewStore(source)
	found := make([][]framework.Object, 5)
	err := store.Settle(t.Context(), func() {
		for i := range found {
			q := framework.Query{Kind: schema.GroupKind{Kind: "Application"}, Fields: fmt.Sprint("metadata.name=app", i)}
			found[i], _ = store.Objects(q)
		}
	})
	if err != nil || len(source.asked) != 1 {
		t.Fatalf("asked %v: %v", source.asked, err)
	}
	for i, objects := range found {
		stranger := func(object framework.Object) bool { return object.GetName() != fmt.Sprint("app", i) }
		if len(objects) != 3 || slices.ContainsFunc(objects, stranger) {
			t.Errorf("app%d: got %v", i, objects)
		}
	}
}

func TestMarkedReadsAreSkippedWithoutARequest(t *testing.T) {
	detail := framework.Query{Kind: schema.GroupKind{Kind: "Pod"}, Detail: true}
	inventory := framework.Query{Kind: schema.GroupKind{Kind: "ResourceQuota"}, Inventory: true}
	for _, listing := range []bool{true, false} {
		source := &recordingSource{}
		store := NewStore(source)
		store.SkipDetail, store.SkipInventory = listing, !listing
		store.Want(detail, inventory)
		var ofDetail, ofInventory framework.Read
		err := store.Settle(t.Context(), func() {
			_, ofDetail = store.Objects(detail)
			_, ofInventory = store.Objects(inventory)
		})
		if err != nil || len(source.asked) != 1 || ofDetail.Known() == listing || ofInventory.Known() != listing {
			t.Errorf("listing %t: detail %v, inventory %v, asked %v: %v", listing, ofDetail, ofInventory, source.asked, err)
		}
	}
}

func TestAWriteIsNotFollowedByAListOfItsNeighbours(t *testing.T) {
	source := &recordingSource{}
	store, neighbours := NewStore(source), framework.Query{Kind: schema.GroupKind{Kind: "Deployment"}, Namespace: "ns0", Limit: 500, Optional: true}
	var found []framework.Object
	read := func() { found, _ = store.Objects(neighbours) }
	err := store.Settle(t.Context(), read)
	store.Expire(map[framework.Query]bool{{Kind: neighbours.Kind, Namespace: "ns0", Name: "app1"}: true})
	neighbours.Limit = 0
	if err = errors.Join(err, store.Settle(t.Context(), read)); err != nil || len(found) != 10 || len(source.asked) != 1 {
		t.Errorf("found %d objects with %d requests: %v", len(found), len(source.asked), err)
	}
}

func TestWhatOnlyAForkMissesIsFetchedAndKept(t *testing.T) {
	source, q := &recordingSource{}, queries("Pod", 1, 1, true)[0]
	store := NewStore(source)
	var objects []framework.Object
	rounds := 0
	err := store.SettleAndPrune(t.Context(), func() {
		fork := store.Fork()
		objects, _ = fork.Objects(q)
		store.Join(fork)
		rounds++
	})
	if err != nil || len(objects) != 1 || rounds != 2 || len(store.Results()) != 1 {
		t.Errorf("got %d objects in %d rounds, and %d results stay: %v", len(objects), rounds, len(store.Results()), err)
	}
}
