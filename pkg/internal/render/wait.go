package render

import (
	"fmt"
	"io"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Waited prints what was reached on out, and on errOut what was not, with its cause and the way back.
func Waited(out, errOut io.Writer, list api.ReplicaReportList) error {
	results, problems, name := newPage(out), newPage(errOut), namer(list.Items)
	general, reached := slices.Clone(list.Findings), 0
	for i := range list.Items {
		if r := &list.Items[i]; r.Outcome == api.OutcomeReached {
			reached++
			results.line(0, plain, name(r.Target)+": "+joinPresent(", ", r.Message, prefixed("revision ", liveRevisions(r.Revisions))))
			for _, note := range r.Notes {
				results.text(2, note)
			}
		}
		general = append(general, permissionFindings(list.Items[i].Findings)...)
	}
	if err := results.flush(); err != nil {
		return err
	}
	for _, finding := range joinPermissions(general) {
		// Leave out denied reads that are only info: they cannot hide why a count was not reached.
		if finding.Severity != api.SeverityInfo {
			problems.finding(labelOf(finding), "", finding)
		}
	}
	for i := range list.Items {
		problems.unreached(&list.Items[i], name(list.Items[i].Target), list)
	}
	switch {
	case len(list.Items) == 0:
		problems.message(red, "error: ", list.Message)
	case len(list.Items) > 1 && reached < len(list.Items):
		problems.line(0, plain, fmt.Sprintf("%d of %s reached", reached, plural(len(list.Items), "target")))
	}
	return problems.flush()
}

func (p *page) unreached(r *api.ReplicaReport, name string, list api.ReplicaReportList) {
	label, message := failureOf(r, list)
	if label == "" {
		return
	}
	if !mentions(message, name) {
		message = name + ": " + message
	}
	p.message(red, label+": ", message)
	for _, finding := range bySeverity(r.Findings) {
		if finding.Severity != api.SeverityInfo && !LacksPermission(finding) {
			p.finding(labelOf(finding), "", finding)
		}
	}
	for _, note := range r.Notes {
		p.text(2, note)
	}
}
