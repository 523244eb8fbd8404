package override

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// enforcement works out the edits that one change makes to a workload's autoscalers of one kind. It computes the wanted
// settings and writes whatever differs, so running a killed command again completes it.
type enforcement struct {
	*scalerSet
	s    *framework.Snapshot
	t    *framework.Target
	c    *framework.Change
	next Override
	undo *Undo
}

// enforce adds the autoscaler edits to the change. It returns every setting of the workload's autoscalers, with its new
// value in To.
func (sys *System) enforce(s *framework.Snapshot, t *framework.Target, c *framework.Change) []Field {
	workload, scalable := RefOf(t)
	if !scalable {
		return nil
	}
	scalers, found := sys.Scalers(s, t.Ref.Namespace, workload)
	if c.Request.Lasting && found.State == framework.Failed {
		c.Err = cmp.Or(c.Err, fmt.Errorf("--hold cannot tell whether there is any %s to hold: %w", sys.Word, found.Err))
	}
	undo := UndoOf(s, t, c.Request)
	clears := c.Request.Action == framework.ActionClear
	if undo != nil {
		clears = undo.changesHold()
	}
	releases := clears || c.Request.Action == framework.ActionStart && sys.canPause()
	// With no autoscaler found, the ledger may still have a hold on one that was deleted or cannot be read.
	mayHaveHold := clears || releases && !found.Known()
	if len(scalers) == 0 && !mayHaveHold {
		return nil
	}
	e := enforcement{scalerSet: sys.load(s, t.Ref.Namespace, workload, scalers), s: s, t: t, c: c, undo: undo}
	if releases && (!found.Known() || len(scalers) > 0) {
		c.Err = cmp.Or(c.Err, e.releaseError(found))
	}
	c.Held = c.Held || len(scalers) > 0
	if !found.Known() || e.refuses() {
		return nil
	}
	e.next.Hold = e.Hold.after(c, undo, sys.canPause())
	if e.read.Known() && (e.changesBounds() || e.changesPause()) && !e.skipsPause() {
		e.amend()
	}
	return sys.report(scalers, c)
}

// report adds the settings that change to the change's report, and returns every setting.
func (sys *System) report(scalers []Scaler, c *framework.Change) (fields []Field) {
	for _, a := range scalers {
		after := sys.After(a, c)
		bounds := !same(a.Values.get(Min), after.get(Min)) || !same(a.Values.get(Max), after.get(Max))
		c.Also = append(c.Also, sys.changedFields(sys.name(a.Object.GetName()), a.Values, after, bounds)...)
		for _, setting := range settings {
			if f := sys.fieldOf(a, setting); f.Path != nil {
				f.To = after.get(setting)
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// releaseError returns the failed read that may leave a hold in place, so that the request is not reported as done.
func (e *enforcement) releaseError(found framework.Read) error {
	switch {
	case e.read.Err != nil:
		return fmt.Errorf("cannot tell whether its %s is held: %w", e.Word, e.read.Err)
	case e.stored && found.Err != nil:
		return fmt.Errorf("its %s is held, and cannot be read to release it: %w", e.Word, found.Err)
	}
	return nil
}

// refuses adds an error to the change, and returns true, if the request cannot be carried out on these autoscalers.
func (e *enforcement) refuses() bool {
	var finding api.Finding
	r := e.c.Request
	needsLedger := r.Hold != "" || holdOf(r).hasBounds() || r.Action == framework.ActionStop && e.canPause()
	switch {
	case r.Hold == framework.HoldFloor && r.Count == 0:
		finding = framework.RuleInvalidCount.Raise(framework.Remedy("to run no pods", e.s.Styrmin("scale", e.t, "--stop")),
			"a floor of 0 keeps nothing running")
	case !e.read.Known() && needsLedger:
		finding = framework.RuleNotRecorded.Raise("get access to the ledger's ConfigMaps, or edit the autoscaler itself",
			"the settings of %s have to be recorded first, and the ledger could not be read: %v", e.names(), e.read.Err)
		finding.Severity = api.SeverityError
	default:
		return false
	}
	e.c.Findings = append(e.c.Findings, finding)
	return true
}

// skipsPause says that --replicas=0 goes ahead without pausing the autoscaler, because the user may not patch it or the
// ledger. Only --stop promises a pause.
func (e *enforcement) skipsPause() bool {
	if r := e.c.Request; r.Action != framework.ActionSet || r.Count > 0 || r.Hold != "" || e.Hold.Paused {
		return false
	}
	writes := []framework.Query{{Kind: schema.GroupKind{Kind: "ConfigMap"}, Name: framework.LedgerPage(e.slot.Key())}}
	for _, a := range e.scalers {
		writes = append(writes, framework.Query{Kind: e.Kind, Name: a.Object.GetName()})
	}
	var denied error
	for _, write := range writes {
		write.Namespace, write.DryRunPatch, write.Optional = e.t.Ref.Namespace, "{}", true
		if _, read := e.s.Objects(write); read.State == framework.Denied {
			denied = cmp.Or(denied, read.Err)
		}
	}
	if denied != nil {
		e.c.Notes = append(e.c.Notes, fmt.Sprintf("%s is not paused: %v", e.names(), denied))
	}
	return denied != nil
}

func (e *enforcement) names() string {
	var names []string
	for _, a := range e.scalers {
		names = append(names, e.name(a.Object.GetName()))
	}
	return strings.Join(names, " and ")
}

// changesBounds says that the request sets or releases a floor, a pin or a range.
func (e *enforcement) changesBounds() bool {
	r := e.c.Request
	if e.undo != nil {
		// A killed undo may have saved the remaining hold without writing it to the autoscaler.
		return e.undo.changesHold() || anyWrite(e.Fields, Field.unwritten)
	}
	return holdOf(r).hasBounds() || r.Action == framework.ActionClear && e.stored
}

func (e *enforcement) changesPause() bool {
	starts := e.c.Request.Action == framework.ActionStart
	// A command may have been killed after it recorded the end of a stop, and before it resumed the autoscaler.
	stillPaused := func(f Field) bool {
		return f.Setting == Paused && f.moves() && same(e.lastWritten(f), f.From) && (starts || same(f.From, new(int32(0))))
	}
	if Stops(e.c.Request) {
		return e.canPause()
	}
	return (starts || e.c.To > 0) && (e.Hold.Paused || slices.ContainsFunc(e.Fields, stillPaused))
}

// touches says whether the request may write a setting. Once no floor or pin is left, it may write any, which restores
// what a killed release left behind.
func (e *enforcement) touches(setting Setting) bool {
	return setting == Paused || e.changesBounds() || !e.next.Hold.hasBounds()
}

// amend adds the autoscaler edits, and the ledger writes around them, to the change.
func (e *enforcement) amend() {
	edits := len(e.c.Edits)
	for _, a := range e.scalers {
		e.amendOne(a)
	}
	e.reportDetached()
	e.moveCount()
	entry := e.encode(e.next)
	deletes := entry == nil && e.stored
	saves := entry != nil && (len(e.c.Edits) != edits || e.next.Hold != e.Hold)
	if deletes || saves {
		update := Update[holdEntry]{During: entry, After: entry, Fields: e.next.Fields}
		save, forget := e.slot.Writes(e.s, update)
		e.c.Save, e.c.Forget = append(e.c.Save, save...), append(e.c.Forget, forget...)
	}
}

// amendOne adds the edit of one autoscaler to the change, and its fields to the next override.
func (e *enforcement) amendOne(a Scaler) {
	own, recorded := e.own(e.s, e.t, a), len(e.next.Fields)
	wanted := e.wanted(a, own)
	guard := framework.Field{Path: []string{"spec", "scaleTargetRef", "name"}, Value: e.workload.Name}
	edit := framework.FieldWrite{Object: a.Object, Guards: []framework.Field{guard}}
	for _, setting := range settings {
		f := e.fieldOf(a, setting)
		f.Before, f.From, f.To = own.get(setting), f.Live, wanted.get(setting)
		if f.moves() {
			edit.Set = append(edit.Set, framework.Field{Path: f.Path, Value: encode(setting, f.To)})
		}
		old, found := e.field(f.is)
		if found && !e.touches(setting) {
			f.Before, f.From, f.To = old.Before, e.lastWritten(old), e.lastWritten(old)
		} else {
			if found && e.undo == nil {
				e.reportChanged(old, f.Before)
			}
			if !f.moves() && same(f.Before, f.To) {
				continue
			}
		}
		if same(f.From, new(Unreadable)) {
			e.c.Findings = append(e.c.Findings, framework.RuleValidation.Raise(e.review(f.Name),
				"%s is paused at something that is no count, which could not be restored later", e.name(f.Name)))
		}
		e.next.Fields = append(e.next.Fields, f)
	}
	if len(edit.Set) > 0 {
		e.c.Edits = append(e.c.Edits, edit)
	}
	e.narrow(e.Bounds(wanted))
	e.report(a, own, wanted, len(e.next.Fields) > recorded)
}

// wanted returns the settings that an autoscaler should have after the change, given its settings without a hold.
func (e *enforcement) wanted(a Scaler, own Values) Values {
	wanted := e.settingsFor(own, e.next.Hold, min(e.c.From, e.Bounds(a.Values).Max))
	if e.undo != nil {
		e.keepForeignValues(a, wanted)
	}
	keepBounds := !e.touches(Min)
	if !keepBounds && !e.consistent(wanted) && !maps.Equal(wanted, a.Values) {
		name := a.Object.GetName()
		e.c.Findings = append(e.c.Findings, ruleSettingChanged.Raise(e.review(name),
			"%s keeps %s: its earlier settings (%s) do not fit with what was changed since",
			e.name(name), e.Span(a.Values), e.formatBefore(e.fieldsOf(a.Object.GetUID()))))
		keepBounds = true
	}
	if keepBounds {
		paused := wanted.get(Paused)
		wanted = maps.Clone(a.Values)
		wanted.Set(Paused, paused)
	}
	return wanted
}

// narrow keeps the change's bounds inside those of every autoscaler.
func (e *enforcement) narrow(bounds *framework.Bounds) {
	if other := e.c.Bounds; other != nil {
		bounds.Min, bounds.Max = max(bounds.Min, other.Min), min(bounds.Max, other.Max)
		bounds.Managers = slices.Concat(bounds.Managers, other.Managers)
	}
	e.c.Bounds = bounds
}

// moveCount moves the change's count inside the new bounds. The autoscaler would do that within seconds anyway, and
// this way the checks and the wait see the real count.
func (e *enforcement) moveCount() {
	c := e.c
	if c.To == 0 || c.Bounds == nil {
		return
	}
	c.AtLeast = c.Request.Hold == framework.HoldFloor
	switch inside := min(max(c.To, c.Bounds.Min), c.Bounds.Max); {
	case c.Delegated:
	case c.AtLeast && c.Request.Max != nil:
		c.To = max(c.To, min(c.From, c.Bounds.Max), c.Bounds.Min)
	case c.AtLeast:
		c.To = max(c.To, c.From, c.Bounds.Min)
	case c.Request.Action != framework.ActionSet && inside != c.To:
		c.Notes = append(c.Notes, fmt.Sprintf("%d is outside the bounds of %s, so the count goes to %d", c.To, e.names(), inside))
		c.To, c.Restores = inside, c.Request.Action != framework.ActionBound
	}
}
