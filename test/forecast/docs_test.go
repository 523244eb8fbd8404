package forecast

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

//go:generate go test . -run TestDocsHaveTheTable -update

var update = flag.Bool("update", false, "rewrite the table in docs/will-my-count-hold.md")

var tableInDocs = regexp.MustCompile(`(?s)<!-- situations -->\n.*<!-- /situations -->\n`)

func TestDocsHaveTheTable(t *testing.T) {
	path := filepath.Join(testbed.Root(), "docs", "will-my-count-hold.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := "<!-- situations -->\n" + table() + "<!-- /situations -->\n"
	if *update {
		page = tableInDocs.ReplaceAllLiteral(page, []byte(want))
		if err := os.WriteFile(path, page, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if string(tableInDocs.Find(page)) != want {
		t.Errorf("the table in %s is out of date: run make generate", path)
	}
}

func table() string {
	var rows strings.Builder
	count := 0
	for _, g := range groups() {
		for _, s := range g.situations {
			verdict := fmt.Sprintf("`%s`", s.verdict)
			if s.truth != "" {
				verdict += fmt.Sprintf(" (turns out `%s`)", s.truth)
			}
			finding := ""
			if s.finding != "" {
				finding = "`" + s.finding + "`"
			}
			fmt.Fprintf(&rows, "| %s | %s | %s | %s |\n", g.tool, s.name, verdict, finding)
			count++
		}
	}
	return fmt.Sprintf("There are %d situations, all against the real tool.\n\n", count) +
		"| Tool | Situation | Verdict | Finding |\n|---|---|---|---|\n" + rows.String()
}
