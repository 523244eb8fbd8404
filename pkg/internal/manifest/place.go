package manifest

import (
	"strconv"

	"go.yaml.in/yaml/v3"
)

// place is where a value and its parts stand in a file. It takes less than half the memory of the parser's nodes.
type place struct {
	key      string
	line     int
	isList   bool
	children []place
	// node is kept only for a mapping of a [Stream].
	node *yaml.Node
}

func (p *place) child(name string) *place {
	if p.isList {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(p.children) {
			return &p.children[i]
		}
		return nil
	}
	for i := range p.children {
		if p.children[i].key == name {
			return &p.children[i]
		}
	}
	return nil
}

// nearest follows a path as far as it leads, and says whether that is to its end.
func (p *place) nearest(path []string) (*place, bool) {
	for _, name := range path {
		child := p.child(name)
		if child == nil {
			return p, false
		}
		p = child
	}
	return p, true
}

func (p *place) lineOf(path ...string) int {
	found, _ := p.nearest(path)
	return found.line
}

func (p *place) keysOf(path ...string) []string {
	found, exact := p.nearest(path)
	if !exact || found.isList {
		return nil
	}
	var keys []string
	for _, child := range found.children {
		keys = append(keys, child.key)
	}
	return keys
}
