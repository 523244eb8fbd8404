package cluster

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const (
	// The server ends a watch after watchLife, and the next one goes on from there without a new list.
	// A server that has not done so within watchGrace is taken to have gone silent.
	watchLife  = 30 * time.Second
	watchGrace = 5 * time.Second
	// The watch of one object starts from no version and misses a deletion just before it, so it is never renewed.
	objectWatchLife = 15 * time.Second
)

// watch applies events until the watch breaks.
func (f *Feed) watch(ctx context.Context, version string) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	giveUp := time.AfterFunc(objectWatchLife, cancel)
	defer giveUp.Stop()
	var opened time.Time
	renew := func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		// client-go would retry a broken watch for ever, in silence. A new read tells what is wrong.
		if time.Since(opened) < watchLife {
			cancel()
			return watch.NewEmptyWatch(), nil
		}
		opened = time.Now()
		giveUp.Reset(watchLife + watchGrace)
		return f.open(ctx, options)
	}
	var watcher watch.Interface
	var err error
	if f.query.Name != "" {
		watcher, err = f.open(ctx, metav1.ListOptions{})
	} else {
		watcher, err = watchtools.NewRetryWatcherWithContext(ctx, version, &cache.ListWatch{WatchFuncWithContext: renew})
	}
	if err != nil {
		return
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(framework.Object)
		if content, dynamic := object.(*unstructured.Unstructured); dynamic {
			object, err = snapshot.Typed(content)
		}
		if !ok || err != nil || event.Type == watch.Error {
			return
		}
		f.reader.prepare(f.query, object, &trimmer{lean: f.reader.Lean})
		f.apply(event.Type, object)
	}
}

func (f *Feed) open(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	q, kind := f.query, f.reader.kindOf(f.query)
	options.LabelSelector, options.FieldSelector = q.Labels, q.Fields
	options.TimeoutSeconds = new(int64(watchLife.Seconds()))
	if q.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", q.Name).String()
	}
	resource := kind.GroupVersion().WithResource(kind.Resource)
	if q.MetadataOnly {
		return f.reader.metadata.Resource(resource).Namespace(q.Namespace).Watch(ctx, options)
	}
	return f.reader.dynamic.Resource(resource).Namespace(q.Namespace).Watch(ctx, options)
}

func (f *Feed) apply(event watch.EventType, object framework.Object) {
	name := cache.MetaObjectToName(object)
	if held := f.objects[name]; held != nil {
		// The watch of one object begins with its state in a cache, which may be behind our own read.
		order, err := resourceversion.CompareResourceVersion(object.GetResourceVersion(), held.GetResourceVersion())
		if err == nil && (order < 0 || (order == 0 && event != watch.Deleted)) {
			return
		}
	}
	f.update(func() {
		f.objects[name], f.read = object, framework.Read{State: framework.Loaded}
		if event == watch.Deleted {
			delete(f.objects, name)
		}
		if f.query.Name != "" && len(f.objects) == 0 {
			f.read.State = framework.Absent
		}
	})
}
