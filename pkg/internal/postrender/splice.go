package postrender

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

var (
	// properties are the anchor and the tag in front of a value.
	properties = regexp.MustCompile(`^(?:[&!]\S*\s+)*`)
	// opening is a whole quoted value, or the first line of a block of text.
	opening = regexp.MustCompile(`^(?:"(?:[^"\\]|\\(?s:.))*"|'(?:[^']|'')*'|[|>][^\r\n]*)`)
)

// splice is text to put at a node.
type splice struct {
	node  *yaml.Node
	place place
	text  string
}

type place int

const (
	lineBefore   place = iota // on a line of its own, before a key of a block mapping
	entryBefore               // before a key of a flow mapping
	insideBrace               // into an empty mapping
	replaceValue              // in place of a scalar or an alias
)

// spliced returns the text with the splices made. If two replace the same node, the first wins.
func spliced(text []byte, splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.node.Line, b.node.Line), cmp.Compare(a.node.Column, b.node.Column))
	})
	at := cursor{text: text, line: 1, column: 1, lineEnd: "\n"}
	result, done := make([]byte, 0, len(text)), 0
	for _, s := range splices {
		at.moveTo(s.node)
		start, end, added := at.offset, at.offset, s.text
		switch s.place {
		case lineBefore:
			added += at.lineEnd + strings.Repeat(" ", s.node.Column-1)
		case entryBefore:
			added += ", "
		case insideBrace:
			start += bytes.IndexByte(text[start:], '{') + 1
			end = start
		case replaceValue:
			if s.node.Value == "" && s.node.Style == 0 {
				// An absent value stands right behind its colon, or its anchor.
				if s.node.Anchor != "" {
					start += len("&" + s.node.Anchor)
				}
				end, added = start, " "+added
				break
			}
			start += len(properties.Find(text[start:]))
			end = start + valueLength(text[start:], s.node)
		}
		if start >= done {
			result, done = append(append(result, text[done:start]...), added...), end
		}
	}
	return append(result, text[done:]...)
}

// valueLength measures the scalar or alias that the text starts with. The parser tells only where a node begins.
func valueLength(text []byte, node *yaml.Node) int {
	length := len(opening.Find(text))
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		return length
	}
	for word := range strings.FieldsSeq(node.Value) {
		if i := bytes.Index(text[length:], []byte(word)); i >= 0 {
			length += i + len(word)
		}
	}
	return length
}

// cursor walks forward through a text, and counts lines and columns as the parser does.
type cursor struct {
	text                 []byte
	offset, line, column int
	// lineEnd is the last line break, so that an added line matches its neighbours.
	lineEnd string
}

func (c *cursor) moveTo(node *yaml.Node) {
	for c.offset < len(c.text) {
		r, size := utf8.DecodeRune(c.text[c.offset:])
		switch {
		case r == '\uFEFF' && c.column == 1:
		case c.line > node.Line || c.line == node.Line && c.column >= node.Column:
			return
		case bytes.HasPrefix(c.text[c.offset:], []byte("\r\n")):
			c.line, c.column, c.lineEnd, size = c.line+1, 1, "\r\n", 2
		case strings.ContainsRune(manifest.LineBreaks, r):
			c.line, c.column, c.lineEnd = c.line+1, 1, "\n"
		default:
			c.column++
		}
		c.offset += size
	}
}
