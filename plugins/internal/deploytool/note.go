package deploytool

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const holdsAnnotation = "kubectl-styrmin/holds"

var notePath = []string{"metadata", "annotations", holdsAnnotation}

// user is the workload or CronJob that a hold is for. It is not a person.
type user struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Component string `json:"component,omitempty"`
}

func userOf(h override.Holding) user {
	u := user{Kind: framework.KindOf(h.Object).String(), Namespace: h.Object.GetNamespace(), Name: h.Object.GetName()}
	if t := h.Target; t != nil && t.Count.Direct {
		u.Component = t.Ref.Component
	}
	return u
}

func (u user) ref() override.Ref {
	return override.Ref{Kind: schema.ParseGroupKind(u.Kind), Name: u.Name}
}

// hold says that a workload needs one switch set for one field. The list entries are derived from it and never stored,
// so a forged note can remove only what --hold could have added.
type hold struct {
	For    user     `json:"for"`
	Switch string   `json:"switch"`
	Field  Exempted `json:"field"`
}

// note is the annotation on an edited object. docs/development/ledger.md describes it.
type note struct {
	Holds []hold `json:"holds"`
	// Added holds the digests of the entries that were not there before. Only those are taken away.
	Added []string `json:"added,omitempty"`
	// Created holds the pointers of the lists and maps that were not there before.
	Created []string `json:"created,omitempty"`
	// Replaced holds the labels that had another value.
	Replaced map[string]string `json:"replaced,omitempty"`
}

func hasNote(object framework.Object) bool {
	return object != nil && object.GetAnnotations()[holdsAnnotation] != ""
}

// editor places and releases holds in decoded objects.
type editor struct {
	switches []*Switch
	// recoverFor, if set, is the workload whose holds are recovered from its labels if its annotation is gone.
	recoverFor *user
	manager    string
}

func (e editor) switchOf(h hold) *Switch {
	if i := slices.IndexFunc(e.switches, func(w *Switch) bool { return w.Name == h.Switch }); i >= 0 {
		return e.switches[i]
	}
	return nil
}

// entries returns what the holds add to an object. It skips a switch that only a later release knows.
func (e editor) entries(holds ...hold) (entries []Entry) {
	for _, h := range holds {
		if w := e.switchOf(h); w != nil {
			entries = append(entries, w.entries(h.Field)...)
		}
	}
	return entries
}

func (e editor) read(object framework.Object) (n note, err error) {
	text, noted := object.GetAnnotations()[holdsAnnotation]
	if !noted {
		return e.noteFromLabels(object), nil
	}
	if err := json.Unmarshal([]byte(text), &n); err != nil {
		return note{}, fmt.Errorf("the annotation %s of %s is damaged: %w", holdsAnnotation, framework.RefOf(object).Display, err)
	}
	return n, nil
}

// noteFromLabels rebuilds a note from the switch labels that our field manager owns. `kubectl rollout undo` replaces a
// Deployment's annotations, but keeps its labels.
func (e editor) noteFromLabels(object framework.Object) (n note) {
	if e.recoverFor == nil || *e.recoverFor != userOf(override.Holding{Object: object}) {
		return n
	}
	ours := func(w api.Writer) bool { return w.Manager == e.manager || w.Manager == framework.FieldManager }
	for _, w := range e.switches {
		isSet := w.Label != "" && object.GetLabels()[w.Label] == disabled
		if isSet && slices.ContainsFunc(framework.Writers(object, "metadata", "labels", w.Label), ours) {
			h := hold{For: *e.recoverFor, Switch: w.Name, Field: exempted(object, nil)}
			n.Holds, n.Added = append(n.Holds, h), append(n.Added, e.entries(h)[0].digest())
		}
	}
	return n
}

func exempted(object framework.Object, path []string) Exempted {
	return Exempted{
		Kind: framework.KindOf(object).String(), Namespace: object.GetNamespace(), Name: object.GetName(),
		Pointer: override.Pointer(path...),
	}
}

func (n note) of(u user) []hold {
	return slices.DeleteFunc(slices.Clone(n.Holds), func(h hold) bool { return h.For != u })
}

// amend wraps an edit so that it also updates the note. The object and its note then change in one patch.
func (e editor) amend(edit func(content map[string]any, n *note) error) func(map[string]any) error {
	return func(content map[string]any) error {
		n, err := e.read(&unstructured.Unstructured{Object: content})
		if err != nil {
			return err
		}
		if err := edit(content, &n); err != nil {
			return err
		}
		if len(n.Holds) == 0 {
			unstructured.RemoveNestedField(content, notePath...)
			return nil
		}
		text, err := json.Marshal(n)
		if err != nil {
			return err
		}
		return unstructured.SetNestedField(content, string(text), notePath...)
	}
}

func (e editor) place(holds []hold) func(map[string]any) error {
	return e.amend(func(content map[string]any, n *note) error {
		for _, h := range holds {
			n.Holds = appendUnique(n.Holds, h)
		}
		for _, entry := range e.entries(holds...) {
			if err := entry.add(content, n); err != nil {
				return err
			}
		}
		return nil
	})
}

// release removes the holds that match, and the entries that they added and that no other hold needs.
func (e editor) release(leaves func(hold) bool) func(map[string]any) error {
	return e.amend(func(content map[string]any, n *note) error {
		before := e.entries(n.Holds...)
		n.Holds = slices.DeleteFunc(n.Holds, leaves)
		needed := map[string]bool{}
		for _, entry := range e.entries(n.Holds...) {
			needed[entry.digest()] = true
		}
		for _, entry := range before {
			if id := entry.digest(); !needed[id] && slices.Contains(n.Added, id) {
				n.Added = without(n.Added, id)
				if err := entry.remove(content, n); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func everyHold(hold) bool { return true }

func among(holds []hold) func(hold) bool {
	return func(h hold) bool { return slices.Contains(holds, h) }
}

// edited returns an object's content before and after an edit.
func edited(object framework.Object, edit func(map[string]any) error) (before, after map[string]any, err error) {
	if before, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object); err != nil {
		return nil, nil, err
	}
	after = runtime.DeepCopyJSON(before)
	return before, after, edit(after)
}

func wouldChange(object framework.Object, edit func(map[string]any) error) (bool, error) {
	before, after, err := edited(object, edit)
	return err == nil && len(override.GuardedPatch(before, after)) > 0, err
}

func (e Entry) digest() string {
	text, _ := json.Marshal(e) //nolint:errchkjson // The value is decoded JSON.
	return fmt.Sprintf("%.6x", sha256.Sum256(text))
}

func (e Entry) isLabel() bool { return e.Path[0] == "metadata" }

func (e Entry) equals(value any) bool { return reflect.DeepEqual(value, e.Value) }

// in says whether an object, or decoded JSON, has the entry.
func (e Entry) in(content any) bool {
	value, _ := framework.ValueAt(content, e.Path...)
	list, _ := value.([]any)
	return e.equals(value) || slices.ContainsFunc(list, e.equals)
}

func (e Entry) add(content map[string]any, n *note) error {
	if e.in(content) {
		return nil
	}
	n.Added = appendUnique(n.Added, e.digest())
	old, _ := framework.ValueAt(content, e.Path...)
	if e.isLabel() {
		if value, set := old.(string); set {
			n.Replaced = withKey(n.Replaced, e.Path[2], value)
		}
		return unstructured.SetNestedField(content, e.Value, e.Path...)
	}
	for depth := range e.Path {
		if value, _ := framework.ValueAt(content, e.Path[:depth+1]...); value == nil {
			n.Created = appendUnique(n.Created, override.Pointer(e.Path[:depth+1]...))
		}
	}
	list, _ := old.([]any)
	return unstructured.SetNestedSlice(content, append(list, e.Value), e.Path...)
}

func (e Entry) remove(content map[string]any, n *note) error {
	if e.isLabel() {
		old, replaced := n.Replaced[e.Path[2]]
		delete(n.Replaced, e.Path[2])
		if e.in(content) && replaced {
			return unstructured.SetNestedField(content, old, e.Path...)
		}
		if e.in(content) {
			unstructured.RemoveNestedField(content, e.Path...)
		}
		return nil
	}
	value, _ := framework.ValueAt(content, e.Path...)
	list, _ := value.([]any)
	if i := slices.IndexFunc(list, e.equals); i >= 0 {
		if err := unstructured.SetNestedSlice(content, slices.Delete(list, i, i+1), e.Path...); err != nil {
			return err
		}
	}
	for depth := len(e.Path); depth > 1; depth-- {
		path := e.Path[:depth]
		if value, _ := framework.ValueAt(content, path...); isEmpty(value) && slices.Contains(n.Created, override.Pointer(path...)) {
			unstructured.RemoveNestedField(content, path...)
			n.Created = without(n.Created, override.Pointer(path...))
		}
	}
	return nil
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	mapping, isMap := value.(map[string]any)
	return isList && len(list) == 0 || isMap && len(mapping) == 0
}

func appendUnique[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func without(list []string, item string) []string {
	return slices.DeleteFunc(list, func(other string) bool { return other == item })
}

func withKey(values map[string]string, key, value string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	values[key] = value
	return values
}
