package override

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ComponentFamily is the ledger family in which a [Steward] stores an override.
const ComponentFamily = "component"

// Record is the entry that holds a target's count and stop.
type Record struct {
	// Key is "" where the ledger does not hold them.
	Key  string
	Read framework.Read
	framework.Stamp
	Wish
	// Workloads are those that have the count: the target itself, or all of a component's.
	Workloads []*framework.Target
	// Suspension is set in their place for a target that has no count.
	Suspension *Suspension
}

// Stack is the changes on one target, oldest first.
//
// The target's own ledger entries say what is wanted now, and what to restore. The stack adds who asked for what, so
// that one change can be undone alone. `apply` and the first release write those entries without the stack. The entries
// then win, and the stack is reconciled with them when it is read.
type Stack struct {
	s *framework.Snapshot
	t *framework.Target
	// record also has the bounds that the workloads' autoscalers are held to.
	record     Record
	component  bool
	scalerSets []*scalerSet
	// unread says that some autoscalers could not be read.
	unread bool
	entry  changesEntry
	// layers includes emptied changes, so that their names are still known.
	layers []layer
}

// StackOf returns the changes on a target.
func StackOf(s *framework.Snapshot, t *framework.Target) *Stack {
	return framework.Memo(s, t, func() *Stack {
		k := &Stack{s: s, t: t}
		before := k.loadRecord()
		k.loadHolds()
		if !k.readable() {
			return k
		}
		if stored, _ := framework.Stored[changesEntry](s, t.Ref.Namespace, k.key()); stored != nil {
			k.entry = *stored
		}
		if k.unread {
			// An autoscaler that cannot be read is no sign that its hold has ended.
			k.record.Hold = k.entry.Recorded.Hold
		}
		for _, l := range k.entry.Changes {
			if l.By = cmp.Or(l.By, k.entry.By); l.Named {
				given := termsOf(s, t.Ref.Namespace)[l.Name]
				l.Reason, l.Expires = given.reason, given.expires
			}
			k.layers = append(k.layers, l)
		}
		k.reconcile(before)
		return k
	})
}

// ChangesOf returns the changes on a target whose claims are filled in. It loads no stack for a target that can have
// none.
func ChangesOf(s *framework.Snapshot, t *framework.Target) []api.Change {
	if t.Count != nil && t.Claim(api.SourceOverride) == nil && (s.Offline || Autoscaler(t) == nil) && !anyChanges(s, t) {
		return nil
	}
	return StackOf(s, t).Changes()
}

func anyChanges(s *framework.Snapshot, t *framework.Target) bool {
	return t.Ref.Namespace != "" && len(termsOf(s, t.Ref.Namespace)) > 0
}

func (k *Stack) readable() bool { return k.record.Key != "" && k.record.Read.Known() }

func (k *Stack) key() string { return changesPrefix + k.record.Key }

// loadRecord also returns the count from before the record, where that is known.
func (k *Stack) loadRecord() *int32 {
	for _, recorder := range framework.Implementing[Recorder](k.s) {
		if record, ok := recorder.Record(k.s, k.t); ok {
			k.record, k.component = record, true
			return nil
		}
	}
	if k.t.Count == nil || k.t.Count.Object == nil || k.t.Ref.Namespace == "" {
		return nil
	}
	w := loadWorkload(k.s, k.t)
	k.record = Record{Key: w.slot.Key(), Read: w.read, Stamp: w.Stamp, Wish: w.entry.Wish(), Workloads: []*framework.Target{k.t}}
	if w.Count == nil && w.Stop != nil {
		return &w.Stop.Count
	}
	return w.CountField().Before
}

func (k *Stack) loadHolds() {
	for _, t := range k.record.Workloads {
		workload, scalable := RefOf(t)
		if !scalable {
			continue
		}
		for _, sys := range Systems(k.s) {
			scalers, read := sys.Scalers(k.s, t.Ref.Namespace, workload)
			k.unread = k.unread || !read.Known()
			if len(scalers) == 0 {
				continue
			}
			h := sys.load(k.s, t.Ref.Namespace, workload, scalers)
			h.target, k.scalerSets = t, append(k.scalerSets, h)
			if h.Hold.hasBounds() {
				k.record.Hold, k.record.Stamp = h.Hold.unpaused(), h.Stamp
			}
		}
	}
}

// aspect copies one part of a wish: its count, its hold or its stop.
type aspect func(to *Wish, from Wish)

func countAspect(to *Wish, from Wish) { to.Count = from.Count }
func holdAspect(to *Wish, from Wish)  { to.Hold = from.Hold }
func stopAspect(to *Wish, from Wish)  { to.Stop, to.All = from.Stop, from.All }

func (a aspect) agrees(x, y Wish) bool {
	var first, second Wish
	a(&first, x)
	a(&second, y)
	return first.equals(second)
}

// reconcile makes the layers add up to what the target's own entries hold. Where they differ, as after a command that
// was killed between its writes, the newest layers lose that aspect. A state that no layer explains gets a new layer.
func (k *Stack) reconcile(before *int32) {
	var unexplained Wish
	replaced := !k.component && k.entry.UID != k.t.Count.Object.GetUID()
	for _, a := range []aspect{countAspect, holdAspect, stopAspect} {
		if a.agrees(k.entry.Recorded, k.record.Wish) && !replaced {
			continue
		}
		if !k.cutBack(a) {
			a(&unexplained, k.record.Wish)
		}
	}
	if k.component && unexplained.Count != nil {
		k.adopt(layer{Wish: Wish{Count: unexplained.Count}, Configured: true})
		unexplained.Count = nil
	}
	if !unexplained.empty() {
		// A count that was set beneath a stop leaves it standing.
		stopAspect(&unexplained, k.record.Wish)
		k.adopt(layer{Wish: unexplained, Was: k.ownValues(before)})
	}
}

// cutBack clears an aspect in the newest layers, until all add up to what is recorded. It returns false if they never
// do.
func (k *Stack) cutBack(a aspect) bool {
	layers, none := slices.Clone(k.layers), a.agrees(Wish{}, k.record.Wish)
	for kept := len(layers); kept >= 0; kept-- {
		if a.agrees(k.fold(layers), k.record.Wish) && (!none || kept == 0) {
			k.layers = layers
			return true
		}
		if kept > 0 {
			a(&layers[kept-1].Wish, Wish{})
		}
	}
	return false
}

// adopt adds a layer for what no change of ours asked for. Its name is the same at every read.
func (k *Stack) adopt(l layer) {
	digest := sha256.Sum256(fmt.Append(nil, k.record.Key, k.record.WriteID, l.Configured))
	l.Name, l.By, l.At = fmt.Sprintf("recorded-%x", digest[:3]), k.record.By, k.record.At
	k.layers = append(k.layers, l)
}

func (k *Stack) ownValues(count *int32) map[string]Values {
	values := map[string]Values{}
	if count != nil {
		values[countObjectName(k.t)] = Values{Count: *count}
	}
	for _, h := range k.scalerSets {
		for _, a := range h.scalers {
			values[h.name(a.Object.GetName())] = h.own(k.s, h.target, a)
		}
	}
	return values
}

func (k *Stack) liveValues() map[string]Values {
	values := map[string]Values{}
	for _, t := range k.record.Workloads {
		if t.Replicas.Desired != nil {
			values[countObjectName(t)] = Values{Count: t.Desired()}
		}
	}
	for _, h := range k.scalerSets {
		for _, a := range h.scalers {
			values[h.name(a.Object.GetName())] = a.Values
		}
	}
	return values
}

func countObjectName(t *framework.Target) string { return framework.RefOf(t.Count.Object).Display }

// fold returns what the layers ask for together.
func (k *Stack) fold(layers []layer) (w Wish) {
	for _, l := range layers {
		w = l.over(w, k.component)
	}
	return w
}

func (l layer) shown() bool { return !l.empty() && !l.Configured }

// Has says whether the stack has a change of that name, even one that something else has emptied.
func (k *Stack) Has(name string) bool {
	return slices.ContainsFunc(k.layers, func(l layer) bool { return l.Name == name && !l.Configured })
}

// Ended says that a change of that name was taken back lately.
func (k *Stack) Ended(name string) bool { return k.entry.hasEnded(k.s, name) }

func (e *changesEntry) hasEnded(s *framework.Snapshot, name string) bool {
	return slices.ContainsFunc(e.Ended, func(past ended) bool { return past.Name == name && s.Now.Sub(past.At) < endedRetention })
}

// Expired returns the names of the changes that stand past their expiry.
func (k *Stack) Expired() (names []string) {
	for _, l := range k.layers {
		if k.expired(l) && !slices.Contains(names, l.Name) {
			names = append(names, l.Name)
		}
	}
	return names
}

func (k *Stack) expired(l layer) bool { return !l.Expires.IsZero() && !k.s.Now.Before(l.Expires) }

// Autoscaled says whether any of the workloads has an autoscaler that we can edit, and whether all autoscalers could be
// read.
func (k *Stack) Autoscaled() (found, known bool) { return len(k.scalerSets) > 0, !k.unread }

// Before returns the count and the autoscaler's maximum from before a change. If the target does not have that change,
// count is nil and maximum is the present one. Without an autoscaler, maximum is nil.
func (k *Stack) Before(change string) (count, maximum *int32) {
	var was map[string]Values
	if i := slices.IndexFunc(k.layers, func(l layer) bool { return l.Name == change && l.shown() }); i >= 0 {
		was = k.layers[i].Was
	}
	for _, t := range k.record.Workloads {
		if earlier := was[countObjectName(t)].get(Count); earlier != nil && (count == nil || *earlier > *count) {
			count = earlier
		}
	}
	for _, h := range k.scalerSets {
		a := h.scalers[0]
		maximum = cmp.Or(maximum, new(was[h.name(a.Object.GetName())].Or(Max, a.Values.Or(Max, h.DefaultMax))))
	}
	return count, maximum
}
