package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var severityOrder = []api.Severity{api.SeverityError, api.SeverityWarning, api.SeverityInfo}

// Tidy removes duplicate findings and sorts the most severe first. The result is never nil.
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

// Errors returns the distinct codes of the findings with severity error.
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

// Blockers returns the transient warnings about pods, which may delay a wait.
func (p *Planner) Blockers(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding api.Finding) bool {
		return finding.Severity != api.SeverityWarning || !p.rule(finding.Code).Passing
	})
}

// Degraded says whether a check could not run or the ledger could not be written. The report then keeps its forecast
// from before the write: a new one would hide that, or rely on managedFields that the write has replaced.
func Degraded(findings []api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool {
		return finding.Severity != api.SeverityInfo && (finding.Code == notChecked || finding.Code == framework.RuleNotRecorded.Code)
	})
}

// Review holds a target's findings from before and after a write.
type Review struct {
	// Checked come from checking the change and writing it. Before and After come from assessing the target with no
	// change.
	Checked, Before, After []api.Finding
	// Waited says that the command waited for the pods.
	Waited bool
}

// CarryOver merges the findings from after a write with those that the change raised and that still apply. Errors
// become warnings, since it is too late to refuse.
func (p *Planner) CarryOver(review Review) []api.Finding {
	var findings []api.Finding
	for _, finding := range review.After {
		// Without a wait the pods have not changed yet, and Checked already covers them.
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
		// Do not advise a rerun after a write: with --by it would scale again.
		if finding.Code == notChecked && strings.HasSuffix(finding.Remedy, "the command again") {
			findings[i].Remedy = "run explain to check again"
		}
	}
	return Tidy(findings)
}

// outdated says whether a finding from before the write describes a state that is gone.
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

// restates says whether the findings have the code of old, other than downgraded to info.
func restates(findings []api.Finding, old api.Finding) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == old.Code && !downgraded(old, finding) })
}

// downgraded says whether now is an info finding with the code of a more severe old one, which it must not replace.
func downgraded(old, now api.Finding) bool {
	return now.Code == old.Code && now.Severity == api.SeverityInfo && old.Severity != api.SeverityInfo
}

func hasCode(findings []api.Finding, code string) bool {
	return slices.ContainsFunc(findings, func(finding api.Finding) bool { return finding.Code == code })
}
