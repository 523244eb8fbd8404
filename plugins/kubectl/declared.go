package kubectl

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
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
	content, entry := lastAppliedTo(f.Object, f.Path), lastServerSideApply(f.Object)
	if content == nil && entry == nil {
		return nil
	}
	writers := writersOf(f.Object, f.Path)
	owner := applier(writers)
	d := &override.Declared{Conflicts: true}
	switch {
	case owner != nil:
		d.Value, d.Applier, d.Resets = beforePostRender(f.Object, f.Path, f.Live), owner.Manager, len(writers) == 1
	case content != nil:
		_, d.Resets = framework.ValueAt(content, f.Path...)
		d.Value = declaredIn(content, f.Path)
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
	d.Recall = content == nil && d.Value != nil
	if d.Recall {
		d.Evidence = new(strconv.Itoa(int(*d.Value)))
	}
	return d
}

// lastAppliedTo decodes the copy of the manifest that a client-side apply leaves on the object. It is nil where there is none.
// The pod template is most of that copy, so it keeps only post-render's note and the field of the spec that the path enters.
func lastAppliedTo(object framework.Object, path []string) any {
	applied := jsontext.Value(object.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	if applied.Kind() != '{' || !applied.IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	content := map[string]any{}
	if bytes.Contains(applied, []byte(override.NoteAnnotation)) {
		content["metadata"] = pick(applied, "metadata", "annotations")
	}
	if len(path) > 1 && path[0] == "spec" {
		content["spec"] = pick(applied, "spec", path[1])
	}
	return content
}

// pick decodes one field of a section, and skips over the others.
func pick(manifest []byte, section, name string) map[string]any {
	// This decoder keeps whole numbers whole, as in any other object.
	var value any
	if json.Unmarshal(rawjson.At(manifest, section, name), &value) != nil {
		return nil
	}
	return map[string]any{name: value}
}

// declaredIn returns the count that a manifest had before post-render, or nil.
func declaredIn(content any, path []string) *int32 {
	value, _ := framework.ValueAt(content, path...)
	count := override.ParseValue(value)
	if note := override.NoteIn(content, path); note != nil && ptr.Equal(note.Wrote, count) {
		return note.Chart
	}
	if count == nil || *count == override.Unreadable {
		return nil
	}
	return count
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
