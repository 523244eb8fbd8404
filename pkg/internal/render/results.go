package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// Results prints what `scale` or `apply` did: results on out, and warnings, refusals and errors on errOut.
func Results(out, errOut io.Writer, list api.ReplicaReportList) error {
	results, problems := newPage(out), newProblemPage(errOut, list)
	for i := range list.Items {
		report := &list.Items[i]
		results.result(problems.name(report.Target), report)
		// Both streams may be one terminal, where each target's lines belong together.
		if err := results.flush(); err != nil {
			return err
		}
		problems.report(report)
		if err := problems.flush(); err != nil {
			return err
		}
	}
	return problems.finish()
}

// Problems prints only what [Results] prints on errOut.
func Problems(errOut io.Writer, list api.ReplicaReportList) error {
	return Results(io.Discard, errOut, list)
}

func (p *page) result(name string, r *api.ReplicaReport) {
	switch headline := headlineOf(r); {
	case r.Outcome == api.OutcomeSkipped:
		p.prose(0, 2, plain, name+": ", joinPresent(": ", "skipped", r.Message))
	case headline == "":
		return
	default:
		p.line(0, plain, name+": "+headline)
	}
	if r.Outcome == api.OutcomeScaled {
		p.readiness(r)
	}
	if r.Message != "" && isSuccess(r.Outcome) && r.Outcome != api.OutcomeSkipped {
		p.text(2, r.Message)
	}
	for _, note := range r.Notes {
		p.text(2, note)
	}
}

// headlineOf says what became of the count. It is "" for a target that failed.
func headlineOf(r *api.ReplicaReport) string {
	change := changeOf(r)
	if r.StoredOnly {
		change = joinPresent("; it stays at ", amountOf(r, r.Replicas.Requested)+" stored for later", amountOf(r, r.Replicas.Previous))
	}
	switch r.Outcome {
	case api.OutcomeScaled:
		return cmp.Or(change, "stored")
	case api.OutcomeUnchanged:
		if r.StoredOnly {
			return "unchanged: " + change
		}
		return joinPresent(" at ", "unchanged", amountOf(r, cmp.Or(r.Replicas.Requested, r.Replicas.Desired))) + dryRunOf(r)
	case api.OutcomeDryRun:
		return cmp.Or(change, "would be stored") + cmp.Or(dryRunOf(r), " (dry run)")
	case api.OutcomeWritten:
		if change == "" || r.StoredOnly || stays(r) {
			return cmp.Or(change, "stored")
		}
		return change + " (written, not waited for)"
	case api.OutcomeNotReached:
		if r.Written == api.WrittenNo {
			return joinPresent(" ", change, "(not reached)")
		}
		return joinPresent(" ", change, "(written, not reached)")
	case api.OutcomeOverwritten:
		// The count that the cluster has now, which a deleted target lacks.
		now := *r
		now.Replicas.Requested = nil
		asked := ""
		if r.Replicas.Requested != nil {
			asked = countOf(r.Replicas.Requested) + " was asked for"
		}
		return joinPresent(" ", changeOf(&now), "("+joinPresent(": ", "overwritten", asked)+")") + dryRunOf(r)
	default:
		return ""
	}
}

func (p *page) readiness(r *api.ReplicaReport) {
	if r.Message == "" && r.Replicas.Ready != nil && r.Replicas.Desired != nil && *r.Replicas.Desired > 0 {
		p.line(2, green, "ready "+readyCell(r.Replicas).text)
	}
}

func isSuccess(outcome api.Outcome) bool {
	return slices.Contains([]api.Outcome{
		api.OutcomeScaled, api.OutcomeUnchanged, api.OutcomeDryRun, api.OutcomeWritten, api.OutcomeSkipped,
	}, outcome)
}

func dryRunOf(r *api.ReplicaReport) string {
	if r.DryRun == "" {
		return ""
	}
	return " (" + r.DryRun + " dry run)"
}

// stays says that the count is the same after the command as before. One that another system picks may yet move.
func stays(r *api.ReplicaReport) bool {
	return r.Replicas.Requested != nil && ptr.Equal(r.Replicas.Previous, r.Replicas.Requested)
}

// changeOf gives "3 → 5 pods" or "stays at 3 pods", or "" for a thing that has no count.
func changeOf(r *api.ReplicaReport) string {
	switch to := cmp.Or(r.Replicas.Requested, r.Replicas.Desired); {
	case stays(r):
		return "stays at " + amountOf(r, to)
	case to == nil || r.Replicas.Previous == nil || *r.Replicas.Previous == *to:
		return amountOf(r, to)
	default:
		return countOf(r.Replicas.Previous) + " → " + amountOf(r, to)
	}
}

// amountOf gives "5 pods", or "2 replicas (2 × 8 = 16 pods)" where one replica spans several.
func amountOf(r *api.ReplicaReport, count *int32) string {
	if count == nil {
		return ""
	}
	if each := r.Replicas.PodsPerReplica; each != nil && *each > 1 {
		return fmt.Sprintf("%s (%d × %d = %d pods)", plural(int(*count), "replica"), *count, *each, int64(*count)*int64(*each))
	}
	return plural(int(*count), "pod")
}

// problemPage prints the warnings, refusals and errors of a list.
type problemPage struct {
	*page
	list   api.ReplicaReportList
	name   func(api.Target) string
	shared repeats
	// said holds the messages and commands that have been printed, since targets share them.
	said map[string]bool
}

func newProblemPage(w io.Writer, list api.ReplicaReportList) *problemPage {
	return &problemPage{page: newPage(w), list: list, name: namer(list.Items), shared: repeatsIn(list), said: map[string]bool{}}
}

// subject names a target where the command has several.
func (p *problemPage) subject(r *api.ReplicaReport) string {
	if len(p.list.Items) == 1 {
		return ""
	}
	return p.name(r.Target)
}

func (p *problemPage) report(r *api.ReplicaReport) {
	p.failure(r)
	p.findings(p.subject(r), r.Findings, r.Outcome)
	if slices.Contains([]api.Outcome{api.OutcomeScaled, api.OutcomeUnchanged, api.OutcomeDryRun, api.OutcomeWritten}, r.Outcome) {
		p.forecast(r)
	}
}

func (p *problemPage) findings(name string, findings []api.Finding, outcome api.Outcome) {
	findings = bySeverity(findings)
	if first := slices.IndexFunc(findings, func(f api.Finding) bool { return !blocks(f) }); first > 0 {
		// What refused stands last, next to the command that passes it, where a terminal or a log ends.
		findings = slices.Concat(findings[first:], findings[:first])
	}
	for _, finding := range findings {
		label := labelOf(finding)
		if blocks(finding) && outcome == api.OutcomeRefused {
			label = "refused"
		}
		if subject, first := p.shared.take(finding, name); first {
			p.finding(label, subject, finding)
		}
	}
}

// failure says how a target ended, where that was not well.
func (p *problemPage) failure(r *api.ReplicaReport) {
	label, message := "error: ", r.Message
	switch r.Outcome {
	case api.OutcomeFailed:
	case api.OutcomeRefused:
		// Its findings speak for it, or those of the target that held it back.
		if slices.ContainsFunc(r.Findings, blocks) || p.list.Outcome == api.OutcomeRefused && len(p.list.Items) > 1 {
			return
		}
		label = "refused: "
	case api.OutcomeOverwritten:
		label = "overwritten: "
		if !strings.Contains(message, r.OverwrittenBy) {
			message = joinPresent(": ", "changed by "+r.OverwrittenBy, message)
		}
	case api.OutcomeNotReached, api.OutcomeIncomplete, api.OutcomeInterrupted:
		label = words(r.Outcome) + ": "
	default:
		return
	}
	p.said[r.Message] = true
	if subject := p.subject(r); !strings.HasPrefix(message, subject+" ") {
		message = joinPresent(": ", subject, message)
	}
	p.message(red, label, cmp.Or(message, p.name(r.Target)))
	if state := writtenState(r); state != "" {
		p.text(2, state)
	}
}

func writtenState(r *api.ReplicaReport) string {
	switch {
	case r.Outcome == api.OutcomeNotReached:
		again := "the same command waits again"
		if r.WaitAgain != "" {
			again = "to wait again" + commandMark + r.WaitAgain
		}
		if r.Written == api.WrittenNo {
			return again
		}
		return "the count stays written; " + again
	case r.Outcome == api.OutcomeOverwritten:
		return ""
	case r.Written == api.WrittenYes:
		return joinPresent(": ", "the change was written", changeOf(r))
	case r.Written == api.WrittenPartly:
		return "a part of the change was written; check with explain before you repeat it"
	case r.Written == api.WrittenUnknown:
		return "the change may have been written; check with explain before you repeat it"
	default:
		return ""
	}
}

// forecast warns of a count that will not hold, unless a finding has named who changes it.
func (p *problemPage) forecast(r *api.ReplicaReport) {
	f := r.Forecast
	if f == nil || f.Verdict == api.VerdictHolds || slices.ContainsFunc(r.Findings, func(finding api.Finding) bool { return tells(finding, f) }) {
		return
	}
	p.prose(0, 4, verdictStyle(f.Verdict), "forecast: "+words(f.Verdict)+": ", joinPresent(": ", p.subject(r), f.Message))
	p.remedy(2, f.Remedy)
}

func tells(finding api.Finding, forecast *api.Forecast) bool {
	return finding.Message == forecast.Message ||
		forecast.Remedy != "" && strings.Contains(finding.Remedy, forecast.Remedy) ||
		forecast.Remedy == "" && forecast.By != "" && strings.Contains(finding.Message, forecast.By) ||
		forecast.Verdict == api.VerdictUnknown && finding.Code == "NOT_CHECKED" && finding.Severity != api.SeverityInfo
}

func (p *problemPage) finish() error {
	list := p.list
	p.findings("", list.Findings, list.Outcome)
	if list.Message != "" && !p.said[list.Message] {
		if isSuccess(list.Outcome) {
			p.text(0, list.Message)
		} else {
			p.message(red, "error: ", list.Message)
		}
	}
	p.retries()
	if wroteNothing(list) {
		p.line(0, plain, "nothing was written")
	}
	return p.flush()
}

func (p *problemPage) retries() {
	for i := range p.list.Items {
		r := &p.list.Items[i]
		if r.Retry != "" && !offers(r.Findings, r.Retry) && !p.said[r.Retry] {
			p.said[r.Retry] = true
			p.text(0, retryPurpose+commandMark+r.Retry)
		}
	}
}

// wroteNothing says whether a command was stopped before it changed anything.
func wroteNothing(list api.ReplicaReportList) bool {
	stopped := func(outcome api.Outcome) bool {
		return outcome == api.OutcomeRefused || outcome == api.OutcomeFailed || outcome == api.OutcomeInterrupted
	}
	wasStopped := stopped(list.Outcome)
	for i := range list.Items {
		r := &list.Items[i]
		if r.Written != "" && r.Written != api.WrittenNo {
			return false
		}
		wasStopped = wasStopped || stopped(r.Outcome)
	}
	return wasStopped
}
