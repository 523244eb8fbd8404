// Package postrender sets fields in a stream of manifests, and leaves every other byte as it is.
package postrender

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var errSideEffect = errors.New("setting it would change something else too")

// Edit sets one field of a rendered object.
type Edit struct {
	Path []string
	// Value is an int64, a string, a boolean, or nil for null. A field that is absent counts as null already.
	Value any
	// Reason says where the value comes from. An edit without one is our own bookkeeping: it is not reported, and it is
	// dropped if the manifest has no place for it.
	Reason string
}

// Replacement is an edit that changed a value, and has a reason to report.
type Replacement struct {
	Edit
	Object framework.Object
	// Rendered is the value that Helm rendered, or nil.
	Rendered any
	at       manifest.Object
}

// Apply returns the text of the stream with the edits made. edits[i] belongs to stream.Documents[i].
func Apply(ctx context.Context, stream *manifest.Stream, edits [][]Edit) ([]byte, []Replacement, error) {
	result, done := make([]byte, 0, len(stream.Text)), 0
	var replaced []Replacement
	for _, part := range stream.Parts {
		var own []Replacement
		for i, object := range part.Objects {
			for _, edit := range edits[i] {
				own = append(own, Replacement{Edit: edit, Object: object.Content, at: object})
			}
		}
		edits = edits[len(part.Objects):]
		source := stream.Text[part.Start:part.End]
		text, made, err := editPart(ctx, part, source, own)
		if err != nil {
			text, made, err = editPart(ctx, part, source, slices.DeleteFunc(own, isNote))
		}
		if err != nil {
			at := made[0].at
			return nil, nil, fmt.Errorf("%s:%d: document %d: cannot set a count in %s: %w",
				at.File, at.Line(), at.Index, framework.RefOf(at.Content).Display, err)
		}
		result, done = append(append(result, stream.Text[done:part.Start]...), text...), part.End
		replaced = append(replaced, slices.DeleteFunc(made, isNote)...)
	}
	return append(result, stream.Text[done:]...), replaced, nil
}

func isNote(r Replacement) bool { return r.Reason == "" }

// editPart returns the new text of a part, and those of the wanted replacements that change it.
func editPart(ctx context.Context, part *manifest.Part, text []byte, wanted []Replacement) (_ []byte, made []Replacement, _ error) {
	expected := part.Value
	for _, r := range wanted {
		changed, rendered := withValue(expected, slices.Concat(r.at.Path, r.Path), r.Value)
		if r.Rendered = rendered; rendered != r.Value {
			expected, made = changed, append(made, r)
		}
	}
	if len(made) == 0 {
		return text, nil, nil
	}
	splices, err := splicesFor(part.Parse(), part.Value, expected)
	if err != nil {
		return nil, made, err
	}
	text = spliced(text, splices)
	// Parse the result to prove that nothing else changed, since it goes straight to a cluster.
	again, err := manifest.ReadStream(ctx, bytes.NewReader(text))
	if err != nil || len(again.Parts) != 1 || !reflect.DeepEqual(again.Parts[0].Value, expected) {
		return nil, made, cmp.Or(context.Cause(ctx), errSideEffect)
	}
	return text, made, nil
}

// withValue returns a copy of value with leaf at the path, and the value that was there. If a list index is out of
// range it puts a mapping in the list's place, which [splicesFor] then rejects.
func withValue(value any, path []string, leaf any) (changed, previous any) {
	if len(path) == 0 {
		return leaf, value
	}
	items, _ := value.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
		items = slices.Clone(items)
		items[i], previous = withValue(items[i], path[1:], leaf)
		return items, previous
	}
	fields := map[string]any{}
	if present, ok := value.(map[string]any); ok {
		maps.Copy(fields, present)
	}
	fields[path[0]], previous = withValue(fields[path[0]], path[1:], leaf)
	return fields, previous
}

// Objects returns the objects of a stream as Helm would install them in a namespace.
func Objects(stream *manifest.Stream, namespace string) []framework.Object {
	objects := make([]framework.Object, len(stream.Documents))
	for i, document := range stream.Documents {
		content := manifest.InNamespace(document.Content, namespace)
		objects[i] = content
		// What does not fit its kind is left for the API server to reject.
		if typed, err := snapshot.Typed(content); err == nil {
			objects[i] = typed
		}
	}
	return objects
}

func (r Replacement) String() string {
	return fmt.Sprintf("%s: %s %s → %s (%s)",
		framework.RefOf(r.Object).Display, strings.Join(r.Path, "."), displayValue(r.Rendered), displayValue(r.Value), r.Reason)
}

// displayValue formats a boolean or a count, quoted or not. It hides any other text, which may be a secret.
func displayValue(value any) string {
	if value == nil {
		return "unset"
	}
	_, isBool := value.(bool)
	if _, err := strconv.Atoi(fmt.Sprint(value)); err != nil && !isBool {
		return "invalid"
	}
	return inline(value)
}
