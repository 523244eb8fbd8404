package override

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const holdFamily = "hold"

// holdEntry stores the hold on the autoscalers of one system for one workload. docs/development/ledger.md describes it.
type holdEntry struct {
	framework.Stamp
	// Kind is the workload's, such as "Deployment.apps".
	Kind string `json:"kind"`
	Name string `json:"name"`
	Hold
	Autoscalers []heldScaler `json:"autoscalers"`
	Bound       struct {
		Bound
		// Hold is the complete hold, if it has --min or --max. The first release knows neither, and sees a floor in the
		// outer fields.
		Hold Hold `json:"hold,omitzero"`
	} `json:"bound,omitzero"`
}

func (e *holdEntry) hold() Hold {
	if e.Bound.Hold.hasBounds() && e.Bound.WrittenWith(e.Stamp) {
		return e.Bound.Hold
	}
	return Hold{Mode: e.Mode, Count: e.Count, Paused: e.Paused}
}

func (e *holdEntry) setHold(h Hold) {
	e.Hold = Hold{Mode: h.Mode, Count: h.Count, Paused: h.Paused}
	if h.Min.Set || h.Max.Set {
		e.Bound.Hold, e.Mode, e.Count = h, cmp.Or(h.Mode, framework.HoldFloor), max(h.Count, h.Min.Value)
	}
}

// heldScaler records one autoscaler. It has the autoscaler's UID and not the workload's, because its settings outlive a
// recreated workload.
type heldScaler struct {
	Name     string                  `json:"name"`
	UID      types.UID               `json:"uid"`
	Settings map[Setting]heldSetting `json:"settings"`
}

type heldSetting struct {
	Before *int32 `json:"before,omitempty"`
	From   *int32 `json:"from,omitempty"`
	To     *int32 `json:"to,omitempty"`
}

// Validate rejects an entry that we would not have written.
func (e *holdEntry) Validate() error {
	switch {
	case e.Kind == "" || e.Name == "" || len(e.Autoscalers) == 0:
		return errors.New("it names no workload or no autoscaler")
	case e.Mode == "" && !e.Paused:
		return errors.New("it holds nothing")
	}
	if err := cmp.Or(e.validate(), e.Bound.Hold.validate()); err != nil {
		return err
	}
	for _, a := range e.Autoscalers {
		if a.UID == "" || len(validation.IsDNS1123Subdomain(a.Name)) > 0 {
			return errors.New("an autoscaler has no UID or no valid name")
		}
		for setting, m := range a.Settings {
			if !slices.Contains(settings, setting) {
				return fmt.Errorf("%.20q is no setting of an autoscaler", setting)
			}
			if min(ptr.Deref(m.Before, 0), ptr.Deref(m.From, 0), ptr.Deref(m.To, 0)) < 0 {
				return fmt.Errorf("%s is negative", setting)
			}
		}
	}
	return nil
}

// describes says whether the record is of this autoscaler: by UID, or by name if it still has every value that we
// wrote, as after a restore from backup.
func (h heldScaler) describes(a Scaler) bool {
	copied := h.Name == a.Object.GetName() && len(h.Settings) > 0
	for setting, m := range h.Settings {
		copied = copied && same(a.Values.get(setting), m.To)
	}
	return copied || h.UID == a.Object.GetUID()
}

// scalerSet is a workload's autoscalers of one kind, with the ledger's hold on them.
type scalerSet struct {
	*System
	Override
	workload Ref
	// target is set only in a [Stack], where a component may have several workloads.
	target  *framework.Target
	scalers []Scaler
	slot    Slot[holdEntry]
	// stored says that the ledger has an entry, even one whose autoscalers are gone.
	stored bool
	read   framework.Read
}

func (sys *System) slot(namespace string, workload Ref) Slot[holdEntry] {
	return Slot[holdEntry]{Namespace: namespace, Family: holdFamily, Names: []string{sys.Word, workload.Kind.String(), workload.Name}}
}

func (sys *System) load(s *framework.Snapshot, namespace string, workload Ref, scalers []Scaler) *scalerSet {
	h := &scalerSet{System: sys, workload: workload, scalers: scalers, slot: sys.slot(namespace, workload)}
	h.slot.Fields = func(e *holdEntry) []Field { return h.decode(e).Fields }
	h.slot.Join = h.join
	var entry *holdEntry
	if entry, h.read = h.slot.Load(s); entry != nil {
		h.Override, h.stored = h.decode(entry), true
	}
	return h
}

// join merges the entries of two overlapping commands that wrote different settings, such as a floor and a pause.
func (h *scalerSet) join(landed, stored *holdEntry) *holdEntry {
	o, other := h.decode(landed), h.decode(stored)
	paused := o.Hold.Paused
	for _, f := range other.Fields {
		if _, found := o.field(f.is); found || !other.explains(f) {
			continue
		}
		f.From, f.To = f.Live, f.Live
		o.Fields = append(o.Fields, f)
		if f.Setting == Paused {
			paused = other.Hold.Paused
		}
		o.Hold = o.Hold.over(other.Hold)
		o.Hold.Paused = paused
	}
	slices.SortStableFunc(o.Fields, func(a, b Field) int { return cmp.Compare(a.UID, b.UID) })
	joined := cmp.Or(h.encode(o), landed)
	joined.Stamp, joined.Bound.WriteID = landed.Stamp, landed.WriteID
	return joined
}

// decode leaves out settings that this kind of autoscaler lacks. If all recorded autoscalers are gone, the Hold is
// empty.
func (h *scalerSet) decode(e *holdEntry) Override {
	o := Override{Stamp: e.Stamp}
	for _, recorded := range e.Autoscalers {
		i := slices.IndexFunc(h.scalers, recorded.describes)
		for _, setting := range settings {
			m, present := recorded.Settings[setting]
			if !present || h.Paths[setting] == nil {
				continue
			}
			f := Field{Setting: setting, Name: recorded.Name, UID: recorded.UID}
			if i >= 0 {
				f, o.Hold = h.fieldOf(h.scalers[i], setting), e.hold()
			}
			f.Before, f.From, f.To = m.Before, m.From, m.To
			o.Fields = append(o.Fields, f)
		}
	}
	return o
}

// encode returns nil for an override that holds nothing.
func (h *scalerSet) encode(o Override) *holdEntry {
	if o.Hold == (Hold{}) || len(o.Fields) == 0 {
		return nil
	}
	e := &holdEntry{Kind: h.workload.Kind.String(), Name: h.workload.Name}
	e.setHold(o.Hold)
	for _, f := range o.Fields {
		if last := len(e.Autoscalers) - 1; last < 0 || e.Autoscalers[last].UID != f.UID {
			e.Autoscalers = append(e.Autoscalers, heldScaler{Name: f.Name, UID: f.UID, Settings: map[Setting]heldSetting{}})
		}
		e.Autoscalers[len(e.Autoscalers)-1].Settings[f.Setting] = heldSetting{f.Before, f.From, f.To}
	}
	return e
}

// fieldOf returns a setting as a field that we have not written yet.
func (sys *System) fieldOf(a Scaler, setting Setting) Field {
	return Field{
		Setting: setting, Name: a.Object.GetName(), UID: a.Object.GetUID(),
		Object: a.Object, Path: sys.Paths[setting], Live: a.Values.get(setting),
	}
}

// fieldsOf returns the recorded fields of one autoscaler.
func (h *scalerSet) fieldsOf(uid types.UID) []Field {
	return slices.DeleteFunc(slices.Clone(h.Fields), func(f Field) bool { return f.UID != uid })
}

// lastWritten returns the value that a recorded field had after our latest write, or before it if that never landed.
func (h *scalerSet) lastWritten(f Field) *int32 {
	if anyWrite(h.fieldsOf(f.UID), Field.unwritten) {
		return f.From
	}
	return f.To
}

// own returns the settings that an autoscaler would have without our hold. A value that someone has edited since stays.
func (h *scalerSet) own(s *framework.Snapshot, t *framework.Target, a Scaler) Values {
	own := maps.Clone(a.Values)
	for setting, path := range h.Paths {
		if note := NoteOf(a.Object, path); note != nil && same(note.Wrote, own.get(setting)) && same(note.Wrote, note.Record) {
			own.Set(setting, note.Chart)
		}
	}
	for _, f := range h.fieldsOf(a.Object.GetUID()) {
		if same(f.Live, h.lastWritten(f)) {
			own.Set(f.Setting, f.Own(declaredFor(s, t, f, nil).Value))
		}
	}
	return own
}
