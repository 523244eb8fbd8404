package harness

import (
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Report returns the one report that "-o json" printed.
func (r *Result) Report() api.ReplicaReport {
	r.h.Helper()
	var report api.ReplicaReport
	r.Decode(&report)
	r.Expect(report.Kind == api.KindReport, "want a %s", api.KindReport)
	return report
}

// List returns the list of reports that "-o json" printed.
func (r *Result) List() api.ReplicaReportList {
	r.h.Helper()
	var list api.ReplicaReportList
	r.Decode(&list)
	r.Expect(list.Kind == api.KindReportList, "want a %s", api.KindReportList)
	return list
}

// Item returns the first report in the list whose target or component has the name.
func (r *Result) Item(name string) api.ReplicaReport {
	r.h.Helper()
	items := r.List().Items
	i := slices.IndexFunc(items, func(item api.ReplicaReport) bool { return item.Target.Name == name || item.Target.Component == name })
	r.Expect(i >= 0, "want an item named %s", name)
	return items[i]
}

// Findings returns every finding that "-o json" printed, in one report or in a list.
func (r *Result) Findings() []api.Finding {
	r.h.Helper()
	var list api.ReplicaReportList // a single report fills its Findings too
	r.Decode(&list)
	r.Expect(list.APIVersion == api.APIVersion, "want a report")
	findings := list.Findings
	for _, item := range list.Items {
		findings = append(findings, item.Findings...)
	}
	return findings
}

// Finding returns the first finding with the code whose message and remedy contain all the texts.
func (r *Result) Finding(code string, texts ...string) api.Finding {
	r.h.Helper()
	findings := r.Findings()
	i := slices.IndexFunc(findings, func(finding api.Finding) bool {
		absent := func(text string) bool { return !strings.Contains(finding.Message+"\n"+finding.Remedy, text) }
		return finding.Code == code && !slices.ContainsFunc(texts, absent)
	})
	r.Expect(i >= 0, "want the finding %s with %q", code, texts)
	return findings[i]
}

// HasFinding is Finding as an assertion that chains.
func (r *Result) HasFinding(code string, texts ...string) *Result {
	r.h.Helper()
	r.Finding(code, texts...)
	return r
}

// LacksFinding asserts that no finding has one of the codes.
func (r *Result) LacksFinding(codes ...string) *Result {
	r.h.Helper()
	for _, finding := range r.Findings() {
		r.Expect(!slices.Contains(codes, finding.Code), "want no finding %s", finding.Code)
	}
	return r
}

// Healthy asserts that no finding is a warning or an error.
func (r *Result) Healthy() *Result {
	r.h.Helper()
	for _, finding := range r.Findings() {
		r.Expect(finding.Severity == api.SeverityInfo, "want no warning or error, have %s", finding.Code)
	}
	return r
}

// Outcome asserts the outcome of the report or the list.
func (r *Result) Outcome(want api.Outcome) *Result {
	r.h.Helper()
	var either api.ReplicaReportList
	r.Decode(&either)
	return r.Expect(either.Outcome == want, "want the outcome %s", want)
}

// Verdict asserts the forecast of the one report.
func (r *Result) Verdict(want api.Verdict) *Result {
	r.h.Helper()
	forecast := r.Report().Forecast
	return r.Expect(forecast != nil && forecast.Verdict == want, "want the verdict %s", want)
}

// Source asserts the source of the one report's count.
func (r *Result) Source(want api.SourceType) *Result {
	r.h.Helper()
	source := r.Report().Source
	return r.Expect(source != nil && source.Type == want, "want the source %s", want)
}
