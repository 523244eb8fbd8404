package override

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Makes says whether a request makes a change. The others end changes, or leave them alone.
func Makes(r framework.Request) bool {
	return len(r.Undo) == 0 && (r.Action == framework.ActionSet || r.Action == framework.ActionStop || r.Action == framework.ActionBound)
}

// Described says that the user has given a request's change a name, a reason or an expiry.
func Described(r framework.Request) bool { return r.Named || r.Reason != "" || r.ExpiresIn > 0 }

// Ends says whether a request takes something back.
func Ends(r framework.Request) bool { return len(r.Undo) > 0 || clearsOrStarts(r) }

// Lasts says whether the target has a change with --hold after the request.
func (k *Stack) Lasts(r framework.Request) bool {
	rest, _ := k.without(r)
	return r.Lasting || slices.ContainsFunc(rest, func(l layer) bool { return l.Lasting })
}

// without splits the layers into those that remain after a request, and those that it ends. The next remaining layer
// inherits the Was of an ended one, so that the original values are not lost.
func (k *Stack) without(r framework.Request) (rest, gone []layer) {
	var inherited map[string]Values
	stopped := k.fold(k.layers).Stop
	for _, l := range k.layers {
		asked := !l.empty()
		switch {
		case len(r.Undo) > 0 && slices.Contains(r.Undo, l.Name):
			l.Wish = Wish{}
		case len(r.Undo) > 0:
		case r.Action == framework.ActionClear:
			l.Wish = Wish{Stop: l.Stop && stopped, All: l.All && stopped}
		case r.Action == framework.ActionStart:
			stopAspect(&l.Wish, Wish{})
		}
		if !l.empty() {
			l.Was, inherited = overlay(l.Was, inherited), nil
			rest = append(rest, l)
			continue
		}
		if gone = append(gone, l); asked {
			inherited = overlay(l.Was, inherited)
		}
	}
	return rest, gone
}

func overlay(below, above map[string]Values) map[string]Values {
	if len(above) == 0 {
		return below
	}
	both := maps.Clone(above)
	for name, values := range below {
		if both[name] == nil {
			both[name] = values
		}
	}
	return both
}

// Stacked is what a request does to a stack.
type Stacked struct {
	// Save goes with the first write of the target's own entry, and Forget with the last.
	Save, Forget []framework.Write
	// Made says that the request's change is on the stack afterwards.
	Made     bool
	Findings []api.Finding
}

// Next pushes the request's change on the stack, or removes the changes that the request ends. writes are the request's
// other writes, and moves says that some of them go to the cluster.
func (k *Stack) Next(r framework.Request, writes []framework.Write, moves bool) Stacked {
	described := Described(r)
	switch {
	case r.Action == framework.ActionApply || Makes(r) && r.Change == "":
		return Stacked{}
	case r.Lasting && k.record.Read.Err != nil:
		finding := framework.RuleNotRecorded.Raise("get access to the ledger's ConfigMaps, or set a plain count without --hold",
			"a hold has to be remembered, and %s", k.whyUnrecorded())
		finding.Severity = api.SeverityError
		return Stacked{Findings: []api.Finding{finding}}
	case !k.readable():
		if described && Makes(r) {
			return Unrecorded(k.s, k.t, r, k.whyUnrecorded())
		}
		return Stacked{}
	}
	rest, gone := k.without(r)
	recorded := k.recordedAfter(writes)
	if Makes(r) {
		unchanged := !moves && recorded.equals(k.record.Wish)
		addsHold := r.Lasting && !k.Lasts(framework.Request{})
		if unchanged && !described && !addsHold {
			return Stacked{}
		}
		rest = k.push(rest, r)
		if unchanged && slices.EqualFunc(rest, k.layers, layer.repeats) {
			return Stacked{Made: true}
		}
	} else if slices.EqualFunc(rest, k.layers, layer.repeats) || len(r.Undo)+len(k.entry.Changes) == 0 {
		return Stacked{}
	}
	if r.Action == framework.ActionClear && len(r.Undo) == 0 && !recorded.Stop {
		rest, gone = nil, k.layers
	}
	// A plain count is set even if its change cannot be saved. --hold must be saved, or undo could never release it.
	write := framework.LedgerWrite{Namespace: k.t.Ref.Namespace, Key: k.key(), Optional: Makes(r) && !r.Lasting}
	if entry := k.encode(rest, k.endedAfter(r, gone), recorded); len(entry.Changes)+len(entry.Ended) > 0 {
		write.Entry = entry
	}
	if Makes(r) {
		return Stacked{Save: []framework.Write{write}, Made: true}
	}
	return Stacked{Forget: []framework.Write{write}}
}

func (k *Stack) whyUnrecorded() string {
	switch {
	case k.record.Read.Err != nil:
		return "the ledger could not be read: " + k.record.Read.Err.Error()
	case k.component:
		return "a Styrmin server keeps this count, and has no place for a name, a reason or an expiry"
	}
	return "it has no namespace to keep a ledger in"
}

// Unrecorded warns that a target gets its count, but that `undo` and `changes` will not know of the change.
func Unrecorded(s *framework.Snapshot, t *framework.Target, r framework.Request, why string) Stacked {
	back := "--clear"
	if Stops(r) {
		back = "--start"
	}
	finding := framework.RuleNotRecorded.Raise(framework.Remedy("to take it back", s.Styrmin("scale", t, back)),
		"change %s is not recorded here, so undo will pass over it and a second --times would multiply again: %s", r.Change, why)
	return Stacked{Findings: []api.Finding{finding}}
}

// push adds the request's layer. It merges with a top layer that it fully replaces, so that a rerun adds none.
func (k *Stack) push(layers []layer, r framework.Request) []layer {
	now := k.s.Now.UTC().Truncate(time.Millisecond)
	given := termsOf(k.s, k.t.Ref.Namespace)[r.Change]
	l := layer{
		Name: r.Change, Named: r.Named, Reason: cmp.Or(r.Reason, given.reason), At: now, Expires: given.expires,
		Lasting: r.Lasting, Wish: wishOf(r), Was: k.liveValues(),
	}
	if r.ExpiresIn > 0 {
		l.Expires = now.Add(r.ExpiresIn).Truncate(time.Second)
	}
	top := len(layers) - 1
	switch {
	case top >= 0 && layers[top].Name == l.Name && k.replacesTop(l, layers):
		first := layers[top]
		if l.Renewed = first.Renewed; l.Reason != first.Reason || !l.Expires.Equal(first.Expires) {
			l.Renewed = now
		}
		l.By, l.At = first.By, first.At
		layers[top] = k.merge(first, l)
	case top >= 0 && layers[top].nameless() && layers[top].equals(l.Wish):
		layers[top] = k.merge(layers[top], l)
	default:
		layers = append(layers, l)
	}
	for len(layers) > maxChanges {
		// Never merge a component's configuration away: it is what undo returns to.
		i := 0
		if layers[0].Configured && !layers[1].Configured {
			i = 1
		}
		layers = slices.Replace(layers, i, i+2, k.merge(layers[i], layers[i+1]))
	}
	return layers
}

// replacesTop says whether a layer makes the top one redundant. It does not if the top one cancelled a bound of a lower
// layer, which would come back.
func (k *Stack) replacesTop(l layer, layers []layer) bool {
	below, top := layers[:len(layers)-1], layers[len(layers)-1]
	return (top.Hold.Mode == "" || l.Hold.Mode != "") &&
		l.over(top.Wish, k.component).equals(l.Wish) &&
		l.over(k.fold(layers), k.component).equals(l.over(k.fold(below), k.component))
}

func (l layer) repeats(other layer) bool {
	return l.Name == other.Name && l.equals(other.Wish) && l.Lasting == other.Lasting && l.Renewed.Equal(other.Renewed)
}

// nameless says that the user gave the change no name, reason or expiry, so that an equal change may replace it.
func (l layer) nameless() bool {
	return !l.Named && !l.Configured && l.Reason == "" && l.Expires.IsZero()
}

// merge makes one layer of two, with the newer one's name and the older one's Was.
func (k *Stack) merge(older, newer layer) layer {
	newer.Wish, newer.Was = newer.over(older.Wish, k.component), overlay(newer.Was, older.Was)
	newer.Lasting = newer.Lasting || older.Lasting
	return newer
}

// endedAfter returns the ended changes whose names someone may still pass to undo.
func (k *Stack) endedAfter(r framework.Request, gone []layer) []ended {
	var names []ended
	for _, l := range slices.Backward(gone) {
		if l.Named || slices.Contains(r.Undo, l.Name) {
			names = append(names, ended{l.Name, k.s.Now.UTC().Truncate(time.Second)})
		}
	}
	var kept []ended
	for _, past := range append(names, k.entry.Ended...) {
		repeated := slices.ContainsFunc(kept, func(other ended) bool { return other.Name == past.Name })
		if !repeated && len(kept) < maxChanges && k.s.Now.Sub(past.At) < endedRetention {
			kept = append(kept, past)
		}
	}
	return kept
}

func (k *Stack) encode(layers []layer, past []ended, recorded Wish) *changesEntry {
	e := &changesEntry{Changes: layers, Ended: past}
	if len(layers) > 0 {
		e.Recorded = recorded
	}
	if !k.component {
		holder := k.t.Count.Object
		e.Kind, e.Name, e.UID = framework.KindOf(holder).String(), holder.GetName(), holder.GetUID()
	}
	return e
}

// Wisher is an entry that holds a target's count and stop.
type Wisher interface{ Wish() Wish }

// recordedAfter returns what the target's other entries hold once the writes are made.
func (k *Stack) recordedAfter(writes []framework.Write) Wish {
	after := k.record.Wish
	for _, write := range writes {
		entry, _ := write.(framework.LedgerWrite)
		switch {
		case entry.Key == k.record.Key:
			var stored Wish
			if wisher, ok := entry.Entry.(Wisher); ok {
				stored = wisher.Wish()
			}
			countAspect(&after, stored)
			stopAspect(&after, stored)
		case strings.HasPrefix(entry.Key, framework.LedgerKey(holdFamily, "")):
			after.Hold = Hold{}
			if hold, ok := entry.Entry.(*holdEntry); ok {
				after.Hold = hold.hold().unpaused()
			}
		}
	}
	return after
}
