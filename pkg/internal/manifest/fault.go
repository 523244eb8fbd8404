package manifest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// DocumentError is what is wrong with one document. It never quotes a value, which may be a secret.
type DocumentError struct {
	File           string
	Line, Document int
	Problem        string
	// losesObject marks the repeated key of two objects with no "---" between them.
	losesObject bool
}

// Error has the form that editors follow.
func (e *DocumentError) Error() string {
	return fmt.Sprintf("%s:%d: document %d: %s", e.File, e.Line, e.Document, e.Problem)
}

// fault is about a line of the part.
func (p *Part) fault(line int, problem string) *DocumentError {
	return &DocumentError{Line: p.linesBefore + line, Problem: problem}
}

// faultAt is about a field of the part.
func (p *Part) faultAt(path []string, problem string) *DocumentError {
	return &DocumentError{Line: p.line(path...), Problem: problem}
}

var (
	parserError    = regexp.MustCompile(`^(?s)(?:yaml: |json: )?(?:line (\d+): )?(.*)`)
	grammarProblem = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// reworded are the parser's errors that lack a line. Most also quote a value, which may be a secret.
var reworded = []struct {
	start, problem string
	// culprit finds the likely place.
	culprit *regexp.Regexp
}{
	{"unknown anchor", "an alias names no anchor; quote a value that starts with *", regexp.MustCompile(`(?m)(^|[:,\[-]) *\*`)},
	{"anchor ", "an anchor contains itself", regexp.MustCompile(`&`)},
	{"invalid map key", "a key must be a string; if this is a template, render it first", regexp.MustCompile(`\{\{|\? `)},
	{"cannot decode", "a value does not fit its tag", regexp.MustCompile(`!!`)},
	{"cannot unmarshal", "a number is too large", regexp.MustCompile(`\d[eE]\+?\d{3}`)},
	{"map merge", "<< can only merge mappings", regexp.MustCompile(`<<`)},
	{"control characters", "it has a control character; save the file as plain UTF-8 text", regexp.MustCompile(`[^\PC\t\r\n\x{85}]`)},
}

func (p *Part) syntaxFault(text []byte, err error) *DocumentError {
	found := parserError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(found[1])
	problem := found[2]
	// The library counts lines from 0 where the grammar is broken, and from 1 where a single word is.
	if line > 0 && grammarProblem.MatchString(problem) {
		line++
	}
	for _, known := range reworded {
		if strings.HasPrefix(found[2], known.start) {
			problem = known.problem
			if at := known.culprit.FindIndex(text); at != nil {
				line = 1 + countLines(text[:at[0]])
			}
		}
	}
	if strings.Contains(problem, "max depth") {
		problem = errTooDeep.Error()
	}
	return p.fault(max(line, 1), "not valid YAML: "+problem)
}
