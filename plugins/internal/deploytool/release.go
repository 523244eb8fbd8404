package deploytool

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// releaseFor removes the hold after the change has restored the fields. It goes by the annotations of the edited
// objects and not by the ledger, so it also finds what a killed or overlapping command has left.
func (h *holding) releaseFor(c *framework.Change) {
	edits, _, obstacle := h.standing()
	for _, e := range edits {
		if !slices.ContainsFunc(h.objects(), sameObject(e.object)) {
			obstacle = cmp.Or(obstacle, mayPatch(h.s, e.object))
		}
	}
	record := framework.LedgerWrite{Namespace: h.user.Namespace, Key: h.user.key(), Optional: true}
	if h.entry != nil && (len(edits) > 0 || obstacle != nil) {
		ended, save := *h.entry, record
		ended.Ended, save.Entry = true, &ended
		c.Save = append(c.Save, save)
	}
	if obstacle != nil {
		c.Findings = append(c.Findings, ruleNotReleased.Raise("run the command as a user who may edit that object",
			"the hold cannot be released: %v", obstacle))
		return
	}
	writes := h.restoreLastApplied()
	for _, e := range edits {
		writes = append(writes, override.Amendment{
			FieldWrite: framework.FieldWrite{Object: e.object},
			Do:         h.release(func(one hold) bool { return one.For == h.user }), Undo: h.place(e.holds),
		})
		c.Forget = append(c.Forget, h.handBack(e)...)
		field := h.describe(e)
		field.Before, field.After = field.After, nil
		c.Also = append(c.Also, field)
	}
	if h.entry != nil {
		writes = append(writes, record)
	}
	// Release before the other ledger entries are deleted, so that a failed release can be run again.
	c.Forget = append(writes, c.Forget...)
}

// handBack gives up the lists that the last hold has left, so that a server-side apply does not conflict with us.
func (h *holding) handBack(e edit) []framework.Write {
	_, bare, err := edited(e.object, h.release(everyHold))
	back := override.HandBack{FieldWrite: framework.FieldWrite{Object: e.object}, From: []string{h.manager, framework.FieldManager}}
	for _, entry := range h.entries(e.holds...) {
		if value, found := framework.ValueAt(bare, entry.Path...); found {
			back.Set = append(back.Set, framework.Field{Path: entry.Path, Value: value})
		}
	}
	applied := func(w metav1.ManagedFieldsEntry) bool { return w.Operation == metav1.ManagedFieldsOperationApply }
	if err != nil || len(back.Set) == 0 || !slices.ContainsFunc(e.object.GetManagedFields(), applied) {
		return nil
	}
	return []framework.Write{back}
}

// restoreLastApplied puts the declared values back into the last-applied-configuration annotation. A sync during the
// hold copies the held values there, and no sync follows the release, so they would be mistaken for the source's.
func (h *holding) restoreLastApplied() (writes []framework.Write) {
	fields := h.Fields
	if h.Count {
		fields = append(slices.Clone(fields), framework.FieldWrite{Object: h.Object, Set: []framework.Field{{Path: h.Target.Count.Path}}})
	}
	for _, write := range fields {
		for _, set := range write.Set {
			held := h.entry.field(write.Object, set.Path)
			if held == nil || !held.Echoed || held.Declared == "" {
				continue
			}
			mend := setLastApplied(set.Path, held.Declared)
			if needed, _ := wouldChange(write.Object, mend); needed {
				keep := func(map[string]any) error { return nil }
				writes = append(writes, override.Amendment{
					FieldWrite: framework.FieldWrite{Object: write.Object}, Do: mend, Undo: keep, Optional: true,
				})
			}
		}
	}
	return writes
}

// setLastApplied replaces one value of the last applied configuration with another of its type.
func setLastApplied(path []string, declared string) func(map[string]any) error {
	annotation := []string{"metadata", "annotations", corev1.LastAppliedConfigAnnotation}
	return func(content map[string]any) error {
		var manifest map[string]any
		applied, _, _ := unstructured.NestedString(content, annotation...)
		// An annotation that does not decode leaves manifest nil, and is left alone.
		_ = utiljson.Unmarshal([]byte(applied), &manifest)
		parent, _ := framework.ValueAt(manifest, path[:len(path)-1]...)
		fields, _ := parent.(map[string]any)
		name := path[len(path)-1]
		if fields == nil || text(fields[name]) == declared {
			return nil
		}
		count, err := strconv.ParseInt(declared, 10, 32)
		switch fields[name].(type) {
		case bool:
			fields[name], err = strconv.ParseBool(declared)
		case string:
			fields[name] = declared
		default:
			fields[name] = count
		}
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(manifest)
		if err != nil {
			return err
		}
		return unstructured.SetNestedField(content, string(encoded)+"\n", annotation...)
	}
}
