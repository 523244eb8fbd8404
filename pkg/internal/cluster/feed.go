package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/tools/cache"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Feed keeps the result of one query up to date.
type Feed struct {
	reader  Reader
	query   framework.Query
	changed func()

	mutex   sync.Mutex
	objects map[cache.ObjectName]framework.Object
	read    framework.Read
	fresh   bool
	err     error
}

// NewFeed returns a feed that calls changed, from its own goroutine, when [Feed.News] or [Feed.Err] has changed.
func (r Reader) NewFeed(q framework.Query, changed func()) *Feed {
	return &Feed{reader: r, query: q, changed: changed}
}

// Run follows the query from its first result until ctx ends. When the watch breaks or is forbidden,
// the query is read again, at most once in each interval. While that fails, the last good result stands.
func (f *Feed) Run(ctx context.Context, result snapshot.Result, interval time.Duration) {
	f.objects, f.read = byName(result.Objects), result.Read
	err := snapshot.Recovered(func() {
		// A list that has grown over its limit is given up.
		for result.State != framework.Skipped {
			due := time.Now().Add(interval)
			// A Scale cannot be watched.
			if result.Known() && !f.query.Scale {
				f.watch(ctx, result.ResourceVersion)
			}
			if !Pause(ctx, time.Until(due)) {
				return
			}
			if result = f.reader.Fetch(ctx, f.query); ctx.Err() == nil {
				f.take(result)
			}
		}
	})()
	if err != nil {
		f.setErr(err)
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

// Err says why the result may be out of date, and is nil while it is current.
func (f *Feed) Err() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.err
}

// take takes in a new read. One that found the same objects is no news.
func (f *Feed) take(result snapshot.Result) {
	if result.Err != nil && f.read.Known() {
		f.setErr(f.reader.failure("give its "+f.reader.kindOf(f.query).Resource, result.Err))
		return
	}
	objects := byName(result.Objects)
	sameVersion := func(a, b framework.Object) bool { return a.GetResourceVersion() == b.GetResourceVersion() }
	if result.State != f.read.State || !maps.EqualFunc(objects, f.objects, sameVersion) {
		f.update(func() { f.objects, f.read = objects, result.Read })
	}
	f.setErr(nil)
}

// update and setErr hold the only writes. They run on the feed's goroutine, which can therefore read without the lock.
func (f *Feed) update(change func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	change()
	f.fresh = true
	f.changed()
}

func (f *Feed) setErr(err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if (err == nil) != (f.err == nil) {
		f.changed()
	}
	f.err = err
}

func byName(objects []framework.Object) map[cache.ObjectName]framework.Object {
	named := make(map[cache.ObjectName]framework.Object, len(objects))
	for _, object := range objects {
		named[cache.MetaObjectToName(object)] = object
	}
	return named
}
