package override

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const workloadFamily = "workload"

// workloadEntry stores the count and the stop of a plain workload. docs/development/ledger.md describes it.
type workloadEntry struct {
	framework.Stamp
	// Kind is spelled with its group, such as "Deployment.apps".
	Kind      string    `json:"kind"`
	Name      string    `json:"name"`
	Component string    `json:"component,omitempty"`
	UID       types.UID `json:"uid"`

	Override *int32 `json:"override,omitempty"`
	Replaced *int32 `json:"replaced,omitempty"`
	Stop     *Stop  `json:"stop,omitempty"`
	// Writers owned the count before our first write, which erased them from the managed fields.
	Writers []api.Writer `json:"writers,omitempty"`
	From    int32        `json:"from"`
	To      int32        `json:"to"`
	Bound   struct {
		Bound
		Generation int64          `json:"generation,omitempty"`
		Wave       framework.Wave `json:"wave,omitzero"`
	} `json:"bound,omitzero"`
}

// Validate rejects an entry that is anything but counts for one named object.
func (e *workloadEntry) Validate() error {
	switch {
	case e.Kind == "" || e.Name == "" || e.UID == "":
		return errors.New("it lacks a kind, a name or a uid")
	case len(content.IsPathSegmentName(e.Name)) > 0 || len(content.IsDNS1123Subdomain(strings.ToLower(e.Kind))) > 0:
		return errors.New("its kind or name is not one that an object can have")
	case e.Override == nil && e.Stop == nil:
		return errors.New("it has neither an override nor a stop")
	case e.Override != nil && *e.Override < 1:
		return fmt.Errorf("its override is %d, below 1", *e.Override)
	case min(e.From, e.To, ptr.Deref(e.Replaced, 0), ptr.Deref(e.Stop, Stop{}).Count) < 0:
		return errors.New("it has a negative count")
	}
	return nil
}

// Wish implements [Wisher].
func (e *workloadEntry) Wish() Wish {
	return Wish{Count: e.Override, Stop: e.Stop != nil, All: e.Stop != nil && e.Stop.All}
}

// appliesTo matches the entry to a workload by UID. A stop also matches a workload of the same name that is at 0, as
// after a restore from backup.
func (e *workloadEntry) appliesTo(t *framework.Target) bool {
	return e.UID == t.Count.Object.GetUID() || e.Stop != nil && same(t.Replicas.Desired, new(int32(0)))
}

// workload is a plain workload with the override of its count.
type workload struct {
	Override
	target *framework.Target
	slot   Slot[workloadEntry]
	// entry has only the workload's names if no stored entry applies.
	entry workloadEntry
	read  framework.Read
}

// newWorkload names the entry after the object that holds the count, so that a component and its adapter share one.
func newWorkload(t *framework.Target) *workload {
	holder := t.Count.Object
	w := &workload{target: t}
	w.entry = workloadEntry{Kind: framework.KindOf(holder).String(), Name: holder.GetName(), UID: holder.GetUID()}
	names := []string{strings.ToLower(w.entry.Kind), w.entry.Name}
	if t.Ref.Component != "" && t.Object != nil && framework.KindOf(holder) == framework.KindOf(t.Object) {
		w.entry.Component, names = t.Ref.Component, append(names, t.Ref.Component)
	}
	w.slot = Slot[workloadEntry]{
		Namespace: t.Ref.Namespace, Family: workloadFamily, Names: names,
		Fields: func(e *workloadEntry) []Field { return w.decode(e).Fields },
	}
	return w
}

func loadWorkload(s *framework.Snapshot, t *framework.Target) *workload {
	w := newWorkload(t)
	var stored *workloadEntry
	stored, w.read = w.slot.Load(s)
	if stored != nil && stored.appliesTo(t) && stored.Name == w.entry.Name && stored.Component == w.entry.Component {
		w.entry = *stored
	}
	w.Override = w.decode(&w.entry)
	return w
}

func (w *workload) restored() bool { return w.entry.UID != w.target.Count.Object.GetUID() }

func (w *workload) decode(e *workloadEntry) Override {
	f := CountOf(w.target)
	if e.UID == f.UID {
		f.From, f.To = &e.From, &e.To
	}
	if e.Override != nil {
		f.Before = e.Replaced
	}
	if e.Bound.WrittenWith(e.Stamp) {
		f.Generation = e.Bound.Generation
		if e.Stop != nil {
			e.Stop.Wave = e.Bound.Wave
		}
	}
	return Override{Stamp: e.Stamp, Count: e.Override, Stop: e.Stop, Fields: []Field{f}}
}

// encode returns nil for an override that wants nothing.
func (w *workload) encode(o Override) *workloadEntry {
	if o.Wanted() == nil {
		return nil
	}
	e, f := w.entry, o.CountField()
	e.UID, e.Override, e.Replaced, e.Stop, e.From, e.To = f.UID, o.Count, f.Before, o.Stop, *f.From, *f.To
	e.Bound.Generation = f.Generation
	e.Bound.Wave = o.Wave()
	if w.Wanted() == nil {
		// Our first write is about to erase these from the managed fields.
		const maxWriters = 3
		e.Writers = w.target.Writers()
		e.Writers = e.Writers[:min(len(e.Writers), maxWriters)]
		for i := range e.Writers {
			e.Writers[i].Time = nil
		}
	}
	return &e
}

// TransferToComponent ends a workload's own override, because a Styrmin component now selects the workload. It returns
// the count from before the override, if known, and the writes that delete the entry.
func TransferToComponent(s *framework.Snapshot, t *framework.Target) (before *int32, forget []framework.Write) {
	w := loadWorkload(s, t)
	if w.Wanted() == nil {
		return nil, nil
	}
	if before = w.CountField().Before; w.Count == nil {
		before = &w.Stop.Count
	}
	_, forget = w.slot.Writes(s, Update[workloadEntry]{Optional: true})
	return before, forget
}
