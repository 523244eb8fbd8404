package postrender

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

// plainKey matches keys that need no quotes: they are too long for YAML to read as a boolean or null.
var plainKey = regexp.MustCompile(`^[a-z][A-Za-z]{5,}$`)

var errShape = errors.New("the manifest has no place for it")

// editor finds the splices that give nodes new values.
type editor struct {
	splices []splice
	// anchored holds the old value of each changed node that has a YAML anchor.
	anchored map[*yaml.Node]any
}

// splicesFor returns the splices that turn the value of a tree from old into next.
func splicesFor(root *yaml.Node, old, next any) ([]splice, error) {
	e := editor{anchored: map[*yaml.Node]any{}}
	err := e.change(root, old, next)
	e.keepAliases(root)
	return e.splices, err
}

// change turns the value of a node from old into next.
func (e *editor) change(node *yaml.Node, old, next any) error {
	if reflect.DeepEqual(old, next) {
		return nil
	}
	if node.Anchor != "" {
		e.anchored[node] = old
	}
	fields, wantsMapping := next.(map[string]any)
	oldFields, _ := old.(map[string]any)
	items, _ := next.([]any)
	oldItems, _ := old.([]any)
	switch {
	case node.Kind == yaml.AliasNode, node.Kind == yaml.ScalarNode && (old == nil || !wantsMapping):
		e.splices = append(e.splices, splice{node, replaceValue, inline(next)})
		return nil
	case node.Kind == yaml.MappingNode && wantsMapping:
		return e.changeFields(node, oldFields, fields)
	case node.Kind == yaml.SequenceNode && len(items) == len(node.Content) && len(items) == len(oldItems):
		var err error
		for i, item := range oldItems {
			err = errors.Join(err, e.change(node.Content[i], item, items[i]))
		}
		return err
	}
	return errShape
}

func (e *editor) changeFields(mapping *yaml.Node, old, next map[string]any) error {
	var err error
	added, merged := map[string]any{}, map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(next)) {
		if reflect.DeepEqual(old[key], next[key]) {
			continue
		}
		switch i := setterOf(mapping, key); {
		case i < 0:
			added[key] = next[key]
		case mapping.Content[i].Tag != "!!merge":
			err = errors.Join(err, e.change(mapping.Content[i+1], old[key], next[key]))
		case i+2 < len(mapping.Content):
			e.insert(mapping, i+2, map[string]any{key: next[key]})
		default:
			merged[key] = next[key]
		}
	}
	if len(added) > 0 {
		e.insert(mapping, 0, added)
	}
	if len(merged) > 0 {
		// No key follows this merge, so the fields go into it. Of several sources the first one wins.
		source := mapping.Content[len(mapping.Content)-1]
		if source.Kind == yaml.SequenceNode {
			source = source.Content[0]
		}
		before := map[string]any{}
		for _, field := range manifest.Fields(source) {
			before[field.Key.Value] = old[field.Key.Value]
		}
		after := maps.Clone(before)
		maps.Copy(after, merged)
		err = errors.Join(err, e.change(source, before, after))
	}
	return err
}

// setterOf returns the index of the key or YAML merge (<<) that sets a field, or -1. Kubernetes' parser lets the last
// one win, even if it is a merge.
func setterOf(mapping *yaml.Node, key string) int {
	isKey := func(field manifest.Field) bool { return field.Key.Value == key }
	for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
		name, value := mapping.Content[i], mapping.Content[i+1]
		if name.Value == key || name.Tag == "!!merge" && slices.ContainsFunc(manifest.Fields(value), isKey) {
			return i
		}
	}
	return -1
}

// insert adds fields in front of the key at an index.
func (e *editor) insert(mapping *yaml.Node, index int, fields map[string]any) {
	if len(mapping.Content) == 0 {
		text := inline(fields)
		e.splices = append(e.splices, splice{mapping, insideBrace, text[1 : len(text)-1]})
		return
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		entry := splice{mapping.Content[index], lineBefore, inline(key) + ": " + inline(fields[key])}
		if mapping.Style&yaml.FlowStyle != 0 {
			entry.place = entryBefore
		} else if plainKey.MatchString(key) {
			entry.text = key + ": " + inline(fields[key])
		}
		e.splices = append(e.splices, entry)
	}
}

// keepAliases replaces each alias of a changed node with the old value, so that the alias does not change too.
func (e *editor) keepAliases(node *yaml.Node) {
	if old, changed := e.anchored[node.Alias]; changed {
		e.splices = append(e.splices, splice{node, replaceValue, inline(old)})
	}
	for _, child := range node.Content {
		e.keepAliases(child)
	}
}

// inline formats a value on one line, in a form that is both YAML and JSON.
func inline(value any) string {
	text, _ := json.MarshalIndent(value, "", "") // What was read from a manifest has a JSON form.
	return strings.NewReplacer(",\n", ", ", "\n", "").Replace(string(text))
}
