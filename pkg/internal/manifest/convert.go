package manifest

import (
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// kubectl reads YAML 1.1, in which these words are booleans unless they are quoted.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// converter turns nodes into the values of an unstructured object, and notes where each stood.
type converter struct {
	budget *budget
	// alias is the outermost alias that is being expanded.
	alias *yaml.Node
	// stream is set for Helm's output, whose nodes are kept, and in which the last of two equal keys wins.
	stream *Stream
}

func (c *converter) convert(node *yaml.Node, depth int) (any, place, error) {
	at := place{line: node.Line}
	if depth > maxDepth {
		return nil, at, tooDeep(node.Line)
	}
	if c.alias != nil {
		// A long string costs nothing here, but it does wherever the object is encoded.
		if c.budget.aliased += 1 + len(node.Value)/100; c.budget.aliased > maxAliased {
			return nil, at, faultAt(c.alias.Line, "YAML aliases expand to more than the limit of %d values", maxAliased)
		}
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.expand(node, depth)
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		return c.sequence(node, depth)
	default:
		value, err := scalar(node)
		return value, at, err
	}
}

func (c *converter) expand(alias *yaml.Node, depth int) (any, place, error) {
	if c.alias == nil {
		c.alias = alias
		defer func() { c.alias = nil }()
	}
	return c.convert(alias.Alias, depth+1)
}

func (c *converter) sequence(node *yaml.Node, depth int) (any, place, error) {
	items := make([]any, len(node.Content))
	at := place{line: node.Line, isList: true, children: make([]place, len(node.Content))}
	for i, child := range node.Content {
		var err error
		if items[i], at.children[i], err = c.convert(child, depth+1); err != nil {
			return nil, at, err
		}
	}
	return items, at, nil
}

func (c *converter) mapping(node *yaml.Node, depth int) (any, place, error) {
	fields := make(map[string]any, len(node.Content)/2)
	at := place{line: node.Line, children: make([]place, 0, len(node.Content)/2)}
	if c.stream != nil {
		at.node = node
	}
	lines := map[string]int{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, line := node.Content[i], node.Content[i].Line
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, at, faultAt(line, "a key must be a string; if this is a template, render it first")
		}
		if key.Tag == "!!merge" {
			if err := c.merge(fields, &at, node.Content[i+1], depth); err != nil {
				return nil, at, err
			}
			continue
		}
		if first, twice := lines[key.Value]; twice && c.stream == nil {
			return nil, at, faultAt(line, "the key %.80q is already set on line %d", key.Value, first)
		}
		value, child, err := c.convert(node.Content[i+1], depth+1)
		if err != nil {
			return nil, at, err
		}
		child.key, child.line, lines[key.Value] = key.Value, line, line
		at.set(fields, child, value)
	}
	return fields, at, nil
}

// merge adds the fields behind a "<<" key. As in kubectl, they overwrite the keys before it.
func (c *converter) merge(fields map[string]any, at *place, node *yaml.Node, depth int) error {
	sources := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		sources = node.Content
	}
	for _, source := range slices.Backward(sources) {
		value, from, err := c.convert(source, depth+1)
		if err != nil {
			return err
		}
		merged, ok := value.(map[string]any)
		if !ok {
			return faultAt(source.Line, "<< can only merge mappings")
		}
		for _, child := range from.children {
			at.set(fields, child, merged[child.key])
		}
	}
	return nil
}

// scalar reads a value as kubectl would send it.
func scalar(node *yaml.Node) (any, error) {
	if truth, ok := oldBooleans[node.Value]; ok && node.Style == 0 {
		return truth, nil
	}
	switch node.ShortTag() {
	case "!!null":
		return nil, nil
	case "!!bool", "!!int", "!!float":
	default:
		return node.Value, nil
	}
	if whole, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
		return whole, nil
	}
	var value any
	if node.Decode(&value) != nil {
		return nil, faultAt(node.Line, "the value does not fit its tag %s", node.ShortTag())
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, faultAt(node.Line, "a number must be finite; quote the value if it is text")
		}
		if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
			return int64(number), nil
		}
	}
	return value, nil
}

func (p *place) set(fields map[string]any, child place, value any) {
	if _, set := fields[child.key]; set {
		*p.child(child.key) = child
	} else {
		p.children = append(p.children, child)
	}
	fields[child.key] = value
}

// Fields returns the value of a mapping of a [Stream], or of an alias of one.
func Fields(node *yaml.Node) map[string]any {
	value, _, _ := (&converter{budget: &budget{}, stream: &Stream{}}).convert(node, 0)
	fields, _ := value.(map[string]any)
	return fields
}
