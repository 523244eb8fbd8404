package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

// mostListed is how many skipped files or broken documents a message names.
const mostListed = 20

var skipTexts = map[manifest.Reason]struct{ what, remedy string }{
	manifest.NoManifest:     {"files that hold no manifest", ""},
	manifest.HiddenFolder:   {"hidden folders", "to check one, name it with -f"},
	manifest.Kustomization:  {"kustomizations", "to check what one builds, give its folder to -k"},
	manifest.ChartTemplates: {"the templates of charts", "to check a chart, pipe helm template into check -f -"},
	manifest.Asked:          {"what --skip matches", ""},
	manifest.Template:       {"templates that have yet to be rendered", "to check one, pipe what it renders into check -f -"},
	manifest.Patch:          {"the patches of kustomizations", ""},
}

// CheckInput audits the documents that could be read. A broken one fails the check, whatever is allowed.
func (e *Engine) CheckInput(ctx context.Context, input manifest.Input, gate Gate) Result {
	var broken []string
	for _, fault := range input.Broken {
		broken = append(broken, fault.Error())
	}
	if len(broken) > 0 && input.Empty() {
		result := Failure(ctx, Targets{}, errors.New(listSome(broken, "\n")))
		result.Broken = input.Broken
		return result
	}
	result := e.checkFiles(ctx, input, gate)
	result.Broken = input.Broken
	if len(broken) > 0 && result.Outcome != api.OutcomeInterrupted {
		result.Outcome, result.Message = api.OutcomeFailed, strings.TrimSpace(listSome(broken, "\n")+"\n"+result.Message)
	}
	return result
}

func inputFindings(input manifest.Input) (findings []api.Finding) {
	for _, repeat := range input.Repeats {
		finding := framework.RuleValidation.Raise("remove one of the two: only the last one counts",
			"document %d of %s: %s", repeat.Document, repeat.File, repeat.Problem)
		finding.Severity, finding.File, finding.Line = api.SeverityWarning, repeat.File, repeat.Line
		findings = append(findings, finding)
	}
	for _, reason := range slices.Sorted(maps.Keys(input.Skipped)) {
		text := skipTexts[reason]
		findings = append(findings, skipFinding(text.what, text.remedy, input.Skipped[reason]))
	}
	return findings
}

func skipFinding(what, remedy string, names []string) api.Finding {
	finding := framework.RuleNotChecked.Raise(remedy, "skipped %s: %s", what, listSome(names, ", "))
	finding.Severity = api.SeverityInfo
	return finding
}

func listSome(items []string, separator string) string {
	if more := len(items) - mostListed; more > 0 {
		items = append(items[:mostListed:mostListed], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, separator)
}
