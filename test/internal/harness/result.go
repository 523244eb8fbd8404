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

// Contains asserts that each text is on stdout.
func (r *Result) Contains(texts ...string) *Result {
	r.h.Helper()
	for _, text := range texts {
		r.h.Must(r.Has(text))
	}
	return r
}

// StderrContains asserts that each text is on stderr.
func (r *Result) StderrContains(texts ...string) *Result {
	r.h.Helper()
	for _, text := range texts {
		r.h.Must(r.StderrHas(text))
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

// Matches asserts that a regular expression matches stdout.
func (r *Result) Matches(pattern string) *Result {
	r.h.Helper()
	return r.Expect(regexp.MustCompile(pattern).MatchString(r.Stdout), "want stdout to match %s", pattern)
}

// StderrMatches asserts that a regular expression matches stderr.
func (r *Result) StderrMatches(pattern string) *Result {
	r.h.Helper()
	return r.Expect(regexp.MustCompile(pattern).MatchString(r.Stderr), "want stderr to match %s", pattern)
}

// Decode reads stdout as JSON.
func (r *Result) Decode(into any) {
	r.h.Helper()
	err := json.Unmarshal([]byte(r.Stdout), into)
	r.Expect(err == nil, "want JSON on stdout: %v", err)
}

// Has is Contains for Until: it returns an error where that would end the test.
func (r *Result) Has(text string) error { return r.has("stdout", r.Stdout, text) }

// StderrHas is StderrContains for Until.
func (r *Result) StderrHas(text string) error { return r.has("stderr", r.Stderr, text) }

func (r *Result) has(stream, printed, text string) error {
	if !strings.Contains(printed, text) {
		return fmt.Errorf("want %q on %s\n%s", text, stream, r)
	}
	return nil
}
