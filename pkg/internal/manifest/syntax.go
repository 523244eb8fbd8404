package manifest

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

var (
	jsonStart     = regexp.MustCompile(`^\s*\{\s*"`)
	yamlSeparator = regexp.MustCompile(`(?m)^---`)
	linedProblem  = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	// The library counts lines from 0 for these, and from 1 for the others.
	grammarProblem = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

// nodes yields the root of each document. An error ends the sequence.
func nodes(text []byte) iter.Seq2[*yaml.Node, error] {
	// YAML takes most JSON, but neither its surrogate pairs nor several values in a row, as jq prints them.
	if jsonStart.Match(text) && !yamlSeparator.Match(text) {
		return jsonNodes(text)
	}
	return yamlNodes(text)
}

func yamlNodes(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		for {
			var document yaml.Node
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, syntaxFault(text, err))
				return
			}
			if !yield(document.Content[0], nil) {
				return
			}
		}
	}
}

// syntaxFault finds the line of a YAML error, which the library gives only roughly or not at all.
func syntaxFault(text []byte, err error) error {
	parts := linedProblem.FindStringSubmatch(exactError(text, err).Error())
	if parts == nil {
		return faultAt(1, "not valid YAML")
	}
	line, _ := strconv.Atoi(parts[1])
	problem := parts[2]
	if anchor := unknownAnchor.FindStringSubmatch(problem); anchor != nil {
		// The name may be a password that starts with a star.
		return faultAt(lineAt(text, bytes.Index(text, []byte("*"+anchor[1]))),
			"not valid YAML: an alias names no anchor; quote a value that starts with *")
	}
	if offset := bytes.IndexFunc(text, isNotText); line == 0 && offset >= 0 {
		return faultAt(lineAt(text, offset), "not UTF-8 text, nor UTF-16 with a byte-order mark")
	}
	if grammarProblem.MatchString(problem) {
		line++
	}
	if strings.Contains(problem, "max depth") {
		return tooDeep(max(line, 1))
	}
	return faultAt(max(line, 1), "not valid YAML: %s%s", problem, hintFor(text, line))
}

// hints name the usual slips, which the library's messages do not.
var hints = []struct {
	slip   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`\x{A0}`), "replace the no-break space on or above this line"},
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`(?m)^\s*//`), "// starts no comment in YAML or JSON"},
	{regexp.MustCompile(`\{\{`), "if this is a template, render it first"},
}

// hintFor also looks at the line above, since a slip often shows only on the next one.
func hintFor(text []byte, line int) string {
	var near []byte
	number := 0
	for one := range bytes.Lines(text) {
		if number++; number > max(line, 1) {
			break
		} else if number >= line-1 {
			near = append(near, one...)
		}
	}
	for _, hint := range hints {
		if hint.slip.Match(near) {
			return "; " + hint.advice
		}
	}
	return ""
}

// exactError asks version 2 of the library, which names the line of the problem and not that of the block around it.
func exactError(text []byte, rough error) error {
	decoder := yamlv2.NewDecoder(bytes.NewReader(text))
	for {
		if err := decoder.Decode(new(unread)); errors.Is(err, io.EOF) {
			return rough
		} else if err != nil {
			return err
		}
	}
}

type unread struct{}

func (*unread) UnmarshalYAML(func(any) error) error { return nil }

func isNotText(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}

func tooDeep(line int) error {
	return faultAt(line, "nested deeper than the limit of %d levels", maxDepth)
}
