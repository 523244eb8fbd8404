package engine

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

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

// valueAt returns a field of decoded JSON, or nil.
func valueAt(value any, path []string) any {
	for _, name := range path {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[name]
		case []any:
			index, err := strconv.Atoi(name)
			if err != nil || index < 0 || index >= len(parent) {
				return nil
			}
			value = parent[index]
		default:
			return nil
		}
	}
	return value
}

// holds says whether the content has every field. Values are compared as JSON, where all integer types are one.
func holds(content any, fields []framework.Field) bool {
	return !slices.ContainsFunc(fields, func(field framework.Field) bool {
		actual, actualErr := json.Marshal(valueAt(content, field.Path))
		wanted, wantedErr := json.Marshal(field.Value)
		return actualErr != nil || wantedErr != nil || !bytes.Equal(actual, wanted)
	})
}
