package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const (
	// pollInterval is the pause before a query is read again, when its watch has ended or is forbidden.
	pollInterval = time.Second
	// A watch is renewed this often, which bounds the harm of one that went silent.
	// That of one object starts from no version, so it cannot see a deletion just before it.
	listWatchLife   = 2 * time.Minute
	objectWatchLife = 15 * time.Second
)

// Feed keeps the result of one query up to date.
type Feed struct {
	reader  Reader
	query   framework.Query
	changed func()

	mutex   sync.Mutex
	objects map[types.NamespacedName]framework.Object
	read    framework.Read
	fresh   bool
}

// NewFeed returns a feed that calls changed, from its own goroutine, whenever there is news.
func (r Reader) NewFeed(q framework.Query, changed func()) *Feed {
	return &Feed{reader: r, query: q, changed: changed}
}

// Run follows the query from its first result until ctx ends. Whatever ends a
// watch (a cut, a 410, a restart, no right to watch), the query is read again.
// While that fails, the last good result stands.
func (f *Feed) Run(ctx context.Context, result snapshot.Result) {
	f.reset(result)
	for {
		if result.Known() {
			f.watch(ctx, result.ResourceVersion)
		}
		if !Pause(ctx, pollInterval) {
			return
		}
		if result = f.reader.Fetch(ctx, f.query); result.State != framework.Failed {
			f.reset(result)
		}
	}
}

// News returns the result if it has changed since the last call.
func (f *Feed) News() (snapshot.Result, bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !f.fresh {
		return snapshot.Result{}, false
	}
	f.fresh = false
	return snapshot.Result{Objects: slices.Collect(maps.Values(f.objects)), Read: f.read}, true
}

func (f *Feed) update(change func()) {
	f.mutex.Lock()
	change()
	f.fresh = true
	f.mutex.Unlock()
	f.changed()
}

func (f *Feed) reset(result snapshot.Result) {
	f.update(func() {
		f.objects, f.read = make(map[types.NamespacedName]framework.Object, len(result.Objects)), result.Read
		for _, object := range result.Objects {
			f.objects[nameOf(object)] = object
		}
	})
}

func nameOf(object framework.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (f *Feed) watch(ctx context.Context, version string) {
	q := f.query
	// A Scale cannot be watched, and a watch in place of a metadata list would bring whole Secrets.
	if q.Scale || q.MetadataOnly {
		return
	}
	options, life := metav1.ListOptions{LabelSelector: q.Labels, FieldSelector: q.Fields, ResourceVersion: version}, listWatchLife
	if q.Name != "" {
		options.FieldSelector, life = fields.OneTermEqualSelector("metadata.name", q.Name).String(), objectWatchLife
	}
	ctx, cancel := context.WithTimeout(ctx, life)
	defer cancel()
	kind := f.reader.kindOf(q)
	watcher, err := f.reader.dynamic.Resource(kind.GroupVersion().WithResource(kind.Resource)).Namespace(q.Namespace).Watch(ctx, options)
	if err != nil {
		return
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		content, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type == watch.Error {
			return
		}
		object, err := snapshot.Typed(content)
		if err != nil {
			return
		}
		Trim(object, f.reader.Lean)
		f.update(func() { f.apply(event.Type, object) })
	}
}

func (f *Feed) apply(event watch.EventType, object framework.Object) {
	name := nameOf(object)
	if held := f.objects[name]; held != nil {
		// A watch may start from a cache that is behind our own read.
		order, err := resourceversion.CompareResourceVersion(object.GetResourceVersion(), held.GetResourceVersion())
		if err == nil && order < 0 {
			return
		}
	}
	f.read = framework.Read{State: framework.Loaded}
	if event != watch.Deleted {
		f.objects[name] = object
		return
	}
	delete(f.objects, name)
	if f.query.Name != "" {
		f.read.State = framework.Absent
	}
}
