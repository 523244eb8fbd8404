package postrender

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// lineStart matches what the parser counts as a line break, and a byte-order mark behind it, which it never saw.
var lineStart = regexp.MustCompile(`^\x{FEFF}|\r?\n\x{FEFF}?|[\r\x{85}\x{2028}\x{2029}]`)

// source turns the parser's lines and columns into offsets.
type source struct {
	text []byte
	// lines holds the offset of each line.
	lines []int
	// last is the place that was looked up last, so that one long line is not walked again for each edit.
	last struct{ line, column, offset int }
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func newSource(text []byte) *source {
	s := &source{text: text, lines: []int{0}}
	for _, match := range lineStart.FindAllIndex(text, -1) {
		if match[0] == 0 && bytes.HasPrefix(text, []byte("\uFEFF")) {
			s.lines[0] = match[1]
		} else {
			s.lines = append(s.lines, match[1])
		}
	}
	return s
}

func (s *source) offset(node *yaml.Node) int {
	if node.Line > len(s.lines) {
		return len(s.text)
	}
	if s.last.line != node.Line || s.last.column > node.Column {
		s.last.line, s.last.column, s.last.offset = node.Line, 1, s.lines[node.Line-1]
	}
	for ; s.last.column < node.Column; s.last.column++ {
		_, size := utf8.DecodeRune(s.text[s.last.offset:])
		s.last.offset += size
	}
	return s.last.offset
}

// lineEnd returns the line break in front of a line, so that an added line matches its neighbours.
func (s *source) lineEnd(line int) string {
	if bytes.HasSuffix(s.text[:s.lines[line-1]], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (s *source) edited(edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	result, done := make([]byte, 0, len(s.text)), 0
	for _, e := range edits {
		// Two documents that are aliases of one object ask for the same edit.
		if e.start >= done {
			result, done = append(append(result, s.text[done:e.start]...), e.text...), e.end
		}
	}
	return append(result, s.text[done:]...)
}
