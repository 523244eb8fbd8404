package harness

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Result is how a command ended. Its assertions chain, and show the whole run when they fail.
type Result struct {
	Stdout, Stderr string
	// ExitCode is -1 for a command that a signal killed.
	ExitCode int

	h       *H
	command string
}

func (r *Result) String() string {
	return fmt.Sprintf("$ %s\n--- exit code %d\n--- stdout\n%s--- stderr\n%s", r.command, r.ExitCode, r.Stdout, r.Stderr)
}

// Expect ends the test with the message unless the condition holds.
func (r *Result) Expect(condition bool, format string, args ...any) *Result {
	r.h.Helper()
	if !condition {
		r.h.Fatalf("%s\n%s", fmt.Sprintf(format, args...), r)
	}
	return r
}

// Exits asserts the exit code.
func (r *Result) Exits(code int) *Result {
	r.h.Helper()
	return r.Expect(r.ExitCode == code, "want exit code %d", code)
}

// Contains asserts that each text is on stdout or stderr.
func (r *Result) Contains(texts ...string) *Result {
	r.h.Helper()
	for _, text := range texts {
		r.Expect(strings.Contains(r.Stdout+r.Stderr, text), "want %q in the output", text)
	}
	return r
}

// Lacks asserts that no text is on stdout or stderr.
func (r *Result) Lacks(texts ...string) *Result {
	r.h.Helper()
	for _, text := range texts {
		r.Expect(!strings.Contains(r.Stdout+r.Stderr, text), "want no %q in the output", text)
	}
	return r
}

// Matches asserts that a regular expression matches stdout or stderr.
func (r *Result) Matches(pattern string) *Result {
	r.h.Helper()
	return r.Expect(regexp.MustCompile(pattern).MatchString(r.Stdout+r.Stderr), "want the output to match %s", pattern)
}

// Decode reads stdout as JSON.
func (r *Result) Decode(into any) {
	r.h.Helper()
	err := json.Unmarshal([]byte(r.Stdout), into)
	r.Expect(err == nil, "want JSON on stdout: %v", err)
}

// Has is Contains for Until: it returns an error where that would end the test.
func (r *Result) Has(text string) error {
	if !strings.Contains(r.Stdout+r.Stderr, text) {
		return fmt.Errorf("want %q in the output\n%s", text, r)
	}
	return nil
}
