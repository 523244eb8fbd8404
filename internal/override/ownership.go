package override

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ownership works out what one change does to the field managers of the fields that it writes.
type ownership struct {
	s *framework.Snapshot
	t *framework.Target
	c *framework.Change
	// notes holds, by deploy tool, the notes as they are once the change is made.
	notes map[string][]Recalled
}

// settleOwnership notes what a deploy tool declared before a write takes the field from it, and
// gives the field back when an override ends. Each field has in To the value that the change leaves it with.
func settleOwnership(s *framework.Snapshot, t *framework.Target, c *framework.Change, fields []Field) {
	o := &ownership{s: s, t: t, c: c, notes: map[string][]Recalled{}}
	undo := UndoOf(s, t, c.Request)
	for _, f := range fields {
		written := f.Path != nil && !same(f.Live, f.To)
		mayStayHeld := !clearsOrStarts(c.Request) || undo != nil && undo.To.Hold.hasBounds()
		if written && (f.Setting == Count || mayStayHeld) {
			o.noteDeclared(f)
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(o.notes)) {
		c.Save = append(c.Save, storeRecalled(t, tool, slices.Clone(o.notes[tool])))
	}
	// Hand back the fields that we no longer override. A start ends only the stop, so a floor or pin keeps its fields.
	for _, f := range fields {
		cleared := c.To > 0 && endsOverride(c.Request, undo, f.Setting)
		restoresCount := clearsOrStarts(c.Request) && f.Setting == Count
		if f.Path != nil && (cleared || restoresCount || o.returnsToDeclared(f)) {
			o.handBack(f, cleared)
		}
	}
}

// endsOverride says that a request leaves no override on a setting.
func endsOverride(r framework.Request, undo *Undo, setting Setting) bool {
	switch {
	case undo == nil:
		return r.Action == framework.ActionClear
	case setting == Count:
		return undo.To.Count == nil
	}
	return !undo.To.Hold.hasBounds()
}

// returnsToDeclared says that a bound goes back to its declared value, as the maximum does when a floor follows a pin.
func (o *ownership) returnsToDeclared(f Field) bool {
	return (f.Setting == Min || f.Setting == Max) && !same(f.Live, f.To) && same(declaredFor(o.s, o.t, f, o.c).Value, f.To)
}

func (o *ownership) notesOf(tool string) []Recalled {
	if notes, changed := o.notes[tool]; changed {
		return notes
	}
	notes, _ := Recall(o.s, o.t, tool)
	return slices.Clone(notes)
}

// noteDeclared notes what the deploy tool declares for a field, before our write hides that.
func (o *ownership) noteDeclared(f Field) {
	d := declaredFor(o.s, o.t, f, o.c)
	if !d.Recall {
		return
	}
	note := Recalled{
		Kind: framework.KindOf(f.Object).String(), Name: f.Name, UID: f.UID, Path: f.Path,
		Hold: f.Setting != Count, Declared: d.Evidence,
	}
	if f.To != nil {
		note.Wrote = fmt.Sprint(*f.To)
	}
	replaced := func(old Recalled) bool { return old.Kind == note.Kind && slices.Equal(old.Path, note.Path) }
	o.notes[d.tool] = append(slices.DeleteFunc(o.notesOf(d.tool), replaced), note)
}

// handBack gives up our ownership of one field. cleared says that no override is left on it.
func (o *ownership) handBack(f Field, cleared bool) {
	writers := framework.Writers(f.Object, f.Path...)
	ours := !same(f.Live, f.To) || ownedByUs(o.s, writers)
	if !ours && len(writers) > 0 && !o.noted(f) {
		return
	}
	d := declaredFor(o.s, o.t, f, nil)
	back := HandBack{
		FieldWrite: f.write(),
		From:       []string{o.s.Manager(), framework.FieldManager},
		Kept:       o.overriddenBeside(f),
	}
	// Owning a field means declaring its live value, so the tool gets the field only if its manifest has that value.
	if d.Value != nil && same(d.Value, f.To) {
		back.To = d.Applier
	}
	needless := func(n Recalled) bool {
		obsolete := cleared && (n.Hold || d.Value == nil)
		return n.IsOn(f.Object, f.Path) && (back.To != "" || obsolete)
	}
	if notes := o.notesOf(d.tool); d.tool != "" && slices.ContainsFunc(notes, needless) {
		o.notes[d.tool] = slices.DeleteFunc(notes, needless)
		back.Then = []framework.Write{storeRecalled(o.t, d.tool, slices.Clone(o.notes[d.tool]))}
	}
	changesOwner := ours || back.To != "" && len(writers) == 0
	if f.To != nil && appliedServerSide(f.Object) && changesOwner {
		o.c.Forget = append(o.c.Forget, back)
	} else {
		o.c.Forget = append(o.c.Forget, back.Then...)
	}
}

// overriddenBeside returns the overridden counts of the other components in the same object.
func (o *ownership) overriddenBeside(f Field) (counts []framework.Field) {
	if o.t.Ref.Component == "" {
		return nil
	}
	for _, other := range o.t.Kind.Targets(o.s, o.t.Object) {
		if other.Count == nil || other.Count.Object.GetUID() != f.UID || other.Ref.Component == o.t.Ref.Component {
			continue
		}
		record := loadWorkload(o.s, other)
		differs := record.Count != nil && !same(record.Count, record.CountField().Before)
		if record.Stop != nil || differs {
			counts = append(counts, framework.Field{Path: other.Count.Path, Value: other.Desired()})
		}
	}
	return counts
}

func (o *ownership) noted(f Field) bool {
	return slices.ContainsFunc(framework.Implementing[DeployTool](o.s), func(tool DeployTool) bool {
		return slices.ContainsFunc(o.notesOf(tool.Name()), func(n Recalled) bool { return n.IsOn(f.Object, f.Path) })
	})
}

func ownedByUs(s *framework.Snapshot, writers []api.Writer) bool {
	return slices.ContainsFunc(writers, func(w api.Writer) bool { return IsOurs(s, w.Manager) })
}

// appliedServerSide says whether anyone has applied the object server-side. Only they can meet a conflict.
func appliedServerSide(object framework.Object) bool {
	return slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
	})
}

// mayOwnAppliedFields is a cheap first test: we own some field of an object that is applied server-side.
func mayOwnAppliedFields(s *framework.Snapshot, object framework.Object) bool {
	ours := func(entry metav1.ManagedFieldsEntry) bool { return IsOurs(s, entry.Manager) }
	return slices.ContainsFunc(object.GetManagedFields(), ours) && appliedServerSide(object)
}

// checkOwnership reports the fields that we still own with no override on them.
func checkOwnership(s *framework.Snapshot, t *framework.Target) (findings []api.Finding) {
	var fields []Field
	if Autoscaler(t) == nil {
		overridden := t.Claim(api.SourceOverride) != nil || t.Claim(api.SourceDriverDefault) != nil
		if !overridden && mayOwnAppliedFields(s, t.Count.Object) && loadWorkload(s, t).read.Known() {
			fields = append(fields, CountOf(t))
		}
	} else if workload, scalable := RefOf(t); scalable {
		for _, sys := range Systems(s) {
			fields = append(fields, sys.unheld(s, t.Ref.Namespace, workload)...)
		}
	}
	for _, f := range fields {
		if !ownedByUs(s, framework.Writers(f.Object, f.Path...)) {
			continue
		}
		if d := declaredFor(s, t, f, nil); d.Conflicts && d.Applier != "" {
			finding := ruleNotHandedBack.Raise(
				framework.Remedy("to hand it back, as a user who may patch the object", s.Styrmin("scale", t, "--clear")),
				"we still own %s of %s, so a deploy by %s with another value will fail on a conflict",
				f.Path[len(f.Path)-1], framework.RefOf(f.Object).Display, d.Applier)
			if d.Value == nil {
				finding.Severity = api.SeverityInfo
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// unheld returns the bounds of a workload's autoscalers that we once edited and no longer hold.
func (sys *System) unheld(s *framework.Snapshot, namespace string, workload Ref) (fields []Field) {
	scalers, _ := sys.Scalers(s, namespace, workload)
	for _, a := range scalers {
		if !mayOwnAppliedFields(s, a.Object) {
			continue
		}
		if h := sys.load(s, namespace, workload, scalers); h.read.Known() && h.Hold == (Hold{}) {
			fields = append(fields, sys.fieldOf(a, Min), sys.fieldOf(a, Max))
		}
	}
	return fields
}
