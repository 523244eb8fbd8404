package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

var runbookFolder = filepath.Join(testbed.Root(), "docs", "runbooks")

// runbook follows a page as its reader would: it runs each command, and wants the exit code and the lines that the page shows.
type runbook struct {
	*harness.H
	page  string
	steps []runbookStep
	// words pairs each name in the page with the test's own.
	words []string
}

type runbookStep struct {
	section, script string
	shows           []string
}

var (
	runbookParts = regexp.MustCompile("(?ms)^## ([^\n]+)$|^```(\\w+)\n(.*?)^```")
	savedAs      = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	exitComment  = regexp.MustCompile(`# exits (\d)$`)
	// varying matches durations, and the padding of a table.
	varying = regexp.MustCompile(`\b(\d+[smhd])+\b|\s+`)
)

func openRunbook(h *harness.H, name string) *runbook {
	page, err := os.ReadFile(filepath.Join(runbookFolder, name))
	h.Must(err)
	kubeconfig, err := clientcmd.LoadFromFile(h.Kubeconfig)
	h.Must(err)
	b := &runbook{H: h, page: string(page), words: []string{"prod-eu", kubeconfig.CurrentContext, "shop", h.Namespace}}
	var section string
	for _, part := range runbookParts.FindAllStringSubmatch(b.page, -1) {
		switch heading, language, text := part[1], part[2], part[3]; {
		case heading != "":
			section = heading
		case language == "sh":
			b.steps = append(b.steps, runbookStep{section: section, script: text})
		case language == "console":
			for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
				lines := strings.Split(strings.TrimSpace(exchange), "\n")
				b.steps = append(b.steps, runbookStep{section, lines[0], lines[1:]})
			}
		case savedAs.MatchString(text):
			h.WriteFile(savedAs.FindStringSubmatch(text)[1], text)
		}
	}
	return b
}

func (b *runbook) own(text string) string { return strings.NewReplacer(b.words...).Replace(text) }

// followUntil runs the steps before a section. With "" it runs all that are left.
func (b *runbook) followUntil(section string) {
	b.Helper()
	end := len(b.steps)
	if section != "" {
		if end = slices.IndexFunc(b.steps, func(step runbookStep) bool { return step.section == section }); end < 0 {
			b.Fatalf("no command is left in the section %q", section)
		}
	}
	for _, step := range b.steps[:end] {
		b.run(step)
	}
	b.steps = b.steps[end:]
}

func (b *runbook) run(step runbookStep) {
	b.Helper()
	var exit int
	if comment := exitComment.FindStringSubmatch(step.script); comment != nil {
		exit, _ = strconv.Atoi(comment[1])
	}
	result := b.Shell("exec 2>&1; set -e\n" + b.own(step.script)).Exits(exit)
	printed := varying.ReplaceAllString(result.Stdout, "")
	for _, line := range step.shows {
		for piece := range strings.SplitSeq(b.own(line), "...") {
			result.Expect(strings.Contains(printed, varying.ReplaceAllString(piece, "")), "the page shows %q", line)
		}
	}
}

// manifests returns the page's first YAML block.
func (b *runbook) manifests() string {
	return b.own(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(b.page)[1])
}
