package kubectl

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/rawjson"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Declared implements [override.DeployTool].
func (plugin) Declared(s *framework.Snapshot, t *framework.Target, f override.Field, _ *framework.Change) *override.Declared {
	last, entry := lastAppliedTo(f.Object, f.Path), lastServerSideApply(f.Object)
	if last == nil && entry == nil {
		return nil
	}
	writers := writersOf(f.Object, f.Path)
	owner := applier(writers)
	d := &override.Declared{Conflicts: true}
	switch {
	case owner != nil:
		d.Value, d.Applier, d.Resets = beforePostRender(f.Object, f.Path, f.Live), owner.Manager, len(writers) == 1
	case last != nil:
		d.Value, d.Resets = last.count, last.present
		if entry != nil && entry.Manager == "kubectl" {
			d.Applier, d.Resets = entry.Manager, false
		}
	default:
		d.Value = recalled(s, t, f.Object, f.Path)
		// Name an applier only if there is just one. If the wrong manager were handed the field, its next apply would
		// remove it.
		if !slices.ContainsFunc(f.Object.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool {
			return e.Manager != entry.Manager && isServerSideApply(e.Manager, string(e.Operation), e.Subresource)
		}) {
			d.Applier = entry.Manager
		}
	}
	d.Recall = last == nil && d.Value != nil
	if d.Recall {
		d.Evidence = new(strconv.Itoa(int(*d.Value)))
	}
	return d
}

// appliedField is one field in the copy of the manifest that a client-side apply leaves on an object.
type appliedField struct {
	present bool
	// count is the value from before post-render, or nil.
	count *int32
}

// lastAppliedTo returns nil for an object that has no such copy. Most of one is the pod template, which is not decoded.
func lastAppliedTo(object framework.Object, path []string) *appliedField {
	manifest := object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	if manifest == "" {
		return nil
	}
	var value string
	if len(path) > 0 {
		value = rawjson.At(manifest, path...)
	}
	if value == "" && !strings.HasPrefix(rawjson.At(manifest), "{") {
		return nil
	}
	field := &appliedField{present: value != ""}
	if field.present && value != "null" {
		field.count = override.ParseValue(strings.Trim(value, `"`))
	}
	if note := noteIn(manifest, path); note != nil && ptr.Equal(note.Wrote, field.count) {
		field.count = note.Chart
	} else if ptr.Deref(field.count, 0) == override.Unreadable {
		field.count = nil
	}
	return field
}

func noteIn(manifest string, path []string) *override.Note {
	var metadata any
	if !strings.Contains(manifest, override.NoteAnnotation) || json.Unmarshal([]byte(rawjson.At(manifest, "metadata")), &metadata) != nil {
		return nil
	}
	return override.NoteIn(map[string]any{"metadata": metadata}, path)
}

// beforePostRender returns the live value, or the manifest's own if post-render replaced that.
func beforePostRender(object framework.Object, path []string, live *int32) *int32 {
	if note := override.NoteOf(object, path); note != nil && ptr.Equal(note.Wrote, live) {
		return note.Chart
	}
	return live
}

// recalled returns what a server-side apply declared before we took the field. It is nil if there has been an apply
// since.
func recalled(s *framework.Snapshot, t *framework.Target, object framework.Object, path []string) *int32 {
	notes, at := override.Recall(s, t, plugin{}.Name())
	i := slices.IndexFunc(notes, func(n override.Recalled) bool { return n.IsOn(object, path) && n.Declared != nil })
	if applied := lastServerSideApply(object).Time; i < 0 || applied != nil && applied.After(at) {
		return nil
	}
	if count := override.ParseValue(*notes[i].Declared); *count != override.Unreadable {
		return count
	}
	return nil
}
