package plan

import (
	"cmp"
	"slices"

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

// Passable says whether --allow can pass every one of the codes.
func (p *Planner) Passable(codes []string) bool {
	return !slices.ContainsFunc(codes, func(code string) bool { return p.rule(code).Final })
}

// allow lowers the named errors to warnings.
func (p *Planner) allow(findings []api.Finding, codes []string) {
	for i, finding := range findings {
		if finding.Severity == api.SeverityError && slices.Contains(codes, finding.Code) && !p.rule(finding.Code).Final {
			findings[i].Severity, findings[i].Allowed = api.SeverityWarning, true
		}
	}
}

// Passing returns the warnings about pods at this moment, which are what may hold a wait up.
func (p *Planner) Passing(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding api.Finding) bool {
		return finding.Severity != api.SeverityWarning || !p.rule(finding.Code).Passing
	})
}

// Impaired says that a check or the record was missed. The forecast from before the write then
// stands: a later one would hide the gap, or rest on managed fields that the write has replaced.
func Impaired(findings []api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool {
		return finding.Severity != api.SeverityInfo && (finding.Code == notChecked || finding.Code == framework.RuleNotRecorded.Code)
	})
}

// CarryOver joins the findings of the state after a wait with those that the
// change itself raised. What has been written can no longer be refused, so no error is left.
func (p *Planner) CarryOver(before, after []api.Finding) []api.Finding {
	var findings []api.Finding
	for _, finding := range after {
		if finding.Severity == api.SeverityError {
			finding.Severity = api.SeverityWarning
		}
		finding.Allowed = slices.ContainsFunc(before, func(old api.Finding) bool { return old.Allowed && old.Code == finding.Code })
		findings = append(findings, finding)
	}
	for _, finding := range before {
		restated := finding.Code != notChecked && restates(after, finding)
		if !restated && (finding.Allowed || !p.rule(finding.Code).Passing) {
			findings = slices.DeleteFunc(findings, func(other api.Finding) bool { return muted(finding, other) })
			findings = append(findings, finding)
		}
	}
	return Tidy(findings)
}

func restates(findings []api.Finding, old api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == old.Code && !muted(old, finding) })
}

// muted says that a warning about the change came back as mere info about the state, which must not hide it.
func muted(old, now api.Finding) bool {
	return now.Code == old.Code && now.Severity == api.SeverityInfo && old.Severity != api.SeverityInfo
}

func hasCode(findings []api.Finding, code string) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == code })
}
