package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var severityOrder = []api.Severity{api.SeverityError, api.SeverityWarning, api.SeverityInfo}

// Tidy drops repeated findings and puts the gravest first. The result is never nil.
func Tidy(findings []api.Finding) []api.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b api.Finding) int {
		return cmp.Compare(slices.Index(severityOrder, a.Severity), slices.Index(severityOrder, b.Severity))
	})
	tidy := []api.Finding{}
	seen := map[[2]string]bool{}
	for _, finding := range sorted {
		if key := [2]string{finding.Code, finding.Message}; !seen[key] {
			seen[key] = true
			tidy = append(tidy, finding)
		}
	}
	return tidy
}

// Errors returns the codes of the findings that refuse, each once.
func Errors(findings []api.Finding) []string {
	var codes []string
	for _, finding := range findings {
		if finding.Severity == api.SeverityError && !slices.Contains(codes, finding.Code) {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

// allow lowers the named errors to warnings.
func (p *Planner) allow(findings []api.Finding, codes []string) {
	for i, finding := range findings {
		if finding.Severity == api.SeverityError && slices.Contains(codes, finding.Code) && !p.rule(finding.Code).Final {
			findings[i].Severity, findings[i].Allowed = api.SeverityWarning, true
		}
	}
}

// Blockers returns the warnings about pods at this moment, which are what may hold a wait up.
func (p *Planner) Blockers(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding api.Finding) bool {
		return finding.Severity != api.SeverityWarning || !p.rule(finding.Code).Passing
	})
}

// Degraded says that a check or the record was missed. The forecast from before the write then
// stands: a later one would hide the gap, or rest on managed fields that the write has replaced.
func Degraded(findings []api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool {
		return finding.Severity != api.SeverityInfo && (finding.Code == notChecked || finding.Code == framework.RuleNotRecorded.Code)
	})
}

// Review holds the findings on a target around a write.
type Review struct {
	// Checked are those of the plan and its writes. Before and After are those of the state alone.
	Checked, Before, After []api.Finding
	// Waited says that the pods have had their time to follow.
	Waited bool
}

// CarryOver joins the findings of the state after a write with those that the change itself raised.
// What has been written can no longer be refused, so no error is left.
func (p *Planner) CarryOver(review Review) []api.Finding {
	var findings []api.Finding
	for _, finding := range review.After {
		// Without a wait the pods are as they were, and the checks have said what that means for the new count.
		if !review.Waited && p.rule(finding.Code).Passing {
			continue
		}
		if finding.Severity == api.SeverityError {
			finding.Severity = api.SeverityWarning
		}
		finding.Allowed = slices.ContainsFunc(review.Checked, func(old api.Finding) bool { return old.Allowed && old.Code == finding.Code })
		findings = append(findings, finding)
	}
	after := slices.Clone(findings)
	for _, finding := range review.Checked {
		if finding.Code == notChecked || (!restates(after, finding) && !p.outdated(finding, review)) {
			findings = slices.DeleteFunc(findings, func(other api.Finding) bool { return downgraded(finding, other) })
			findings = append(findings, finding)
		}
	}
	for i, finding := range findings {
		// After a write, the same command may move the count again.
		if finding.Code == notChecked && strings.HasSuffix(finding.Remedy, "the command again") {
			findings[i].Remedy = "run explain to check again"
		}
	}
	return Tidy(findings)
}

// outdated says that a finding of the checks was about a state that is no more.
func (p *Planner) outdated(finding api.Finding, review Review) bool {
	switch {
	case finding.Allowed:
		return false
	case review.Waited && p.rule(finding.Code).Passing:
		return true
	}
	same := func(other api.Finding) bool { return other.Code == finding.Code && other.Message == finding.Message }
	return slices.ContainsFunc(review.Before, same) && !hasCode(review.After, finding.Code) && !Degraded(review.After)
}

func restates(findings []api.Finding, old api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == old.Code && !downgraded(old, finding) })
}

// downgraded says that a warning about the change came back as mere info about the state, which must not hide it.
func downgraded(old, now api.Finding) bool {
	return now.Code == old.Code && now.Severity == api.SeverityInfo && old.Severity != api.SeverityInfo
}

func hasCode(findings []api.Finding, code string) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == code })
}
