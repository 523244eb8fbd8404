package override

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Undo is what a target's changes add up to before an undo, and after it.
type Undo struct{ From, To Wish }

// UndoOf returns nil for a request that is no undo.
func UndoOf(s *framework.Snapshot, t *framework.Target, r framework.Request) *Undo {
	if len(r.Undo) == 0 {
		return nil
	}
	k := StackOf(s, t)
	rest, _ := k.without(r)
	return &Undo{k.fold(k.layers), k.fold(rest)}
}

// Action returns the action that the undo is most like, which is all that a rule has to know of it.
func (u *Undo) Action() framework.Action {
	switch {
	case u.From.Stop && !u.To.Stop:
		return framework.ActionStart
	case u.To.Stop && !u.From.Stop:
		return framework.ActionStop
	}
	return framework.ActionClear
}

// Recounts says that the undo changes or removes the exact count.
func (u *Undo) Recounts() bool { return !same(u.From.Count, u.To.Count) }

func (u *Undo) changesHold() bool { return u.From.Hold != u.To.Hold }

// undo works out the move as if the workload still had our count. If someone else has set the count since, it then
// keeps theirs.
func (t *transition) undo() {
	live, ours := t.live, t.Undo.From.count()
	foreign := ours != nil && live != *ours && (t.Autoscaler == nil || t.Undo.From.Stop)
	if foreign {
		t.live, t.To = *ours, *ours
	}
	t.undoCount()
	t.undoStop()
	t.Restores = true
	if !foreign {
		return
	}
	t.live = live
	switch {
	case t.old.Stop != nil && same(t.old.Count, &live) && t.Autoscaler == nil:
		// A killed --stop or --start left a stop on a workload that runs at its override. That count is still ours.
		if t.next.Stop != nil {
			t.To = t.next.Stop.Count
			t.Notes = []string{fmt.Sprintf("it runs although a stop is on record, and returns to %d", t.To)}
		}
	case t.To != live && t.To != *ours:
		t.Left, t.Notes, t.To = new(t.To), nil, live
	default:
		t.To = live
	}
}

func (t *transition) undoCount() {
	if !t.Undo.Recounts() {
		return
	}
	managed := t.Autoscaler != nil || t.Owner != nil
	if t.Configuration == nil {
		if t.next.Count = t.Undo.To.Count; managed {
			t.next.Count = nil
		}
	}
	stop := t.old.Stop
	switch {
	case t.next.Count == nil && stop != nil:
		t.giveBackBeneathStop()
	case t.next.Count == nil && t.old.Count == nil && t.Autoscaler != nil:
		t.note("the count is left to %s", t.Autoscaler.Name)
	case t.next.Count == nil:
		t.apply()
	case managed:
	case stop != nil:
		t.next.Stop = new(*stop)
		t.next.Stop.Count, t.next.Stop.Source = *t.next.Count, api.SourceOverride
		t.note("it stays stopped, and --start returns to %d", *t.next.Count)
	default:
		t.To = *t.next.Count
		t.note("returning to %d, which stood before", t.To)
	}
}

func (t *transition) undoStop() {
	switch action := t.Undo.Action(); {
	case action == framework.ActionStart && t.next.Stop != nil:
		t.old.Stop, t.Notes = t.next.Stop, nil
		t.start()
	case action == framework.ActionStop:
		stop := &Stop{Count: t.To, Source: t.Source, All: t.Undo.To.All}
		if t.next.Count != nil {
			stop.Source = api.SourceOverride
		} else if t.Declared != nil && *t.Declared.Count == t.To && t.Autoscaler == nil {
			stop.Source = t.Declared.Type
		}
		t.To, t.next.Stop = 0, stop
		t.Notes = []string{fmt.Sprintf("an earlier stop stands again, and --start returns to %d", stop.Count)}
	case t.Undo.From.Stop && !t.Undo.Recounts():
		t.note("it stays stopped for another change")
	}
}

// LeftFindings warns that an undo has left the count alone, because someone else has set it.
func (m Move) LeftFindings(s *framework.Snapshot, t *framework.Target) []api.Finding {
	if m.Left == nil {
		return nil
	}
	remedy := framework.Remedy("to go there all the same", s.Styrmin("scale", t, fmt.Sprintf("--replicas=%d", *m.Left)))
	writer, _ := writerOf(s, CountOf(t))
	return []api.Finding{RuleLeftField.Raise(remedy, "%s stays at %d, which %s has set since; it would have returned to %d",
		t.Ref.Display, t.Desired(), writer, *m.Left)}
}

// keepForeignValues puts into wanted the settings that someone has edited since we wrote them, and warns of each.
func (e *enforcement) keepForeignValues(a Scaler, wanted Values) {
	for _, f := range e.fieldsOf(a.Object.GetUID()) {
		if same(f.Live, e.lastWritten(f)) || !e.touches(f.Setting) {
			continue
		}
		editedByHand := !same(f.Live, f.Before) && !deployWrote(e.s, e.t, f, nil)
		if editedByHand || !same(f.Live, wanted.get(f.Setting)) {
			writer, _ := writerOf(e.s, f)
			e.c.Findings = append(e.c.Findings, RuleLeftField.Raise(e.review(f.Name),
				"%s keeps %s, which %s has set since; at first it had %s",
				e.name(f.Name), e.format(f.Setting, f.Live), writer, e.format(f.Setting, f.Before)))
		}
		wanted.Set(f.Setting, f.Live)
	}
}

// Known says whether a change of that name is in a namespace's ledger, or with "" in any, and whether it has ended.
func Known(s *framework.Snapshot, namespace, name string) (stands, ended bool) {
	entries, _ := changesEntries(s, namespace)
	for _, stored := range entries {
		stands = stands || slices.ContainsFunc(stored.Entry.Changes, func(l layer) bool { return l.Name == name })
		ended = ended || stored.Entry.hasEnded(s, name)
	}
	return stands, ended
}

// Outlived returns the writes that delete a few entries which hold nothing but names that ended long ago.
func Outlived(s *framework.Snapshot, namespace string) (writes []framework.Write) {
	const most = 8
	entries, _ := changesEntries(s, namespace)
	for _, stored := range entries {
		if len(stored.Entry.Changes) == 0 && s.Now.Sub(stored.Entry.At) > endedRetention && len(writes) < most {
			writes = append(writes, framework.LedgerWrite{Namespace: namespace, Key: stored.Key, Optional: true})
		}
	}
	return writes
}
