package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Findings prints the result of `check`: each finding, and a line that sums them up.
func Findings(w io.Writer, list api.ReplicaReportList) error {
	p, shared, name := newPage(w), repeatsIn(list), namer(list.Items)
	tally := map[string]int{}
	var denials []api.Finding
	show := func(subject string, findings []api.Finding) {
		for _, finding := range bySeverity(findings) {
			if harmlessDenial(finding) {
				denials = append(denials, finding)
			} else if subject, first := shared.take(finding, subject); first {
				tally[labelOf(finding)]++
				p.checked(subject, finding)
			}
		}
	}
	targets := 0
	for i := range list.Items {
		report := &list.Items[i]
		show(name(report.Target), report.Findings)
		if report.Outcome != api.OutcomeFailed {
			targets++
		}
	}
	show("", list.Findings)
	show("", joinPermissions(denials))
	if targets == 0 && (list.Outcome == api.OutcomeFailed || list.Outcome == api.OutcomeInterrupted) {
		// A summary of nothing would read as a clean bill.
		return p.flush()
	}
	if len(tally) > 0 {
		p.blank()
	}
	p.line(0, plain, fmt.Sprintf("checked %s: %s", plural(targets, "target"), summary(tally)))
	return p.flush()
}

// checked starts with the place, as a compiler does, so that editors and CI logs link it.
func (p *page) checked(subject string, f api.Finding) {
	label := joinPresent(": ", placeOf(f), labelOf(f))
	f.File = ""
	p.finding(label, subject, f)
}

func summary(tally map[string]int) string {
	if len(tally) == 0 {
		return "no findings"
	}
	parts := []string{plural(tally[string(api.SeverityError)], "error"), plural(tally[string(api.SeverityWarning)], "warning")}
	for _, label := range []string{"allowed", string(api.SeverityInfo)} {
		if tally[label] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", tally[label], label))
		}
	}
	return strings.Join(parts, ", ")
}
