package deploytool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// step is one switch that a hold sets.
type step struct {
	Way
	hold hold
	// height is 0 for the field that is held, and one more for each parent.
	height int
	// instead says why a narrower switch could not be used.
	instead error
}

// placeFor adds the hold to a change, for all of its fields or for none.
func (h *holding) placeFor(c *framework.Change) {
	entry := exemptEntry{Kind: h.user.Kind, Name: h.user.Name}
	if h.entry != nil {
		entry.Fields, entry.Edits = slices.Clone(h.entry.Fields), slices.Clone(h.entry.Edits)
	}
	var steps []step
	for _, threat := range h.threats(c) {
		f, first := threat.field, len(steps)
		var err error
		if steps, err = h.exempt(steps, threat.exempter, f.Object, f.Path, nil); err != nil {
			// A hold that an earlier command asked for is no reason to refuse this one.
			if c.Request.Lasting {
				c.Findings = append(c.Findings, ruleNotPossible.Raise("ask for what is missing, or make the change in the source",
					"%s cannot be held: %v", f, err))
			}
			return
		}
		shared := slices.ContainsFunc(steps, func(other step) bool { return other.hold.Field == exempted(f.Object, nil) })
		if (len(steps) > first || shared) && entry.field(f.Object, f.Path) == nil {
			echoed := len(steps) > first && steps[first].Switch.Echoes
			entry.Fields = append(entry.Fields, heldField{
				UID: f.Object.GetUID(), Pointer: f.Pointer(), Declared: threat.declared.Value, Echoed: echoed,
			})
		}
	}
	if len(steps) == 0 {
		return
	}
	edits := byObject(steps)
	for _, e := range edits {
		entry.Edits = appendUnique(entry.Edits, display(h.s, e.object))
	}
	c.Save = append(c.Save, framework.LedgerWrite{Namespace: h.user.Namespace, Key: h.user.key(), Entry: &entry})
	for _, e := range edits {
		h.write(c, e)
	}
	report(c, steps)
}

// threat is a field that a tool would put back.
type threat struct {
	judgement
	exempter Exempter
}

func (h *holding) threats(c *framework.Change) (threats []threat) {
	for _, f := range h.written(c) {
		for _, tool := range tools(h.s) {
			deployer := tool.deployerOf(h.s, f.Object)
			exempter, ok := deployer.(Exempter)
			if !ok {
				continue
			}
			if j := tool.judge(h.s, h.Target, deployer, f); h.needs(j, exempter) {
				threats = append(threats, threat{j, exempter})
			}
		}
	}
	return threats
}

// written returns the fields that the change writes, and those that we wrote before.
func (h *holding) written(c *framework.Change) (fields []Field) {
	if h.Count {
		fields = append(fields, countField(h.s, h.Target, c))
	}
	for _, write := range h.Fields {
		for _, set := range write.Set {
			f := settingField(h.s, write.Object, set.Path, text(set.Value))
			ours := len(f.Owners) > 0 && f.lastWrittenByUs()
			if f.Changed || ours || h.entry.field(f.Object, f.Path) != nil {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// needs says whether a field has to be exempted from this tool.
func (h *holding) needs(j judgement, by Exempter) bool {
	switch f := j.field; {
	case h.entry.field(f.Object, f.Path) != nil:
		return true
	case f.Autoscaled && !j.declared.Known():
		// Nothing suggests that the source fights the autoscaler for the count.
		return false
	case j.Verdict != api.VerdictHolds:
		return true
	case !j.contested:
		return false
	}
	// The tool may leave the field alone only thanks to another hold, which can end first.
	own, _ := by.Own(h.s)
	return hasNote(own) || hasNote(j.field.Object)
}

// exempt adds the steps of the first way that works. below holds the objects that were edited on the way up.
func (h *holding) exempt(steps []step, by Exempter, object framework.Object, path []string, below []framework.Object) ([]step, error) {
	var closed error
	for _, way := range by.Ways(h.s, path) {
		next := step{Way: way, height: len(below), instead: closed}
		next.hold = hold{For: h.user, Switch: way.Switch.Name, Field: exempted(object, path)}
		if way.Switch.Label != "" {
			next.hold.Field.Pointer = ""
		}
		more, err := h.addStep(slices.Clone(steps), next, object, below)
		if err == nil {
			return more, nil
		}
		closed = cmp.Or(closed, err)
	}
	return steps, closed
}

// addStep adds a step if its object can be patched, followed by the steps that protect that edit.
func (h *holding) addStep(steps []step, next step, object framework.Object, below []framework.Object) ([]step, error) {
	isLabel := next.Switch.Label != ""
	switch {
	case next.Err != nil:
		return nil, next.Err
	case slices.ContainsFunc(steps, func(other step) bool { return other.hold == next.hold && sameObject(other.Object)(next.Object) }):
		return steps, nil
	case !isLabel && next.hold.Field.Pointer == "":
		return nil, fmt.Errorf("its place in %s is not known, since the definition of that kind could not be read", display(h.s, object))
	case !sameObject(object)(next.Object) && slices.ContainsFunc(below, sameObject(next.Object)):
		// An object that deploys itself is fine, because one patch makes both of its edits.
		return nil, fmt.Errorf("%s and %s deploy each other, so each would take away the edit of the other",
			display(h.s, object), display(h.s, next.Object))
	}
	needed, err := wouldChange(next.Object, h.place([]hold{next.hold}))
	if needed && (!isLabel || next.height > 0) {
		err = mayPatch(h.s, next.Object)
	}
	if steps = append(steps, next); err != nil || isLabel {
		return steps, err
	}
	return h.protect(steps, append(slices.Clone(below), next.Object))
}

// protect adds the steps that keep the parents of the last step's object from undoing it.
func (h *holding) protect(steps []step, below []framework.Object) ([]step, error) {
	last := len(steps) - 1
	object := steps[last].Object
	lists, declared, err := h.lists(object, steps[last].hold)
	if err != nil {
		return nil, err
	}
	above, others := parents(h.s, object)
	for _, parent := range above {
		paths := declared
		if parent.Overwrites(h.s) {
			paths = append(slices.Clone(lists), notePath)
		}
		for _, path := range paths {
			if steps, err = h.exempt(steps, parent, object, path, below); err != nil {
				return nil, fmt.Errorf("%s would undo the edit of %s, and: %w", parent.Identity().Name, display(h.s, object), err)
			}
		}
		protects := func(other step) bool { return other.hold.Field == exempted(object, nil) || other.survives(object) }
		if len(paths) > 0 && !slices.ContainsFunc(steps, protects) {
			others = append(others, parent.Identity().Name)
		}
	}
	if len(declared) == 0 {
		return steps, nil
	}
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil && len(above) == 0 {
		return nil, fmt.Errorf("%s %s controls %s, and would undo the edit", owner.Kind, owner.Name, display(h.s, object))
	}
	if len(above)+len(others) == 0 && slices.ContainsFunc(declared, func(path []string) bool { return inManifest(object, path) }) {
		steps[last].Note = joinNotes(steps[last].Note,
			fmt.Sprintf("the next kubectl apply of %s itself would undo its edit, or fail on it", display(h.s, object)))
	}
	for _, name := range others {
		steps[last].Note = joinNotes(steps[last].Note,
			fmt.Sprintf("the next upgrade of %s may undo the edit of %s, or fail on it", name, display(h.s, object)))
	}
	return steps, nil
}

// survives says that the step keeps a field of the object even through a deploy, and does not just stop drift
// correction.
func (s step) survives(object framework.Object) bool {
	field := s.hold.Field
	field.Pointer = ""
	return field == exempted(object, nil) && s.Switch.Echoes
}

// lists returns the lists of an object that a hold edits, and those of them that its source may declare. A parent
// replaces such a list as a whole, and leaves any other alone.
func (h *holding) lists(object framework.Object, one hold) (lists, declared [][]string, err error) {
	_, bare, err := edited(object, h.release(everyHold))
	for _, entry := range h.entries(one) {
		if entry.in(bare) {
			continue
		}
		if _, live := framework.ValueAt(bare, entry.Path...); live || inManifest(object, entry.Path) {
			declared = append(declared, entry.Path)
		}
		lists = append(lists, entry.Path)
	}
	return lists, declared, err
}

// inManifest says that an apply, client-side or server-side, shows that it declares a field.
func inManifest(object framework.Object, path []string) bool {
	var applied map[string]any
	// Without the annotation there are only the managed fields to go by.
	_ = json.Unmarshal([]byte(object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied)
	_, found := framework.ValueAt(applied, path...)
	return found || slices.ContainsFunc(framework.Writers(object, path...), IsApply)
}

// byObject joins the steps of each object, and puts parents first.
func byObject(steps []step) (edits []edit) {
	steps = slices.Clone(steps)
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(b.height, a.height) })
	for _, next := range steps {
		i := slices.IndexFunc(edits, func(e edit) bool { return sameObject(e.object)(next.Object) })
		if i < 0 {
			i, edits = len(edits), append(edits, edit{object: next.Object})
		}
		edits[i].holds = append(edits[i].holds, next.hold)
	}
	return edits
}

func (h *holding) write(c *framework.Change, e edit) {
	c.Also = append(c.Also, h.describe(e))
	if needed, _ := wouldChange(e.object, h.place(e.holds)); !needed {
		return
	}
	n, _ := h.read(e.object)
	added := slices.DeleteFunc(slices.Clone(e.holds), among(n.Holds))
	c.Save = append(c.Save, override.Amendment{
		FieldWrite: framework.FieldWrite{Object: e.object},
		Do:         h.place(e.holds), Undo: h.release(among(added)), Seen: h.switchOf(e.holds[0]).Seen,
	})
}

// report says what else the steps affect.
func report(c *framework.Change, steps []step) {
	for _, next := range steps {
		because := ""
		if next.instead != nil {
			because = fmt.Sprintf("; no narrower edit is possible: %v", next.instead)
		}
		if next.Blocks != "" {
			c.Findings = append(c.Findings, ruleBlocksDeploys.Raise(
				"end the hold before the next deploy, or make the change in the source", "%s%s", next.Blocks, because))
		} else if next.Note != "" {
			c.Notes = appendUnique(c.Notes, next.Note+because)
		}
	}
}

func joinNotes(notes ...string) string { return strings.Join(without(notes, ""), "; ") }
