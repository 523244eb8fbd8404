package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"cel.dev/cel-go/cel"
)

// expression is CEL that is compiled when it is first needed.
type expression struct {
	text string
	// field is where it stands, such as counts[0].rules[1].when.
	field  string
	source *source
	want   *cel.Type

	once    sync.Once
	ast     *cel.Ast
	program cel.Program
	invalid error
	// tooCostly is set once the expression has hit the cost limit, so that it is not run again for every other object.
	tooCostly atomic.Bool
}

func (e *expression) compile() error {
	e.once.Do(func() { e.ast, e.program, e.invalid = e.source.compile(e.text, e.want) })
	return e.invalid
}

// leaf is a field of a profile that holds expressions.
type leaf interface{ expressions() []*expression }

// Value is a CEL expression.
type Value struct{ *expression }

// Condition is a CEL expression that gives true or false.
type Condition struct{ Value }

// Number is a whole number, or a CEL expression that gives one.
type Number struct{ Value }

// UnmarshalJSON takes a string, and a number or a boolean as the expression that it spells.
func (v *Value) UnmarshalJSON(data []byte) error {
	text := string(data)
	if bytes.ContainsAny(data[:1], `"[{`) {
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	if text != "null" && strings.TrimSpace(text) != "" {
		v.expression = &expression{text: text, want: cel.DynType}
	}
	return nil
}

// IsSet says whether the profile has the field.
func (v Value) IsSet() bool { return v.expression != nil }

func (v Value) expressions() []*expression { return v.wanting(cel.DynType) }

func (c Condition) expressions() []*expression { return c.wanting(cel.BoolType) }

func (n Number) expressions() []*expression { return n.wanting(cel.IntType) }

func (v Value) wanting(result *cel.Type) []*expression {
	if !v.IsSet() {
		return nil
	}
	v.want = result
	return []*expression{v.expression}
}

// Text is text in which each {{ expression }} stands for its value.
type Text struct {
	// literals is the text around the placeholders, so it has one more entry.
	literals     []string
	placeholders []*expression
}

// UnmarshalJSON takes a string.
func (t *Text) UnmarshalJSON(data []byte) error {
	var rest string
	if err := json.Unmarshal(data, &rest); err != nil || rest == "" {
		return err
	}
	for {
		literal, inner, opened := strings.Cut(rest, "{{")
		if t.literals = append(t.literals, literal); !opened {
			return nil
		}
		// An unclosed placeholder is left empty, which does not compile.
		text, after, closed := strings.Cut(inner, "}}")
		if !closed {
			text = ""
		}
		t.placeholders, rest = append(t.placeholders, &expression{text: text, want: cel.DynType}), after
	}
}

// IsSet says whether the profile has the field.
func (t Text) IsSet() bool { return t.literals != nil }

// Literals returns the parts that are no expressions.
func (t Text) Literals() []string { return t.literals }

func (t Text) expressions() []*expression { return t.placeholders }

// Pattern is a regular expression that has to match a whole value.
type Pattern struct {
	pattern *regexp.Regexp
	// prefix starts every match. It rules out most values, and sooner than the pattern does.
	prefix  string
	invalid error
}

// UnmarshalJSON takes a string. One that does not compile is reported later, with its field.
func (p *Pattern) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	var bare *regexp.Regexp
	if bare, p.invalid = regexp.Compile(text); p.invalid == nil {
		p.prefix, _ = bare.LiteralPrefix()
		p.pattern, p.invalid = regexp.Compile("^(?s:" + text + ")$")
	}
	return nil
}

// Matches is false for a pattern that is not set.
func (p Pattern) Matches(text string) bool {
	return p.pattern != nil && strings.HasPrefix(text, p.prefix) && p.pattern.MatchString(text)
}

// Error is a fault of a profile.
type Error struct {
	// File is "" for a built-in profile.
	File  string
	Line  int
	Title string
	Field string
	Err   error
}

func (e *Error) Error() string {
	where := "the built-in profile of " + e.Title
	if e.File != "" {
		where = fmt.Sprintf("profile %s:%d", e.File, e.Line)
	}
	if e.Field != "" {
		where += ": " + e.Field
	}
	return where + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// IsUsers says whether an error is the fault of a profile that the user brought.
func IsUsers(err error) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.File != ""
}
