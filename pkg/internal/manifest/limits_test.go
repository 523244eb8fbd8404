package manifest

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

const anyObject = "apiVersion: v1\nkind: A\n"

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

// aliasTower has ten times as many values on each floor as on the one below.
func aliasTower(floors int, bottom string) string {
	lines := []string{anyObject + "a0: &a0 " + bottom + "\n"}
	for i := 1; i <= floors; i++ {
		lines = append(lines, fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10)))
	}
	return strings.Join(lines, "")
}

func nested(levels int, open, shut string) string {
	return strings.Repeat(open, levels) + "1" + strings.Repeat(shut, levels)
}

func TestInputPastALimitIsRefusedUnderAMemoryCap(t *testing.T) {
	text := strings.NewReader
	for name, c := range map[string]struct {
		in io.Reader
		// mebibytes caps all that is allocated, which is more than is ever held at once.
		mebibytes uint64
		want      string
	}{
		// The race detector doubles what a growing buffer allocates.
		"endless":         {endless{}, 600, "larger than the limit of 128 MiB"},
		"dense":           {text(anyObject + "a: [" + strings.Repeat("0,", maxEntries) + "]"), 64, "limit of 4000000 fields"},
		"empty documents": {text(strings.Repeat("---\n", maxEntries+1)), 100, "limit of 4000000 fields"},
		"comments":        {text(strings.Repeat("#\n\n", maxEntries+1)), 64, "limit of 4000000 fields"},
		"aliased key":     {text(anyObject + "a: &a " + strings.Repeat("x", 1<<20) + "\nb: {" + strings.Repeat("*a : 1,", 200) + "}"), 32, "limit of 1000000 values"},
		"deep":            {text(anyObject + "a: " + nested(maxDepth+1, "[", "]")), 8, "limit of 200 levels"},
		"very deep":       {text(anyObject + "a: " + nested(1e6, "[", "]")), 64, "limit of 200 levels"},
		"very deep JSON":  {text(nested(1e6, `{"a":`, "}")), 64, "limit of 200 levels"},
		"aliases":         {text(aliasTower(12, "x")), 100, "limit of 1000000 values"},
		"aliased text":    {text(aliasTower(3, strings.Repeat("x", 1<<20))), 32, "limit of 1000000 values"},
		"alias loop":      {text(anyObject + "a: &a [*a]"), 8, "limit of 200 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Read(t.Context(), Sources{Paths: []string{"-"}, Stdin: c.in})
			runtime.ReadMemStats(&after)
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
			if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > c.mebibytes {
				t.Errorf("allocated %d MiB, more than %d", used, c.mebibytes)
			}
		})
	}
}

func TestLargeInputBelowTheLimitsIsRead(t *testing.T) {
	text := strings.Repeat(web+"---\n", 20_000) + aliasTower(2, "x") + "deep: " + nested(maxDepth-1, "[", "]")
	if documents := mustParse(t, text); len(documents) != 20_001 {
		t.Errorf("got %d documents", len(documents))
	}
}
