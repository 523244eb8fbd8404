package postrender

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	// properties are the anchor and the tag in front of a value.
	properties = regexp.MustCompile(`^(?:[&!]\S*\s+)*`)
	scalarText = regexp.MustCompile(`^(?:"[^"]*"|'[^']*'|[^\s,\]}]*)`)
	// plainKey is too long to be read as a boolean or null.
	plainKey = regexp.MustCompile(`^[a-z][A-Za-z]{5,}$`)

	errShape = errors.New("the manifest has no place for it")
)

// set returns the edit that puts a count at a path under a node.
func (s *source) set(node *yaml.Node, path []string, count int32) (edit, error) {
	switch {
	case len(path) == 0 && (node.Kind == yaml.ScalarNode || node.Kind == yaml.AliasNode), node.Tag == "!!null":
		return s.replace(node, flow(path, count)), nil
	case node.Kind == yaml.AliasNode:
		return edit{}, errShared
	case len(path) == 0:
	case node.Kind == yaml.SequenceNode:
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(node.Content) {
			return s.set(node.Content[i], path[1:], count)
		}
	case node.Kind == yaml.MappingNode:
		// Of two equal keys the last one counts.
		for i := len(node.Content) - 2; i >= 0; i -= 2 {
			if node.Content[i].Value == path[0] {
				return s.set(node.Content[i+1], path[1:], count)
			}
		}
		return s.insert(node, path, count)
	}
	return edit{}, errShape
}

// flow spells a count under a path, in a form that is both YAML and JSON.
func flow(path []string, count int32) string {
	if len(path) == 0 {
		return strconv.Itoa(int(count))
	}
	return "{" + strconv.Quote(path[0]) + ": " + flow(path[1:], count) + "}"
}

func (s *source) replace(node *yaml.Node, value string) edit {
	start := s.offset(node)
	if node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0 {
		// An absent value stands right behind its colon.
		return edit{start, start, " " + value}
	}
	start += len(properties.Find(s.text[start:]))
	return edit{start, start + len(scalarText.Find(s.text[start:])), value}
}

// insert adds a key in front of another one, whose indentation it takes.
func (s *source) insert(mapping *yaml.Node, path []string, count int32) (edit, error) {
	key, value := strconv.Quote(path[0]), flow(path[1:], count)
	if len(mapping.Content) == 0 {
		start := s.offset(mapping)
		start = min(start+len(properties.Find(s.text[start:]))+len("{"), len(s.text))
		return edit{start, start, key + ": " + value}, nil
	}
	// Kubernetes lets a merge overwrite the keys before it.
	next := 0
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Tag == "!!merge" {
			next = i + 2
		}
	}
	if next == len(mapping.Content) {
		return edit{}, errShared
	}
	neighbour := mapping.Content[next]
	start := s.offset(neighbour)
	if mapping.Style&yaml.FlowStyle != 0 {
		return edit{start, start, key + ": " + value + ", "}, nil
	}
	if plainKey.MatchString(path[0]) {
		key = path[0]
	}
	return edit{start, start, key + ": " + value + s.lineEnd(neighbour.Line) + strings.Repeat(" ", neighbour.Column-1)}, nil
}
