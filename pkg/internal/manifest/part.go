package manifest

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"weak"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// LineBreaks are the characters that end a line of YAML.
const LineBreaks = "\n\r\u0085\u2028\u2029"

const byteOrderMark = "\uFEFF"

// Part is one YAML document or JSON value of a file.
type Part struct {
	// Start and End are its offsets in the file.
	Start, End int
	// Value is what kubectl reads there: an object or a list of objects.
	Value any
	// Objects are those of the value, each with the path that leads to it.
	Objects []Object

	source      []byte
	isJSON      bool
	linesBefore int
	isList      bool
	// sound says that the part has been read, and sets no key twice.
	sound   bool
	problem *DocumentError
	// tree is the syntax tree, until memory is next collected. A list keeps its own in listTree, as each item needs it.
	tree      weak.Pointer[yaml.Node]
	listTree  *yaml.Node
	treeMutex sync.Mutex
	// lineAsked is set by the first question about a line.
	lineAsked atomic.Bool
}

// Object is a document of a part.
type Object struct {
	framework.Document
	Path []string

	typed    func() framework.Object
	unneeded bool
}

// release hands over the objects. The part lives on for its lines, and would keep what a [Condenser] has dropped.
func (p *Part) release() []Object {
	objects := p.Objects
	p.Value, p.Objects = nil, nil
	return objects
}

// split yields the parts of a file. Some hold only comments.
func split(text []byte) iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		lines := 0
		for start, end := range sections(text) {
			for start < end {
				part := &Part{Start: start, End: end, linesBefore: lines}
				// JSON values may follow each other without a separator, as jq prints them.
				if length := jsonLength(text[start:end]); length > 0 {
					part.End, part.isJSON = start+length, true
				}
				part.source = text[part.Start:part.End]
				if len(bytes.TrimSpace(part.source)) > 0 && !yield(part) {
					return
				}
				start, lines = part.End, lines+countLines(part.source)
			}
		}
	}
}

// sections yields the offsets of the text between the markers "---" and "...".
func sections(text []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for i, character := range text {
			if (character == '-' || character == '.') && isMarker(text, i) {
				if !yield(start, i) {
					return
				}
				start = i + len("---")
			}
		}
		yield(start, len(text))
	}
}

func isMarker(text []byte, offset int) bool {
	if !bytes.HasPrefix(text[offset:], []byte("---")) && !bytes.HasPrefix(text[offset:], []byte("...")) {
		return false
	}
	before, hasBefore := utf8.DecodeLastRune(bytes.TrimSuffix(text[:offset], []byte(byteOrderMark)))
	after, hasAfter := utf8.DecodeRune(text[offset+len("---"):])
	return (hasBefore == 0 || strings.ContainsRune(LineBreaks, before)) &&
		(hasAfter == 0 || strings.ContainsRune(LineBreaks+" \t#", after))
}

// jsonLength measures the JSON object that the text starts with, if it does.
func jsonLength(text []byte) int {
	object := bytes.TrimLeft(text, byteOrderMark+" \t\r\n")
	if !bytes.HasPrefix(object, []byte("{")) {
		return 0
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if decoder.Decode(new(struct{})) != nil {
		return 0
	}
	return len(text) - len(object) + int(decoder.InputOffset())
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// text returns the part for a parser. As in kubectl, a byte that is not UTF-8 becomes U+FFFD.
func (p *Part) text() []byte {
	text, _ := unicode.UTF8BOM.NewDecoder().Bytes(p.source) // This decoder never fails.
	// Files that were joined with cat keep their marks at the start of a line.
	return bytes.ReplaceAll(text, []byte("\n"+byteOrderMark), []byte("\n"))
}
