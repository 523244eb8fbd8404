package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Command holds what the output needs to know about the command, beyond its reports.
type Command struct {
	Action framework.Action
	// Undoes says that the command takes changes back.
	Undoes bool
	Took   time.Duration
	// Warned are the findings that were printed before the wait.
	Warned []api.Finding
	// Structured says that -o prints the results, so only warnings and errors are printed here.
	Structured bool
}

// Results prints what a verb that writes did: results on out, and warnings, refusals and errors on errOut.
func Results(out, errOut io.Writer, list api.ReplicaReportList, command Command) error {
	if command.Structured {
		out = io.Discard
	}
	results, problems := newPage(out), &problemPage{page: newPage(errOut), list: list}
	if len(list.Items) > 1 {
		return newBatch(list, command).print(results, problems)
	}
	for i := range list.Items {
		report := &list.Items[i]
		results.result(joinPresent(" ", report.Context, report.Target.Namespace, nameOf(report.Target)), report, list.Undo)
		// Flush first, so that the result comes before the warnings when both streams go to one terminal.
		if err := results.flush(); err != nil {
			return err
		}
		problems.report(report, command)
	}
	problems.listFindings(false)
	problems.finish("")
	return problems.flush()
}

// news drops the findings that were printed before the wait. If only the message has changed, it drops the remedy.
func (c Command) news(findings []api.Finding) []api.Finding {
	var news []api.Finding
	for _, finding := range findings {
		if slices.Contains(c.Warned, finding) {
			continue
		}
		sameRemedy := func(said api.Finding) bool { return said.Code == finding.Code && said.Remedy == finding.Remedy }
		if slices.ContainsFunc(c.Warned, sameRemedy) {
			finding.Remedy = ""
		}
		news = append(news, finding)
	}
	return news
}

// startNote begins the note of a stop.
const startNote = "--start returns to "

// idlesHPA says whether a finding only reports that a stop has idled the HPA, as intended.
func idlesHPA(f api.Finding) bool {
	return f.Code == "HPA_DISABLED_AT_ZERO" && f.Severity == api.SeverityInfo
}

func (p *page) result(name string, r *api.ReplicaReport, undo string) {
	headline, notes := headlineOf(r), r.Notes
	stop := slices.IndexFunc(notes, func(note string) bool { return strings.HasPrefix(note, startNote) })
	switch {
	case r.Outcome == api.OutcomeSkipped:
		p.text(0, name+": "+joinPresent(": ", "skipped", r.Message))
		return
	case headline == "":
	case stop >= 0 && r.Outcome == api.OutcomeScaled:
		p.prose(0, 2, plain, "", name+": "+headline+" ("+joinPresent("; ", "stopped", notes[stop], idleNote(r))+")")
		p.details(r, slices.Delete(slices.Clone(notes), stop, stop+1))
	default:
		p.line(0, plain, name+": "+headline)
		p.readiness(r)
		p.details(r, notes)
		if idle := idleNote(r); idle != "" {
			p.text(2, idle)
		}
	}
	if undo = cmp.Or(r.Undo, undo); undo != "" && wrote(r) {
		p.text(2, "to undo"+commandMark+undo)
	}
}

func idleNote(r *api.ReplicaReport) string {
	if slices.ContainsFunc(r.Findings, idlesHPA) {
		return "hpa idle until --start"
	}
	return ""
}

// details prints the notes, and the edits that no note mentions.
func (p *page) details(r *api.ReplicaReport, notes []string) {
	edits := editsOf(r)
	for _, note := range notes {
		told := len(edits)
		edits = slices.DeleteFunc(edits, func(e edit) bool { return mentions(note, e.object) })
		if len(edits) < told && r.Undo != "" {
			// The undo command is printed below, so drop the note's own command.
			note, _ = withoutAdvice(note)
		}
		p.text(2, note)
	}
	for _, e := range edits {
		p.text(2, e.object+" "+e.effect)
	}
}

func wrote(r *api.ReplicaReport) bool { return r.Written != "" && r.Written != api.WrittenNo }

// headlineOf says what became of the count. It is "" for a target that failed.
func headlineOf(r *api.ReplicaReport) string {
	change := changeOf(r)
	if r.StoredOnly {
		change = joinPresent("; it stays at ", amountOf(r, r.Replicas.Requested)+" stored for later", amountOf(r, r.Replicas.Previous))
	}
	// A CronJob has no count, and its note says what was written.
	stored := "stored"
	if len(r.Also) > 0 {
		stored = "written"
	}
	switch r.Outcome {
	case api.OutcomeScaled:
		return cmp.Or(change, stored)
	case api.OutcomeUnchanged:
		if r.StoredOnly {
			return "unchanged: " + change
		}
		return joinPresent(" at ", "unchanged", amountOf(r, cmp.Or(r.Replicas.Requested, r.Replicas.Desired))) + dryRunOf(r)
	case api.OutcomeDryRun:
		return cmp.Or(change, "would be "+stored) + cmp.Or(dryRunOf(r), " (dry run)")
	case api.OutcomeWritten:
		if change == "" || r.StoredOnly || stays(r) {
			return cmp.Or(change, stored)
		}
		return change + " (written, not waited for)"
	case api.OutcomeNotReached:
		if r.Written == api.WrittenNo || stays(r) {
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
	switch counts := r.Replicas; {
	case r.Message != "" && isSuccess(r.Outcome):
		p.text(2, r.Message)
	case r.Outcome == api.OutcomeScaled && counts.Ready != nil && ptr.Deref(counts.Desired, 0) > 0:
		p.line(2, green, "ready "+readyCell(counts).text)
	}
}

// wentAhead says that the target has, or in a dry run would have, the count that was asked for.
func wentAhead(outcome api.Outcome) bool { return isSuccess(outcome) && outcome != api.OutcomeSkipped }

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

// stays says whether the requested count equals the previous one. It is false if another system picks the count.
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
		replicas := plural(int(*count), cmp.Or(r.Replicas.Unit, "replica"))
		return fmt.Sprintf("%s (%d × %d = %d pods)", replicas, *count, *each, int64(*count)*int64(*each))
	}
	return plural(int(*count), cmp.Or(r.Replicas.Unit, "pod"))
}
