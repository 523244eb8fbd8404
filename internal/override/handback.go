package override

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// HandBack gives up the ownership of fields, so that the next server-side apply does not conflict with us.
// It covers each field of Set that still has that value, and writes no value itself.
// It is best effort, and comes last in a plan.
type HandBack struct {
	framework.FieldWrite
	// From names the field managers that give the fields up.
	From []string
	// To names the manager that gets them, if it has applied the object server-side. It may be "".
	To string
	// Kept holds the object's other overridden counts. While one still has its value, we keep an atomic list that
	// contains it, because the list's next owner would seem to declare that value.
	Kept []framework.Field
	// Then holds ledger writes that are tried once nothing is left to hand back.
	Then []framework.Write
}

// ManagedFields returns the object's managed fields as they are once the given fields are handed back.
// Every entry keeps its index; one that owns nothing any more has no FieldsV1.
func (h HandBack) ManagedFields(object framework.Object, fields []framework.Field) ([]metav1.ManagedFieldsEntry, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", framework.RefOf(object).Display, err)
	}
	kept := slices.DeleteFunc(slices.Clone(h.Kept), func(field framework.Field) bool {
		value, _ := framework.ValueAt(content, field.Path...)
		return !same(ParseValue(value), ParseValue(field.Value))
	})
	given := fieldpath.NewSet()
	for _, field := range fields {
		if path := plainPath(content, field.Path); path != nil {
			given.Insert(path)
		}
	}
	entries := slices.Clone(object.GetManagedFields())
	for i, entry := range entries {
		if entry.Subresource == "status" || !slices.Contains(h.From, entry.Manager) {
			continue
		}
		entries[i].FieldsV1, err = editOwned(entry.FieldsV1, func(owned *fieldpath.Set) *fieldpath.Set {
			given = given.Union(pathsTo(fields, owned, content).Difference(pathsTo(kept, owned, content)))
			return owned.Difference(given)
		})
		if err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(entries, func(entry metav1.ManagedFieldsEntry) bool {
		return h.To != "" && entry.Manager == h.To && entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
	})
	if i >= 0 {
		entries[i].FieldsV1, err = editOwned(entries[i].FieldsV1, given.Union)
	}
	return entries, err
}

// editOwned returns its argument when the edit changes nothing, and nil when it leaves nothing.
func editOwned(fields *metav1.FieldsV1, edit func(*fieldpath.Set) *fieldpath.Set) (*metav1.FieldsV1, error) {
	before := fieldpath.NewSet()
	if fields != nil {
		if err := before.FromJSON(bytes.NewReader(fields.GetRawBytes())); err != nil {
			return nil, fmt.Errorf("read the managed fields: %w", err)
		}
	}
	after := edit(before)
	if after.Equals(before) {
		return fields, nil
	}
	if after.Empty() {
		return nil, nil
	}
	encoded, err := after.ToJSON()
	edited := &metav1.FieldsV1{}
	edited.SetRawBytes(encoded)
	return edited, err
}

// plainPath converts field names to a managed-fields path. It is nil for an absent field, and for one inside a list,
// because only the schema knows a list's key.
func plainPath(content any, names []string) fieldpath.Path {
	var path fieldpath.Path
	for _, name := range names {
		parent, _ := content.(map[string]any)
		if content = parent[name]; content == nil {
			return nil
		}
		path = append(path, fieldpath.FieldNameElement(name))
	}
	return path
}

// pathsTo returns the owned paths that stand for one of the fields. That is how a field in a list is found.
func pathsTo(fields []framework.Field, owned *fieldpath.Set, content any) *fieldpath.Set {
	found := fieldpath.NewSet()
	for path := range owned.Leaves().All() {
		if slices.ContainsFunc(fields, func(field framework.Field) bool { return covers(path, content, field.Path) }) {
			found.Insert(path.Copy())
		}
	}
	return found
}

// covers says whether a path leads to the named field, or to an atomic list that holds it.
func covers(path fieldpath.Path, content any, names []string) bool {
	list, inList := content.([]any)
	if len(path) == 0 || len(names) == 0 {
		return len(path) == 0 && (len(names) == 0 || inList)
	}
	if parent, ok := content.(map[string]any); ok {
		return path[0].Equals(fieldpath.FieldNameElement(names[0])) && covers(path[1:], parent[names[0]], names[1:])
	}
	index, err := strconv.Atoi(names[0])
	if err != nil || index < 0 || index >= len(list) || path[0].Key == nil {
		return false
	}
	item, _ := list[index].(map[string]any)
	differs := func(key value.Field) bool { return !value.Equals(key.Value, value.NewValueInterface(item[key.Name])) }
	return !slices.ContainsFunc(*path[0].Key, differs) && covers(path[1:], item, names[1:])
}
