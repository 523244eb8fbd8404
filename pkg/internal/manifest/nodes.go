package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"weak"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/sets"
)

// jsonAsYAML masks what JSON has and the YAML parser lacks, such as surrogate pairs, and moves nothing.
var jsonAsYAML = strings.NewReplacer(`\\`, `\\`, `\/`, `\\`, `\ud`, `\u0`, `\uD`, `\u0`, "\t", " ")

// Parse returns the syntax tree of the part, which says where each value stands, or an empty node.
// Its lines count from the part's start. It is large, and few parts need it.
func (p *Part) Parse() *yaml.Node {
	if p.isJSON {
		return parse([]byte(jsonAsYAML.Replace(string(p.text()))))
	}
	return parse(p.text())
}

func parse(text []byte) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return &yaml.Node{Line: 1}
	}
	return document.Content[0]
}

// Field is a key of a mapping with its value.
type Field struct{ Key, Value *yaml.Node }

// Fields returns the fields of a mapping, or of what a "<<" key merges, with the merges spelt out.
// Of two with one key kubectl takes the last, even where that comes from a merge.
func Fields(node *yaml.Node) []Field {
	var fields []Field
	if node = resolved(node); node.Kind == yaml.SequenceNode {
		for _, source := range slices.Backward(node.Content) {
			fields = append(fields, Fields(source)...)
		}
		return fields
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			fields = append(fields, Fields(pair[1])...)
		} else {
			fields = append(fields, Field{resolved(pair[0]), pair[1]})
		}
	}
	return fields
}

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// child returns the field or the item of that name. An item stands for its own key.
func child(node *yaml.Node, name string) (found Field) {
	if node.Kind == yaml.SequenceNode {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(node.Content) {
			return Field{node.Content[i], node.Content[i]}
		}
		return found
	}
	for _, field := range Fields(node) {
		if field.Key.Value == name {
			found = field
		}
	}
	return found
}

// syntaxTree is [Part.Parse], but parses again only after the tree has been collected.
func (p *Part) syntaxTree() *yaml.Node {
	p.treeMutex.Lock()
	defer p.treeMutex.Unlock()
	root := p.tree.Value()
	if root == nil {
		root = p.Parse()
		p.tree = weak.Make(root)
	}
	if p.isList {
		p.listTree = root
	}
	return root
}

// follow goes along a path as far as it leads, and says whether that is to its end.
func follow(root *yaml.Node, path []string) (last Field, arrived bool) {
	last = Field{root, root}
	for _, name := range path {
		next := child(resolved(last.Value), name)
		if next.Key == nil {
			return last, false
		}
		last = next
	}
	return last, true
}

func (p *Part) line(path ...string) int {
	var field Field
	var arrived bool
	// Most parts are asked once, about a count that stands above a long pod template.
	if len(path) > 0 && !p.lineAsked.Swap(true) {
		field, arrived = follow(parse(p.linesThrough(path[len(path)-1])), path)
	}
	if !arrived {
		field, _ = follow(p.syntaxTree(), path)
	}
	return p.linesBefore + field.Key.Line
}

// linesThrough returns the text down to the first line that has the key. It returns none if a later line may set a key again.
func (p *Part) linesThrough(key string) []byte {
	text := p.text()
	above, rest, found := bytes.Cut(text, []byte(key+":"))
	if !found || !p.sound || bytes.Contains(rest, []byte("<<")) {
		return nil
	}
	restOfLine, _, _ := bytes.Cut(rest, []byte("\n"))
	return text[:len(above)+len(key+":")+len(restOfLine)]
}

func (p *Part) keys(path ...string) []string {
	mapping, arrived := follow(p.syntaxTree(), path)
	if !arrived || resolved(mapping.Value).Kind != yaml.MappingNode {
		return nil
	}
	var keys []string
	seen := sets.New[string]()
	for _, field := range Fields(mapping.Value) {
		if !seen.Has(field.Key.Value) {
			seen.Insert(field.Key.Value)
			keys = append(keys, field.Key.Value)
		}
	}
	return keys
}

// repeatedKey returns the first key that is written twice in one mapping, in both places.
func repeatedKey(node *yaml.Node) (first, again *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		seen := map[string]*yaml.Node{}
		for pair := range slices.Chunk(node.Content, 2) {
			if first := seen[pair[0].Value]; first != nil && first.Tag != "!!merge" {
				return first, pair[0]
			}
			seen[pair[0].Value] = pair[0]
		}
	}
	for _, child := range node.Content {
		if first, again = repeatedKey(child); first != nil {
			break
		}
	}
	return first, again
}
