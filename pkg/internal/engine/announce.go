package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/events"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const (
	parallelEvents = 32
	// eventTimeout limits how long sending Events may delay the command's exit, counted from when sending began.
	// A large batch gets eventPace more for each Event, since its requests are paced.
	eventTimeout = time.Second
	eventPace    = 5 * time.Millisecond
)

// recordEvents creates an Event on each workload that the runs wrote, in the background and on a best-effort basis.
// Call finish before the command exits.
func (w *writer) recordEvents(ctx context.Context, runs []*run) (finish func()) {
	writes := writesOf(runs)
	if len(writes) == 0 {
		return func() {}
	}
	// Writes that were made before a signal still get their Event.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	deadline, sent := time.After(eventTimeout+time.Duration(len(writes))*eventPace), make(chan struct{})
	go func() {
		defer close(sent)
		var group errgroup.Group
		var denied sync.Map
		group.SetLimit(parallelEvents)
		for _, write := range writes {
			group.Go(snapshot.Recovered(func() {
				event := write.Event(w.author())
				if _, skip := denied.Load(event.Namespace); skip {
					return
				}
				if apierrors.IsForbidden(w.engine.Client.Record(ctx, event)) {
					denied.Store(event.Namespace, true)
				}
			}))
		}
		_ = group.Wait()
	}()
	return func() {
		defer cancel()
		select {
		case <-sent:
		case <-deadline:
		}
	}
}

// writesOf returns one write for each workload, though several runs may share it.
func writesOf(runs []*run) []events.Write {
	var writes []events.Write
	seen := map[api.Target]bool{}
	for _, r := range runs {
		if r.written != api.WrittenYes && len(r.counted) == 0 {
			continue
		}
		if t := r.plan.Subject.Target; len(r.plan.Goals) == 0 && len(r.report.Also) > 0 && t.Object != nil {
			writes = append(writes, events.Write{
				Object: t.Object, Request: r.plan.Request.Request, Countless: true, Also: r.report.Also, At: time.Now(),
			})
		}
		for _, goal := range r.plan.Goals {
			if t := goal.Target; t.Object != nil && t.Count != nil && !goal.Open && !seen[t.Ref] {
				seen[t.Ref] = true
				writes = append(writes, r.writeOf(goal))
			}
		}
	}
	return writes
}

func (r *run) writeOf(goal plan.Goal) events.Write {
	t := goal.Target
	write := events.Write{
		Object: t.Object, Request: r.plan.Request.Request,
		From: t.Desired(), To: t.Desired(), Also: r.report.Also, At: time.Now(),
	}
	counted := slices.Contains(r.counted, framework.RefOf(t.Count.Object))
	switch own := t.Ref == r.plan.Subject.Ref; {
	case !counted && !r.open():
		// The run ended before it came to this count.
	case own && r.ended == api.OutcomeOverwritten && r.report.Replicas.Desired != nil:
		write.To = *r.report.Replicas.Desired
	case !goal.AtLeast || goal.Count > write.From:
		write.To = goal.Count
	}
	// After a replan, t already has the count that we wrote. The report still has the original one.
	if previous := r.report.Replicas.Previous; counted && previous != nil && t.Ref == r.plan.Subject.Ref {
		write.From = *previous
	}
	return write
}
