package forecast

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

//go:generate go test . -run TestDocsHaveTheTable -update

var update = flag.Bool("update", false, "rewrite the table in docs/evidence.md")

func TestDocsHaveTheTable(t *testing.T) {
	section := testbed.Evidence("forecasts")
	if *update {
		if err := section.Write(table()); err != nil {
			t.Fatal(err)
		}
	}
	if text, err := section.Read(); err != nil || text != table() {
		t.Errorf("the table in %s is out of date (%v): run make generate", section.Page, err)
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
