package plan

import (
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Assess reports on the present state of a subject.
func (p *Planner) Assess(subject Subject) api.ReplicaReport {
	t := subject.Target
	if t == nil {
		return subject.Failure()
	}
	var report api.ReplicaReport
	trace := p.store.Observe(func() {
		p.fillClaims(t)
		report = p.describe(subject)
		p.runRules(&report, t, nil)
		for _, member := range t.Members {
			p.runRules(&report, member, nil)
		}
	})
	p.finishReport(&report, t, slices.Concat(subject.gaps, trace.Gaps))
	return report
}

func (p *Planner) describe(subject Subject) api.ReplicaReport {
	t := subject.Target
	report := NewReport(t.Ref)
	report.Notes = slices.Clone(subject.Notes)
	p.describeSource(&report, t)
	report.Replicas.Terminating = p.terminating(t)
	// Only the plain table may skip the reads for revisions. Other outputs show them all, even in a listing.
	listing := p.store.SkipDetail
	p.store.SkipDetail = p.snapshot.Brief
	report.Revisions = revisions(p.snapshot, t)
	p.store.SkipDetail = listing
	if !p.ChangeCauses {
		for i := range report.Revisions {
			report.Revisions[i].ChangeCause = ""
		}
	}
	return report
}

func (p *Planner) describeSource(report *api.ReplicaReport, t *framework.Target) {
	report.Replicas = counts(t)
	report.Sources, report.Source = sources(t)
	if !p.snapshot.Brief {
		report.WrittenBy, report.Changes = t.Writers(), override.ChangesOf(p.snapshot, t)
	}
}

// runRules adds the plugins' findings, forecast and explain sections for t, which is the report's target or one of its
// workloads.
func (p *Planner) runRules(report *api.ReplicaReport, t *framework.Target, change *framework.Change) {
	prefix, first := prefixFor(report, t), len(report.Findings)
	for _, plugin := range p.pluginsFor(t) {
		if p.replacedByManifest(t, plugin) {
			continue
		}
		if checker, ok := plugin.(framework.Checker); ok {
			found := checker.Check(p.snapshot, t, change)
			// An operator's plugin and its CRD schema may both reject the count. Report that once.
			if invalid := framework.RuleInvalidCount.Code; hasCode(report.Findings[first:], invalid) {
				found = slices.DeleteFunc(found, func(finding api.Finding) bool { return finding.Code == invalid })
			}
			addFindings(report, prefix, found)
		}
		if forecaster, ok := plugin.(framework.Forecaster); ok {
			report.Forecast = verdict.Worst(report.Forecast, forecaster.Forecast(p.snapshot, t, change))
		}
		if !p.Explain {
			continue
		}
		if explainer, ok := plugin.(framework.Explainer); ok {
			for _, section := range explainer.Explain(p.snapshot, t, change) {
				section.Title = prefix + section.Title
				report.Details = append(report.Details, section)
			}
		}
	}
}

// prefixFor returns the prefix, such as "deployment/web: ", for a message about t in another target's report.
func prefixFor(report *api.ReplicaReport, t *framework.Target) string {
	if t.Ref.Display == report.Target.Display {
		return ""
	}
	return t.Ref.Display + ": "
}

func addFindings(report *api.ReplicaReport, prefix string, findings []api.Finding) {
	for _, finding := range findings {
		repeated := slices.ContainsFunc(report.Findings, func(other api.Finding) bool { return other.Message == finding.Message })
		if !repeated && !strings.HasPrefix(finding.Message, strings.TrimSuffix(prefix, ": ")) {
			finding.Message = prefix + finding.Message
		}
		report.Findings = append(report.Findings, finding)
	}
}

// finishReport sets the final verdict and findings. If a read that could matter failed, the verdict is UNKNOWN.
func (p *Planner) finishReport(report *api.ReplicaReport, t *framework.Target, gaps []snapshot.Gap) {
	missed := p.GapFindings(gaps)
	switch {
	case slices.ContainsFunc(gaps, func(gap snapshot.Gap) bool { return !gap.Harmless }):
		report.Forecast = unknownForecast(report.Forecast)
	case report.Forecast == nil && p.snapshot.Offline:
		report.Forecast = &api.Forecast{Verdict: api.VerdictUnknown, Message: "no cluster was read"}
	case report.Forecast == nil:
		report.Forecast = &api.Forecast{Verdict: api.VerdictHolds, Message: "nothing is known to change this count"}
	}
	if p.store.SkipInventory {
		report.Findings = slices.DeleteFunc(report.Findings, func(f api.Finding) bool { return p.rule(f.Code).Inventory })
	}
	report.Findings = Tidy(append(report.Findings, missed...))
	p.addPositions(report.Findings, t.Object, countPath(t)...)
	dropAdviceToCommitStop(report)
	p.addHistoryAndDiff(report, t)
}

// unknownForecast returns an UNKNOWN forecast that keeps any warning from the reads that did succeed.
func unknownForecast(partial *api.Forecast) *api.Forecast {
	forecast := &api.Forecast{Verdict: api.VerdictUnknown, Message: "not everything could be read"}
	if partial != nil && partial.Verdict != api.VerdictHolds {
		forecast.Message = partial.Message + " (" + forecast.Message + ")"
		forecast.By, forecast.Remedy = partial.By, partial.Remedy
	}
	return forecast
}

// addPositions gives findings the file and line of the manifest that their object came from.
func (p *Planner) addPositions(findings []api.Finding, object framework.Object, path ...string) {
	for i := range findings {
		if findings[i].File == "" {
			findings[i] = p.snapshot.Place(object, findings[i], path...)
		}
	}
}

func countPath(t *framework.Target) []string {
	if t.Count == nil || t.Count.Object != t.Object {
		return nil
	}
	return t.Count.Path
}
