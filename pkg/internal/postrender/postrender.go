// Package postrender replaces counts in a stream of manifests, and leaves every other byte as it is.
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

var errShared = errors.New("it is shared through a YAML anchor, so setting it would change something else too")

// Replacement is one count that was changed.
type Replacement struct {
	Object   framework.Object
	Override framework.Override
	// Rendered is the value that stood there, or nil for none.
	Rendered any
}

// Apply returns the text of the stream with the overrides applied. They stand
// in the order of its documents, and nil leaves a document alone.
func Apply(ctx context.Context, stream *manifest.Stream, overrides []*framework.Override) ([]byte, []Replacement, error) {
	source := newSource(stream.Text)
	var edits []edit
	var replaced []Replacement
	expected := make([]any, len(stream.Documents))
	for i, document := range stream.Documents {
		expected[i] = document.Content.Object
		for _, override := range flatten(overrides[i]) {
			var rendered any
			if expected[i], rendered = with(expected[i], override.Path, int64(override.Count)); rendered == int64(override.Count) {
				continue
			}
			change, err := source.set(stream.Nodes[i], override.Path, override.Count)
			if err != nil {
				return nil, nil, cannotSet(document, err)
			}
			edits, replaced = append(edits, change), append(replaced, Replacement{document.Content, override, rendered})
		}
	}
	if len(edits) == 0 {
		return stream.Text, nil, nil
	}
	text := source.edited(edits)
	if err := verify(ctx, text, stream.Documents, expected); err != nil {
		return nil, nil, err
	}
	return text, replaced, nil
}

func flatten(override *framework.Override) []framework.Override {
	if override == nil {
		return nil
	}
	return append([]framework.Override{*override}, override.Also...)
}

// verify reads the result again, since an edit that changed anything else would go straight to a cluster.
func verify(ctx context.Context, text []byte, documents []framework.Document, expected []any) error {
	result, err := manifest.ReadStream(ctx, bytes.NewReader(text))
	if err != nil || len(result.Documents) != len(documents) {
		return errors.Join(errors.New("the counts cannot be set without breaking the manifests"), err)
	}
	for i, document := range result.Documents {
		if !reflect.DeepEqual(any(document.Content.Object), expected[i]) {
			return cannotSet(documents[i], errShared)
		}
	}
	return nil
}

func cannotSet(document framework.Document, err error) error {
	return fmt.Errorf("%s:%d: document %d: cannot set a count in %s: %w",
		document.File, document.Line(), document.Index, framework.RefOf(document.Content).Display, err)
}

// with returns a value that has count at the path, and what stood there. It copies what it changes.
func with(value any, path []string, count int64) (changed, previous any) {
	if len(path) == 0 {
		return count, value
	}
	if items, ok := value.([]any); ok {
		items = slices.Clone(items)
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
			items[i], previous = with(items[i], path[1:], count)
		}
		return items, previous
	}
	fields := map[string]any{}
	if present, ok := value.(map[string]any); ok {
		maps.Copy(fields, present)
	}
	fields[path[0]], previous = with(fields[path[0]], path[1:], count)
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
	rendered := "unset"
	if count, ok := r.Rendered.(int64); ok {
		rendered = strconv.FormatInt(count, 10)
	} else if r.Rendered != nil {
		rendered = "invalid"
	}
	return fmt.Sprintf("%s: %s %s → %d (%s)",
		framework.RefOf(r.Object).Display, strings.Join(r.Override.Path, "."), rendered, r.Override.Count, r.Override.Reason)
}
