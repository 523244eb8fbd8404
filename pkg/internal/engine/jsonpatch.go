package engine

import "strings"

// patchOp is one operation of a JSON patch.
type patchOp struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func pointer(path []string) string {
	var joined strings.Builder
	for _, name := range path {
		joined.WriteString("/" + pointerEscapes.Replace(name))
	}
	return joined.String()
}

// test fails the whole patch unless the field has the value. The API server takes null to match an absent field.
func test(value any, path ...string) patchOp { return patchOp{"test", pointer(path), value} }

func add(value any, path ...string) patchOp { return patchOp{"add", pointer(path), value} }

// set adds a field, or with nil removes it.
func set(value any, path ...string) patchOp {
	if value == nil {
		return patchOp{Op: "remove", Path: pointer(path)}
	}
	return add(value, path...)
}
