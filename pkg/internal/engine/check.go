package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// AllowAnnotation lists, on an object, the codes that do not fail a check.
const AllowAnnotation = "kubectl-styrmin/allow"

// failedReads are the codes that say that something could not be read.
var failedReads = []string{framework.RuleNotChecked.Code, "LEDGER_FORMAT_UNKNOWN", "LEDGER_ENTRY_DAMAGED"}

// Gate says which findings fail a check.
type Gate struct {
	// FailOn is the least severity that fails.
	FailOn api.Severity
	// Codes fail too, whatever their severity.
	Codes []string
	Allow []string
}

// Check audits the targets in the cluster.
func (e *Engine) Check(ctx context.Context, targets Targets, gate Gate) Result {
	e.Settings.Audit = true
	var found checked
	g, err := e.survey(ctx, targets, func(g *gathered) {
		found = checked{}
		for i, report := range g.assess() {
			found.add(report, objectOf(g.subjects[i]))
		}
		if len(targets.Names) == 0 && targets.Labels == "" {
			for _, namespace := range e.namespaces {
				found.audit(g.planner, namespace)
			}
		}
	})
	if err == nil {
		err = e.missingNamespace(ctx, targets, g.subjects)
	}
	if err != nil {
		return Failure(ctx, Targets{}, err)
	}
	found.unplaced = append(found.unplaced, g.planner.GapFindings(g.gaps)...)
	return found.judge(gate)
}

func objectOf(subject plan.Subject) framework.Object {
	if subject.Target == nil {
		return nil
	}
	return subject.Target.Object
}

// checked collects the findings of a check, one report for each thing.
type checked struct {
	reports []api.ReplicaReport
	// allowed holds, for each report, the codes of its object's annotation.
	allowed [][]string
	index   map[api.Target]int
	// unplaced are the findings that belong to no one thing.
	unplaced []api.Finding
	// unfilled are the documents in which a deploy tool has yet to fill in a number or a quantity.
	unfilled []framework.Document
	// unknown counts, by kind, the custom resources that no rule has read.
	unknown map[string]int
}

func (c *checked) add(report api.ReplicaReport, object framework.Object) {
	if c.index == nil {
		c.index = map[api.Target]int{}
	}
	i, known := c.index[report.Target]
	if known {
		c.reports[i].Findings = plan.Tidy(append(c.reports[i].Findings, report.Findings...))
	} else {
		i = len(c.reports)
		c.index[report.Target] = i
		c.reports, c.allowed = append(c.reports, report), append(c.allowed, nil)
	}
	if object != nil {
		codes := strings.ToUpper(object.GetAnnotations()[AllowAnnotation])
		c.allowed[i] = append(c.allowed[i], strings.Fields(strings.ReplaceAll(codes, ",", " "))...)
	}
}

// join keeps the other's reports apart from these, even where they have the same target.
func (c *checked) join(other checked) {
	c.reports, c.allowed = append(c.reports, other.reports...), append(c.allowed, other.allowed...)
	c.unplaced = append(c.unplaced, other.unplaced...)
	for kind, count := range other.unknown {
		c.unknown[kind] += count
	}
}

func (c *checked) audit(planner *plan.Planner, namespace string) {
	audited, gaps := planner.Audit(namespace)
	for _, one := range audited {
		c.add(one.Report, one.Object)
	}
	c.unplaced = append(c.unplaced, planner.GapFindings(gaps)...)
}

// judge marks what is allowed and gives the list its outcome. What could not be read never passes by itself.
func (c *checked) judge(gate Gate) Result {
	var unread, failing bool
	weigh := func(findings []api.Finding, allowed []string) {
		allows := func(code string) bool { return slices.Contains(gate.Allow, code) || slices.Contains(allowed, code) }
		for i := range findings {
			finding := &findings[i]
			switch named := slices.Contains(gate.Codes, finding.Code); {
			case finding.Severity == api.SeverityInfo && !named:
			case allows(finding.Code):
				finding.Allowed = true
			case finding.Severity != api.SeverityInfo && slices.Contains(failedReads, finding.Code) && !allows(framework.RuleNotChecked.Code):
				unread = true
			case named || finding.Severity == api.SeverityError || gate.FailOn == api.SeverityWarning:
				failing = true
			}
		}
	}
	for i, report := range c.reports {
		weigh(report.Findings, c.allowed[i])
	}
	result := newResult(c.reports)
	if len(c.unplaced) > 0 {
		result.Findings = plan.Tidy(c.unplaced)
		weigh(result.Findings, nil)
	}
	switch {
	case result.Outcome == api.OutcomeFailed:
	case unread:
		result.Outcome, result.Message = api.OutcomeFailed, "not everything could be checked; --allow=NOT_CHECKED accepts that"
	case failing:
		result.Outcome = api.OutcomeRefused
	}
	return result
}
