// Package manifest reads Styrmin's driver and deployment manifests, keeping only what counts depend on.
package manifest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const maxNameLength = 253

// Place is a field of a document.
type Place struct {
	Document *framework.Document
	Path     []string
}

// At returns a place below this one.
func (p Place) At(path ...string) Place { return Place{p.Document, slices.Concat(p.Path, path)} }

// Locate makes a finding name the file, the document and the field.
func (p Place) Locate(finding api.Finding) api.Finding {
	finding.File, finding.Line = p.Document.File, p.Document.Line(p.Path...)
	finding.Message = fmt.Sprintf("%s, document %d: %s: %s", p.Document.File, p.Document.Index, strings.Join(p.Path, "."), finding.Message)
	return finding
}

// Invalid is the finding for a value that cannot be taken.
func (p Place) Invalid(format string, args ...any) api.Finding {
	return p.Locate(framework.RuleValidation.Raise("correct that field; nothing is stored until every document is sound", format, args...))
}

// field reads one value strictly and collects what is wrong with it. A null value counts as absent.
// Messages name a wrong value's type, never its text, since a manifest may hold secrets.
type field struct {
	Place
	value    any
	problems *[]api.Finding
}

func root(document *framework.Document, problems *[]api.Finding) field {
	return field{Place{Document: document}, document.Content.Object, problems}
}

func (f field) reject(format string, args ...any) {
	*f.problems = append(*f.problems, f.Invalid(format, args...))
}

func (f field) present() bool { return f.value != nil }

func (f field) child(key string) field {
	mapping, _ := f.value.(map[string]any)
	return field{f.At(key), mapping[key], f.problems}
}

func (f field) required() field {
	if !f.present() {
		f.reject("is required")
	}
	return f
}

func typed[T any](f field, want string) (T, bool) {
	value, ok := f.value.(T)
	if !ok && f.present() {
		f.reject("must be %s, not %s", want, typeName(f.value))
	}
	return value, ok
}

func typeName(value any) string {
	switch value.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case int64, float64:
		return "a number"
	case []any:
		return "a list"
	}
	return "a mapping"
}

// keys returns the keys of a mapping in the order of the file.
func (f field) keys() []string {
	mapping, _ := typed[map[string]any](f, "a mapping")
	written := slices.DeleteFunc(slices.Clone(f.Document.Keys(f.Path...)), func(key string) bool {
		_, present := mapping[key]
		return !present
	})
	if len(written) == len(mapping) {
		return written
	}
	// Keys that came through a YAML merge have no place in the file.
	return slices.Sorted(maps.Keys(mapping))
}

// only rejects every key of a mapping but the known ones.
func (f field) only(known ...string) field {
	for _, key := range f.keys() {
		if !slices.Contains(known, key) {
			f.child(key).reject("is not a field; the fields here are %s", strings.Join(known, ", "))
		}
	}
	return f
}

func (f field) items() []field {
	list, _ := typed[[]any](f, "a list")
	items := make([]field, len(list))
	for i, value := range list {
		items[i] = field{f.At(strconv.Itoa(i)), value, f.problems}
	}
	return items
}

func (f field) text() string {
	text, _ := typed[string](f, "a string (quote it)")
	if len(text) > maxNameLength {
		f.reject("is longer than %d characters", maxNameLength)
	}
	return text
}

func (f field) name() string {
	if f.value == "" {
		f.reject("must not be empty")
	}
	return f.required().text()
}

func (f field) flag() bool {
	flag, _ := typed[bool](f, "true or false")
	return flag
}

func (f field) count() *int32 {
	if number, inexact := f.value.(float64); inexact {
		f.reject("%v is not a whole number up to %d", number, math.MaxInt32)
		return nil
	}
	number, ok := typed[int64](f, "a whole number")
	if !ok {
		return nil
	}
	if number > math.MaxInt32 || number < math.MinInt32 {
		f.reject("%d is not a whole number up to %d", number, math.MaxInt32)
		return nil
	}
	return new(int32(number))
}
