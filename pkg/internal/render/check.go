package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// checkLine is a finding of `check`, with the thing that it is about.
type checkLine struct {
	api.Finding
	// subject is "" for a finding that is not about a single object.
	subject string
}

// checkLines returns each finding of a list once.
func checkLines(list api.ReplicaReportList) (lines []checkLine) {
	shared, name := repeatsIn(list), namer(list.Items)
	var denials []api.Finding
	add := func(subject string, findings []api.Finding) {
		for _, finding := range bySeverity(findings) {
			if harmlessDenial(finding) {
				denials = append(denials, finding)
			} else if subject, first := shared.take(finding, subject); first {
				lines = append(lines, checkLine{finding, subject})
			}
		}
	}
	for i := range list.Items {
		add(name(list.Items[i].Target), list.Items[i].Findings)
	}
	add("", list.Findings)
	for _, finding := range joinPermissions(denials) {
		lines = append(lines, checkLine{Finding: finding})
	}
	return lines
}

// Findings prints the result of `check`: what a deploy does to the counts, each finding, and a line that sums them up.
func Findings(w io.Writer, list api.ReplicaReportList) error {
	p, lines := newPage(w), checkLines(list)
	p.block(deployRows(list.Items))
	for _, line := range lines {
		// The place comes first, as from a compiler, so that editors and CI logs link it.
		label := joinPresent(": ", placeOf(line.Finding), labelOf(line.Finding))
		line.File = ""
		p.finding(label, line.subject, line.Finding)
	}
	if closing := closingLine(list, lines); closing != "" {
		if len(lines) > 0 {
			p.blank()
		}
		p.line(0, plain, closing)
	}
	return p.flush()
}

func deployRows(reports []api.ReplicaReport) [][]cell {
	rows, name := [][]cell{cells(plain, "TARGET", "NOW", "AFTER THE DEPLOY")}, namer(reports)
	for i := range reports {
		if counts := reports[i].Replicas; !ptr.Equal(counts.Previous, counts.Requested) {
			now, after := cmp.Or(countOf(counts.Previous), "new"), cmp.Or(countOf(counts.Requested), "its default")
			rows = append(rows, cells(plain, name(reports[i].Target), now, after))
		}
	}
	return rows
}

// closingLine gives "checked 3 targets: no findings". It is "" if the check failed before any target.
func closingLine(list api.ReplicaReportList, lines []checkLine) string {
	targets := 0
	for i := range list.Items {
		if list.Items[i].Outcome != api.OutcomeFailed {
			targets++
		}
	}
	if targets == 0 && (list.Outcome == api.OutcomeFailed || list.Outcome == api.OutcomeInterrupted) {
		return ""
	}
	tally := map[string]int{}
	for _, line := range lines {
		tally[labelOf(line.Finding)]++
	}
	found, skipped := summary(tally), skippedClause(list.Skipped)
	problems := tally[string(api.SeverityError)] + tally[string(api.SeverityWarning)]
	if targets == 0 && problems == 0 && list.Skipped != nil {
		found = "no count was checked"
	}
	return joinPresent("; ", fmt.Sprintf("checked %s: %s", plural(targets, "target"), found), skipped)
}

func skippedClause(skipped *api.Skipped) string {
	if skipped == nil {
		return ""
	}
	var paths, objects string
	switch {
	case skipped.Paths == 1:
		paths = "1 file or folder"
	case skipped.Paths > 1:
		paths = fmt.Sprintf("%d files or folders", skipped.Paths)
	}
	kinds := slices.SortedFunc(maps.Keys(skipped.Kinds), func(a, b string) int {
		return cmp.Or(skipped.Kinds[b]-skipped.Kinds[a], cmp.Compare(a, b))
	})
	total := 0
	for _, count := range skipped.Kinds {
		total += count
	}
	if total > 0 {
		objects = fmt.Sprintf("%s (%s)", plural(total, "object"), someOf(kinds, 3))
	}
	return prefixed("skipped ", joinPresent(" and ", paths, objects))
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
