package override

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// PatchOp is one operation of a JSON patch.
type PatchOp struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer spells a path as a JSON pointer.
func Pointer(path ...string) string {
	var pointer strings.Builder
	for _, step := range path {
		pointer.WriteString("/" + pointerEscaper.Replace(step))
	}
	return pointer.String()
}

// GuardedPatch returns the JSON patch from one decoded object to another. It tests each value that it replaces.
func GuardedPatch(before, after map[string]any) []PatchOp { return guardedPatch("", before, after) }

func guardedPatch(parent string, before, after map[string]any) (patch []PatchOp) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		path, from, to := parent+Pointer(key), before[key], after[key]
		fromMap, wasMap := from.(map[string]any)
		toMap, isMap := to.(map[string]any)
		switch {
		case wasMap && isMap:
			patch = append(patch, guardedPatch(path, fromMap, toMap)...)
		case reflect.DeepEqual(from, to):
		case to == nil:
			patch = append(patch, PatchOp{"test", path, from}, PatchOp{Op: "remove", Path: path})
		default:
			patch = append(patch, PatchOp{"test", path, from}, PatchOp{"add", path, to})
		}
	}
	return patch
}
