package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// The figures of so small a run mean nothing. It shows that the commands still run and do their work.
func TestASmallRunFillsThePage(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(page, []byte("before\n<!-- figures -->\nold\n<!-- /figures -->\nafter\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	only := regexp.MustCompile("beside (`kubectl|the time|the first release)|changes")
	if err := run(t.Context(), options{size: size{deployments: 8, namespaces: 2}, runs: 1, only: *only, evidence: &testbed.Section{Page: page, Name: "figures"}}); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(page)
	if want := regexp.MustCompile(`(?s)^before\n<!-- figures -->\n8 Deployments.*(beside .kubectl.*){4}after\n$`); err != nil || !want.Match(text) {
		t.Errorf("want %s, got %v:\n%s", want, err, text)
	}
}

func requestsAt(spans ...[2]int64) []request {
	var requests []request
	for _, span := range spans {
		requests = append(requests, request{start: time.UnixMilli(span[0]), end: time.UnixMilli(span[1])})
	}
	return requests
}

func TestInSequence(t *testing.T) {
	for name, test := range map[string]struct {
		requests []request
		want     int
	}{
		"none":                     {nil, 0},
		"parallel":                 {requestsAt([2]int64{0, 50}, [2]int64{1, 60}, [2]int64{2, 55}), 1},
		"one after the other":      {requestsAt([2]int64{0, 50}, [2]int64{51, 100}, [2]int64{101, 150}), 3},
		"pages beside a slow list": {requestsAt([2]int64{0, 500}, [2]int64{1, 50}, [2]int64{51, 100}, [2]int64{501, 550}), 3},
	} {
		if got := inSequence(test.requests); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestEachLimitCanBeMissed(t *testing.T) {
	ours := figures{
		samples:  []sample{{10 * time.Millisecond, 20e6}, {900 * time.Millisecond, 40e6}, {50 * time.Millisecond, 30e6}},
		requests: requestsAt([2]int64{0, 50}, [2]int64{51, 100}),
	}
	peer := figures{samples: []sample{{100 * time.Millisecond, 90e6}}}
	if got, want := (row{name: "get", maxRatio: 0.5, maxBytes: 41e6, maxSequence: 2}).format(ours, peer),
		"| get | 50 / 100 | 0.50 | 40 / 90 | 2 / 0 | 2 / 0 | ratio ≤ 0.5, under 41 MB, ≤ 2 in sequence | yes |\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	for _, r := range []row{{maxRatio: 0.49}, {maxBytes: 40e6}, {maxMemoryRatio: 0.4}, {maxSequence: 1}} {
		if got := r.format(ours, peer); !strings.Contains(got, "**no**") {
			t.Errorf("want a miss: %s", got)
		}
	}
}
