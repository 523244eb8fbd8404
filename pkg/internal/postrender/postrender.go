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

	"go.yaml.in/yaml/v3"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var errSideEffect = errors.New("setting it would change something else too")

// Edit sets one field of a rendered object.
type Edit struct {
	Path []string
	// Value is an int64, a string, or nil for null. A field that is absent counts as null already.
	Value any
	// Reason says where the value comes from. An edit without one is a note of our own:
	// it is not reported, and it is dropped where the manifest has no place for it.
	Reason string
}

// Replacement is an edit that changed a value, and has a reason to report.
type Replacement struct {
	Edit
	Object framework.Object
	// Rendered is the value that stood there, or nil for none.
	Rendered any
}

// Apply returns the text of the stream with the edits made. They stand in the order of its documents.
func Apply(ctx context.Context, stream *manifest.Stream, edits [][]Edit) ([]byte, []Replacement, error) {
	text, replaced, err := apply(ctx, stream, edits)
	if failed, ok := errors.AsType[*documentError](err); ok && slices.ContainsFunc(edits[failed.index], isNote) {
		edits = slices.Clone(edits)
		edits[failed.index] = slices.DeleteFunc(slices.Clone(edits[failed.index]), isNote)
		return Apply(ctx, stream, edits)
	}
	return text, replaced, err
}

func isNote(edit Edit) bool { return edit.Reason == "" }

func apply(ctx context.Context, stream *manifest.Stream, edits [][]Edit) ([]byte, []Replacement, error) {
	editor := editor{anchored: map[*yaml.Node]any{}}
	var replaced []Replacement
	expected := make([]any, len(stream.Documents))
	for i, document := range stream.Documents {
		expected[i] = document.Content.Object
		for _, edit := range edits[i] {
			changed, rendered := with(expected[i], edit.Path, edit.Value)
			if rendered == edit.Value {
				continue
			}
			if expected[i] = changed; !isNote(edit) {
				replaced = append(replaced, Replacement{edit, document.Content, rendered})
			}
		}
		if err := editor.change(stream.Nodes[i], document.Content.Object, expected[i]); err != nil {
			return nil, nil, &documentError{i, document, err}
		}
	}
	if len(editor.splices) == 0 {
		return stream.Text, nil, nil
	}
	for _, node := range stream.Nodes {
		editor.keepAliases(node)
	}
	text := spliced(stream.Text, editor.splices)
	if err := verify(ctx, text, stream.Documents, expected); err != nil {
		return nil, nil, err
	}
	return text, replaced, nil
}

// verify reads the result again, since an edit that changed anything else would go straight to a cluster.
func verify(ctx context.Context, text []byte, documents []framework.Document, expected []any) error {
	result, err := manifest.ReadStream(ctx, bytes.NewReader(text))
	if err != nil || len(result.Documents) != len(documents) {
		return errors.Join(errors.New("the counts cannot be set without breaking the manifests"), err)
	}
	for i, document := range result.Documents {
		if !reflect.DeepEqual(any(document.Content.Object), expected[i]) {
			return &documentError{i, documents[i], errSideEffect}
		}
	}
	return nil
}

// documentError says why the edits of one document cannot be made.
type documentError struct {
	index    int
	document framework.Document
	cause    error
}

func (e *documentError) Error() string {
	return fmt.Sprintf("%s:%d: document %d: cannot set a count in %s: %v",
		e.document.File, e.document.Line(), e.document.Index, framework.RefOf(e.document.Content).Display, e.cause)
}

// with returns a value that has leaf at the path, and what stood there. It copies what it changes.
// Where a list lacks the item, it returns a mapping, for which the manifest then has no place.
func with(value any, path []string, leaf any) (changed, previous any) {
	if len(path) == 0 {
		return leaf, value
	}
	items, _ := value.([]any)
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
		items = slices.Clone(items)
		items[i], previous = with(items[i], path[1:], leaf)
		return items, previous
	}
	fields := map[string]any{}
	if present, ok := value.(map[string]any); ok {
		maps.Copy(fields, present)
	}
	fields[path[0]], previous = with(fields[path[0]], path[1:], leaf)
	return fields, previous
}

// Objects returns the objects of a stream as Helm would install them in a namespace.
func Objects(stream *manifest.Stream, namespace string) []framework.Object {
	objects := make([]framework.Object, len(stream.Documents))
	for i, document := range stream.Documents {
		content := document.Content.DeepCopy()
		content.SetNamespace(cmp.Or(content.GetNamespace(), namespace))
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
		framework.RefOf(r.Object).Display, strings.Join(r.Path, "."), shown(r.Rendered), shown(r.Value), r.Reason)
}

// shown spells a count, also one in quotes. Other text is withheld, since it may be a secret.
func shown(value any) string {
	if value == nil {
		return "unset"
	}
	if _, err := strconv.Atoi(fmt.Sprint(value)); err != nil {
		return "invalid"
	}
	return inline(value)
}
