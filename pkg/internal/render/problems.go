package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// problemPage prints the warnings, refusals and errors of a list.
type problemPage struct {
	*page
	list api.ReplicaReportList
}

// report prints what is wrong with the only target of a command.
func (p *problemPage) report(r *api.ReplicaReport, command Command) {
	if label, message := failureOf(r, p.list); label != "" {
		p.message(red, label+": ", cmp.Or(message, nameOf(r.Target)))
		p.remedy(writtenState(r))
	}
	// An UNKNOWN forecast comes first, so that the missing permission which caused it follows.
	doubtful := r.Forecast != nil && r.Forecast.Verdict == api.VerdictUnknown
	if doubtful {
		p.forecast(r)
	}
	findings := slices.DeleteFunc(command.news(r.Findings), idlesHPA)
	p.findings(slices.Concat(findings, permissionFindings(p.list.Findings)), r.Outcome)
	p.list.Findings = slices.DeleteFunc(slices.Clone(p.list.Findings), LacksPermission)
	if !doubtful {
		p.forecast(r)
	}
}

func (p *problemPage) forecast(r *api.ReplicaReport) {
	if f := r.Forecast; needsForecast(r) {
		p.prose(0, 4, verdictStyle(f.Verdict), "forecast: "+words(f.Verdict)+": ", f.Message)
		p.remedy(f.Remedy)
	}
}

func (p *problemPage) findings(findings []api.Finding, outcome api.Outcome) {
	findings = bySeverity(joinPermissions(findings))
	if first := slices.IndexFunc(findings, func(f api.Finding) bool { return !blocks(f) }); first > 0 {
		// Errors come last, next to the retry command, because the end of the output is what people read.
		findings = slices.Concat(findings[first:], findings[:first])
	}
	for _, finding := range findings {
		p.finding(labelIn(outcome, finding), "", finding)
	}
}

func labelIn(outcome api.Outcome, f api.Finding) string {
	if blocks(f) && outcome == api.OutcomeRefused {
		return "refused"
	}
	return labelOf(f)
}

// listFindings prints the findings that are not about a single target. With last it prints those that end the output,
// and without it all the others.
func (p *problemPage) listFindings(last bool) {
	findings := slices.Clone(p.list.Findings)
	if len(p.list.Items) > 1 {
		for i := range p.list.Items {
			for _, finding := range p.list.Items[i].Findings {
				if isShared(finding) && !blocks(finding) && !slices.Contains(findings, finding) {
					findings = append(findings, finding)
				}
			}
		}
	}
	p.findings(slices.DeleteFunc(findings, func(f api.Finding) bool { return endsOutput(f) != last }), p.list.Outcome)
}

func endsOutput(f api.Finding) bool { return blocks(f) || f.Code == "STILL_RUNNING" }

// failureOf returns the label and message for a target that did not succeed. Both are "" if it did, or if a finding
// says why not.
func failureOf(r *api.ReplicaReport, list api.ReplicaReportList) (label, message string) {
	switch r.Outcome {
	case api.OutcomeFailed:
		return "error", r.Message
	case api.OutcomeRefused:
		// An error finding gives the reason, on this target or on the one that blocked it.
		if slices.ContainsFunc(r.Findings, blocks) || (r.Message == "" && len(list.Items) > 1) {
			return "", ""
		}
	case api.OutcomeOverwritten:
		if !strings.Contains(r.Message, r.OverwrittenBy) {
			return words(r.Outcome), joinPresent(": ", "changed by "+r.OverwrittenBy, r.Message)
		}
	case api.OutcomeNotReached, api.OutcomeIncomplete, api.OutcomeInterrupted:
	default:
		return "", ""
	}
	return words(r.Outcome), r.Message
}

func writtenState(r *api.ReplicaReport) string {
	switch {
	case r.Outcome == api.OutcomeNotReached:
		again := "the same command waits again"
		if r.WaitAgain != "" {
			again = "to wait again" + commandMark + r.WaitAgain
		}
		if r.Written == api.WrittenNo || stays(r) {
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

// needsForecast says that the count will not hold, and that no finding has named who changes it.
func needsForecast(r *api.ReplicaReport) bool {
	f := r.Forecast
	return wentAhead(r.Outcome) && f != nil && f.Verdict != api.VerdictHolds &&
		!slices.ContainsFunc(r.Findings, func(finding api.Finding) bool { return repeatsForecast(finding, f) })
}

// repeatsForecast says whether a finding already tells the reader what the forecast would.
func repeatsForecast(finding api.Finding, forecast *api.Forecast) bool {
	if strings.HasPrefix(forecast.Message, finding.Message) {
		return true
	}
	if forecast.Remedy != "" && strings.Contains(finding.Remedy, forecast.Remedy) {
		return true
	}
	if forecast.By != "" {
		return forecast.Remedy == "" && strings.Contains(finding.Message, forecast.By)
	}
	return forecast.Verdict == api.VerdictUnknown && finding.Code == "NOT_CHECKED" && finding.Severity != api.SeverityInfo
}

// finish prints the last lines. passed is the text of [batch.passed], or "".
func (p *problemPage) finish(passed string) {
	list := p.list
	p.listFindings(true)
	switch message := p.remainingMessage(list.Message); {
	case message == "":
	case isSuccess(list.Outcome):
		p.text(0, message)
	default:
		p.message(red, "error: ", message)
	}
	var retries []string
	for i := range list.Items {
		if r := &list.Items[i]; r.Retry != "" && !hasRemedy(r.Findings, r.Retry) && !slices.Contains(retries, r.Retry) {
			retries = append(retries, r.Retry)
			p.text(0, retryPurpose+commandMark+r.Retry)
		}
	}
	if wroteNothing(list) {
		p.line(0, plain, joinPresent("; ", passed, "nothing was written"))
	}
}

// remainingMessage returns the part of the list's message that no target or finding has printed yet.
func (p *problemPage) remainingMessage(message string) string {
	if slices.ContainsFunc(p.list.Items, func(r api.ReplicaReport) bool { return r.Message == message && !isSuccess(r.Outcome) }) {
		return ""
	}
	for _, finding := range p.list.Findings {
		if before, after, said := strings.Cut(message, finding.Message); said {
			message = joinPresent("; ", strings.TrimSuffix(before, "; "), strings.TrimPrefix(after, "; "))
		}
	}
	return message
}

// wroteNothing says whether a command was stopped before it changed anything.
func wroteNothing(list api.ReplicaReportList) bool {
	stopped := func(outcome api.Outcome) bool {
		return outcome == api.OutcomeRefused || outcome == api.OutcomeFailed || outcome == api.OutcomeInterrupted
	}
	wasStopped := stopped(list.Outcome)
	for i := range list.Items {
		r := &list.Items[i]
		if wrote(r) {
			return false
		}
		wasStopped = wasStopped || stopped(r.Outcome)
	}
	return wasStopped
}
