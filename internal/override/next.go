package override

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Move is what a transition does to the workload's count.
type Move struct {
	To int32
	// Restores says that To was recorded or declared before, so the checks against a mistyped count can pass it.
	Restores bool
	// Notes say which count was chosen, and why.
	Notes []string
	// Left is set when an undo leaves a count that someone else has set. It is the count that the undo would have
	// restored.
	Left *int32
	// Err says why there is no count to go to.
	Err error
}

// Next returns the override that a request leads to, and the count that the workload goes to.
func Next(old Override, r framework.Request, now State) (Override, Move) {
	t := &transition{State: now, old: old, next: old, request: r, live: ptr.Deref(now.Count, 0)}
	t.To = t.live
	if now.Configuration != nil {
		t.next.Count = now.Configuration.Count
	}
	switch {
	case now.Undo != nil:
		t.undo()
	case Stops(r):
		t.stop()
	case r.Action == framework.ActionSet:
		t.set()
	case r.Action == framework.ActionStart:
		t.start()
	case r.Action == framework.ActionClear:
		t.clear()
	default:
		t.apply()
	}
	if t.next.Stop != nil {
		stop := *t.next.Stop
		stop.Wave, t.next.Stop = cmp.Or(r.Wave, old.Wave()), &stop
	}
	t.record()
	return t.next, t.Move
}

// Stops says whether a request asks for no pods.
func Stops(r framework.Request) bool {
	return r.Action == framework.ActionStop || r.Action == framework.ActionSet && r.Count == 0
}

// transition is the working state of [Next]. Its methods fill in next and Move.
type transition struct {
	State
	Move
	old, next Override
	request   framework.Request
	live      int32
}

func (t *transition) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// record stores the move in the count's field. It keeps the value to restore for as long as an exact count is set.
func (t *transition) record() {
	i := slices.IndexFunc(t.old.Fields, func(f Field) bool { return f.Setting == Count })
	if i < 0 {
		return
	}
	t.next.Fields = slices.Clone(t.old.Fields)
	f := &t.next.Fields[i]
	if t.next.Count == nil {
		f.Before = nil
	} else if f.Before == nil {
		f.Before = t.replaced()
	}
	if t.To != t.live || !same(f.To, &t.To) {
		f.From, f.To, f.Generation = new(t.live), new(t.To), f.Object.GetGeneration()
	}
}

// replaced returns the count that the workload would have without us, or nil where that is not known.
func (t *transition) replaced() *int32 {
	count := t.Count
	if t.old.Stop != nil {
		count = new(max(t.live, t.old.Stop.Count))
	}
	mayBeOurZero := t.old.Wanted() != nil && same(count, new(int32(0)))
	if same(count, t.old.Count) || mayBeOurZero {
		return nil
	}
	return count
}

func (t *transition) set() {
	count, old := t.request.Count, t.old
	if t.Configuration != nil && old.Stop != nil {
		return
	}
	resumes := old.Stop != nil && old.Stop.Count == count
	t.To, t.next.Stop = count, nil
	t.Restores = resumes || same(old.Count, &count) || same(old.CountField().Before, &count)
	switch {
	case t.Configuration != nil:
		// The component stores the count.
	case t.request.Hold != "" || t.Autoscaler != nil || t.Owner != nil:
		if t.next.Count = nil; old.Count != nil {
			t.note("the override of %d is dropped, since something else manages this count now", *old.Count)
		}
	case old.Wanted() == nil && count == t.live && !t.Unset:
		// Nothing changes, so there is nothing to remember.
	case old.Count == nil && resumes && (t.Declared == nil || *t.Declared.Count == count):
		// This only ends a stop, as --start would.
	default:
		t.next.Count = &count
	}
}

func (t *transition) stop() {
	t.To = 0
	stop := t.interrupted()
	if stop == nil {
		return
	}
	stop.All = t.request.All && (t.old.Stop == nil || t.old.Stop.All || t.live > 0)
	t.next.Stop = stop
}

// interrupted returns the count and source that a stop has to remember, or nil. A second stop keeps the larger count.
func (t *transition) interrupted() *Stop {
	old := t.old
	switch {
	case old.Stop != nil && t.live <= old.Stop.Count:
		return new(*old.Stop)
	case old.Count != nil && t.live > 0 && t.Autoscaler != nil:
		// An autoscaler has taken over from the override, so the live count is the one to return to.
	case old.Count != nil && (t.live == 0 || t.live == *old.Count || t.Deployed):
		return &Stop{Count: *old.Count, Source: api.SourceOverride}
	case old.Count != nil:
		return &Stop{Count: t.live, Source: api.SourceManual}
	case t.idle():
		return &Stop{Count: t.live, Source: api.SourceAutoscaler}
	case t.live == 0 && t.Configuration == nil:
		return nil
	}
	return &Stop{Count: t.live, Source: t.Source}
}

func (t *transition) start() {
	stop := t.old.Stop
	t.next.Stop = nil
	switch {
	case stop == nil:
		t.startUnrecorded()
	case t.Restored && t.Declared != nil && *t.Declared.Count == 0:
		t.note("it was created again since the stop, and stays at 0, which %s declares", t.Declared.Name)
	case t.Restored:
		t.note("it was created again since the stop, as by a restore from backup")
		fallthrough
	default:
		t.resume(t.afterStop(*stop))
	}
}

// afterStop picks the count that ends a stop, and says where it comes from.
func (t *transition) afterStop(stop Stop) (count int32, origin string) {
	standing := t.next.Count != nil && (t.Configuration != nil || stop.Source != api.SourceManual)
	switch {
	case standing && t.Configuration != nil && (t.Autoscaler == nil || stop.Count == 0):
		return *t.next.Count, "the component's count"
	case standing && t.Autoscaler == nil:
		return *t.next.Count, "its override"
	case t.Declared != nil && slices.Contains(declaringSources, stop.Source):
		return *t.Declared.Count, "which " + t.Declared.Name + " declares now"
	case stop.Count == 0 && slices.Contains(declaringSources, stop.Source) && t.Configuration != nil:
		return 1, "since it was created during the stop and the chart's count is not known"
	}
	return stop.Count, "the count recorded at the stop"
}

// startUnrecorded starts a workload that something else scaled to zero. It takes the count from the autoscaler, the
// override or the manifest, in that order.
func (t *transition) startUnrecorded() {
	switch {
	case t.live > 0 || t.idle() || t.Count == nil:
		t.note("it is not stopped")
	case t.Autoscaler != nil && t.Autoscaler.Bounds != nil:
		t.resume(t.Autoscaler.Bounds.Min, "the minimum of "+t.Autoscaler.Name)
	case t.next.Count != nil:
		t.resume(*t.next.Count, "its override")
	case t.Declared != nil && *t.Declared.Count > 0:
		t.resume(*t.Declared.Count, "which "+t.Declared.Name+" declares")
	default:
		t.Err = errNothingToStart
	}
}

// resume moves to a count within the autoscaler's bounds. It never scales down a workload that someone has started
// already.
func (t *transition) resume(count int32, origin string) {
	t.Restores = true
	switch scaler := t.Autoscaler; {
	case t.live > count:
		t.note("it runs %d already, which stands in place of %d, %s", t.live, count, origin)
	case scaler != nil && scaler.Bounds != nil && scaler.Bounds.Max > 0 && !scaler.Bounds.Contains(count):
		t.To = max(min(count, scaler.Bounds.Max), scaler.Bounds.Min, t.live)
		t.note("returning to %d, the nearest that %s allows to %d, %s", t.To, scaler.Name, count, origin)
	default:
		t.To = count
		t.note("returning to %d, %s", count, origin)
	}
}

func (t *transition) clear() {
	if t.Configuration == nil {
		t.next.Count = nil
	}
	stop := t.old.Stop
	if stop != nil && !same(t.old.Count, &t.live) {
		t.giveBackBeneathStop()
		return
	}
	// Either there is no stop, or a killed --stop or --start left one on a workload that runs at its override.
	t.next.Stop = nil
	t.apply()
	if stop != nil && t.Configuration != nil {
		// The component's other workloads may be at 0, so its stop stays.
		t.next.Stop = &Stop{Count: t.To, All: stop.All}
	}
}

// giveBackBeneathStop ends the exact count of a stopped workload, which only changes what --start returns to.
func (t *transition) giveBackBeneathStop() {
	if back := t.giveBack(); back != nil {
		back.All, t.next.Stop = t.old.Stop.All, back
		t.note("it stays stopped, and --start returns to %d", back.Count)
	}
}

// apply brings the count in line with the next override.
func (t *transition) apply() {
	switch {
	case t.next.Stop != nil:
		t.To = 0
		t.giveBackBeneathStop()
	case t.next.Count == nil:
		if back := t.giveBack(); back != nil {
			t.To = back.Count
			// Scaling down from a count that someone has set by hand is checked like any new count.
			t.Restores = t.To >= t.live || t.Deployed || same(t.old.Count, &t.live)
		}
	case t.Autoscaler == nil || t.Configuration.Overridden:
		t.To, t.Restores = *t.next.Count, !t.Configuration.Overridden
	}
}

// giveBack picks the count and source that follow the end of an exact count. It returns them as a Stop, because a
// stopped workload stores them as one. It is nil if no exact count ends.
func (t *transition) giveBack() *Stop {
	field := t.old.CountField()
	if t.next.Count != nil || t.old.Count == nil && field.Before == nil {
		return nil
	}
	ended := "the end of the component's count"
	if t.Configuration == nil {
		ended = fmt.Sprintf("clearing the override of %d", *t.old.Count)
	}
	kept := &Stop{Count: t.live}
	if t.live == 0 && t.old.Stop != nil {
		kept.Count = t.old.Stop.Count
	}
	var declared *int32
	origin, source := "the recorded count that it replaced", api.SourceType("")
	if t.Declared != nil {
		declared, origin, source = t.Declared.Count, "which "+t.Declared.Name+" declares now", t.Declared.Type
	}
	switch own := field.Own(declared); {
	case t.Autoscaler != nil && (kept.Count > 0 || t.Configuration == nil):
		kept.Source = api.SourceAutoscaler
		t.note("%s leaves the count to %s", ended, t.Autoscaler.Name)
	case own == nil:
		t.note("%s keeps the count, since none is known from before it", ended)
	default:
		t.note("%s returns to %d, %s", ended, *own, origin)
		return &Stop{Count: *own, Source: source}
	}
	return kept
}
