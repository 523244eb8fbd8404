package render

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Warnings prints findings that belong to no one target.
func Warnings(errOut io.Writer, findings []api.Finding) error {
	p := newPage(errOut)
	for _, finding := range bySeverity(joinPermissions(findings)) {
		p.finding(labelOf(finding), "", finding)
	}
	return p.flush()
}

// Error prints an error. Its later lines are indented, so none can pass for a message of its own.
func Error(errOut io.Writer, err error) {
	p := newPage(errOut)
	p.message(red, "error: ", err.Error())
	_ = p.flush() // There is no other stream to report a failure on.
}

func (p *page) message(s style, label, message string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if strings.Contains(first, commandMark) {
		p.write(p.paint(s, label), Escape(first), "\n")
	} else {
		p.prose(0, 2, s, label, first)
	}
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line != "" {
			p.text(2, line)
		}
	}
}

// finding prints "label: CODE: subject: message", and the remedies under it.
func (p *page) finding(label, subject string, f api.Finding) {
	if subject != "" && strings.HasPrefix(f.Message, subject+" ") {
		subject = ""
	}
	p.prose(0, 4, severityStyle(f), label+": "+f.Code+": ", joinPresent(": ", placeOf(f), subject, f.Message))
	p.remedy(f.Remedy)
}

func placeOf(f api.Finding) string {
	if f.File == "" || f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

func labelOf(f api.Finding) string {
	if f.Allowed {
		return "allowed"
	}
	return string(f.Severity)
}

func blocks(f api.Finding) bool { return f.Severity == api.SeverityError && !f.Allowed }

func severityStyle(f api.Finding) style {
	switch {
	case blocks(f):
		return red
	case f.Severity == api.SeverityInfo:
		return plain
	default:
		return yellow
	}
}

// bySeverity returns the findings with the gravest first, and otherwise in their order.
func bySeverity(findings []api.Finding) []api.Finding {
	rank := func(f api.Finding) int { return slices.Index([]style{red, yellow, plain}, severityStyle(f)) }
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b api.Finding) int { return cmp.Compare(rank(a), rank(b)) })
	return sorted
}

// repeats counts the targets that share a finding about permissions or the ledger, so that it is printed once. Any
// other finding is printed for each target, since the reader has to know which ones have it.
type repeats map[[2]string]int

func isShared(f api.Finding) bool {
	return f.Code == framework.RuleNotChecked.Code || f.Code == framework.RuleNotRecorded.Code || strings.HasPrefix(f.Code, "LEDGER_")
}

func repeatKey(f api.Finding) [2]string { return [2]string{labelOf(f), f.Message} }

func repeatsIn(list api.ReplicaReportList) repeats {
	counts := repeats{}
	for i := range list.Items {
		for _, finding := range list.Items[i].Findings {
			if isShared(finding) {
				counts[repeatKey(finding)]++
			}
		}
	}
	return counts
}

// take returns the subject to print with a finding, such as "deployment/web and 2 more". first is false if the finding
// has been printed already.
func (r repeats) take(f api.Finding, name string) (subject string, first bool) {
	if !isShared(f) {
		return name, true
	}
	count, known := r[repeatKey(f)]
	r[repeatKey(f)] = 0
	if name != "" && count > 1 {
		name += " and " + strconv.Itoa(count-1) + " more"
	}
	return name, count > 0 || !known
}

// retryPurpose introduces the command that lets a refused request go ahead.
const retryPurpose = "to go ahead anyway"

// hasRemedy says whether a remedy of one of the findings ends in the given advice or command.
func hasRemedy(findings []api.Finding, advice string) bool {
	return slices.ContainsFunc(findings, func(f api.Finding) bool { return strings.Contains(f.Remedy+"\n", advice+"\n") })
}
