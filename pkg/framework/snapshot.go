package framework

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/memo"
)

// Snapshot is all that a rule may look at.
type Snapshot struct {
	Store
	Now     time.Time
	Plugins []Plugin
	// Namespace is the command's namespace, which a manifest without one takes.
	Namespace string
	// Flags are the user's connection flags that a suggested command has to keep.
	Flags []string
	// PluginFlags are like Flags, but only a suggested `kubectl styrmin` command keeps them.
	PluginFlags []string
	// Documents are the manifests that the command was given.
	Documents []Document
	// FieldManager is the value of --field-manager. Read it through [Snapshot.Manager].
	FieldManager string

	// Wide says that the targets were listed, not named, and may be thousands.
	// Read pods, events and releases only for a target that shows a need.
	Wide bool
	// Brief says that only a table row is shown for each target.
	Brief bool
	// Audit is set for `check`, which also lists as info what is easily forgotten.
	Audit bool
	// Impatient is set when a wait has timed out. Rules then report every blocker, with no grace period.
	Impatient bool
	// ShowValues is --show-values: a comparison of templates prints the values that may hold secrets too.
	ShowValues bool
	// Offline says that there is no cluster. A read gives the documents of its
	// kind, and is Skipped where there are none. Objects have no status, UID or defaults.
	Offline bool
}

// Manager returns the field manager of this command's writes.
func (s *Snapshot) Manager() string { return cmp.Or(s.FieldManager, FieldManager) }

// Overdue says whether a grace period that ends at due is over. All are over once a wait has timed out.
func (s *Snapshot) Overdue(due time.Time) bool { return s.Impatient || !s.Now.Before(due) }

// Require repeats an optional or speculative read as a required one, so that its failure raises a NOT_CHECKED warning.
func (s *Snapshot) Require(q Query) {
	q.Optional, q.Speculative = false, false
	s.Objects(q)
}

// ForDetail returns a snapshot in which every read is [Query.Detail], to pass to code that makes its own queries.
func (s *Snapshot) ForDetail() *Snapshot {
	if !s.Wide {
		return s
	}
	view := *s
	view.Store = detailStore{s.Store}
	return &view
}

type detailStore struct{ Store }

func (d detailStore) Objects(q Query) ([]Object, Read) {
	q.Detail = true
	return d.Store.Objects(q)
}

// Remember uses keys of its own, so that a value built from skipped reads is never served to a caller that reads in
// full.
func (d detailStore) Remember(key any, build func() any) any {
	type detailKey struct{ key any }
	return d.Store.Remember(detailKey{key}, build)
}

// Store is the engine's side of a snapshot. Plugins use it through [List], [Get], [Memo] and [Remote].
type Store interface {
	// Objects answers a query, sorted by namespace and name. The slice is shared: never change it.
	Objects(q Query) ([]Object, Read)
	// APIKind looks a kind up in discovery.
	APIKind(kind schema.GroupKind) (APIKind, bool)
	// Remember returns what build returned for the key, as long as the snapshot has not changed.
	Remember(key any, build func() any) any
	// Fetched returns what fetch returned for the key. The engine calls it with the other reads of a round.
	Fetched(key string, fetch func(context.Context) (any, error)) (any, Read)
	// Distrust records that something which was read cannot be used. It counts as a failed read.
	Distrust(err error)
}

// List answers a query as a k8s.io/api type, or as a local struct for a custom
// kind. Such a struct embeds metav1.ObjectMeta under `json:"metadata"`.
func List[T any](s *Snapshot, q Query) ([]*T, Read) {
	objects, read := s.Objects(q)
	typed := make([]*T, 0, len(objects))
	for _, object := range objects {
		if value := As[T](s, object); value != nil {
			typed = append(typed, value)
		}
	}
	return typed, read
}

// Get answers a query for one name. The object is nil unless the read is Loaded.
func Get[T any](s *Snapshot, q Query) (*T, Read) {
	objects, read := List[T](s, q)
	if len(objects) > 0 {
		return objects[0], read
	}
	if read.State == Loaded {
		read = Read{State: Failed, Err: fmt.Errorf("%s has an unexpected shape", DisplayName(q.Kind, q.Name))}
	}
	return nil, read
}

// As views an object as T. It returns nil, and counts as a failed read, when the object does not fit.
func As[T any](s *Snapshot, object Object) *T {
	if value, ok := any(object).(*T); ok {
		return value
	}
	return Memo(s, object, func() *T {
		value := new(T)
		if err := convert(object, value); err != nil {
			s.Distrust(fmt.Errorf("%s has an unexpected shape: %w", RefOf(object).Display, err))
			return nil
		}
		return value
	})
}

// convert decodes an object into a struct. A manifest goes through JSON, whose errors name a field of the wrong type
// and catch a number that is too large. The API server has validated a live object, so it takes the faster converter.
func convert(object Object, into any) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return err
	}
	if object.GetResourceVersion() != "" {
		return runtime.DefaultUnstructuredConverter.FromUnstructured(content, into)
	}
	encoded, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

// Memo builds a value once for all targets, such as an index of a namespace's
// autoscalers. The key is comparable, and distinct for each T. The reads that
// build makes count for every target that uses the value.
func Memo[T any](s *Snapshot, key any, build func() T) T {
	value, found := memo.Recall[T](s.Store, key)
	if !found {
		value, _ = s.Remember(memo.Key{Result: reflect.TypeFor[T](), Key: key}, func() any { return build() }).(T)
	}
	return value
}

// Remote reads from a system outside Kubernetes. A failure raises no finding by itself.
func Remote[T any](s *Snapshot, key string, fetch func(context.Context) (T, error)) (T, Read) {
	fetched, read := s.Fetched(key, func(ctx context.Context) (any, error) { return fetch(ctx) })
	value, _ := fetched.(T)
	return value, read
}

// KindFor returns the plugin that handles a kind, or nil.
func (s *Snapshot) KindFor(kind schema.GroupKind) Kind {
	if handler, ok := memo.Recall[Kind](s.Store, kind); ok {
		return handler
	}
	return Memo(s, kind, func() Kind {
		if served, ok := s.APIKind(kind); ok {
			for _, candidate := range Implementing[Kind](s) {
				if candidate.Handles(served) {
					return candidate
				}
			}
		}
		return nil
	})
}

// Targets turns an object into new targets, through the plugin that handles its kind. They have no claims yet.
func (s *Snapshot) Targets(object Object) []*Target {
	kind := s.KindFor(KindOf(object))
	if kind == nil {
		return nil
	}
	targets := kind.Targets(s, object)
	for _, target := range targets {
		target.Kind = kind
	}
	return targets
}

// Shape returns what a new replica of the target is made of, or nil when that is not known.
func (s *Snapshot) Shape(t *Target) *Shape {
	if shaper, ok := t.Kind.(Shaper); ok {
		return shaper.Shape(s, t)
	}
	return nil
}
