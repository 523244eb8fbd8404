package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

const countOnlyWritten = "the count was written, but not all that goes with it"

// run is one target on its way through the pipeline.
type run struct {
	facts
	plan *plan.Plan
	// planner has the snapshot that the plan was made from.
	planner *plan.Planner
	report  api.ReplicaReport
	// due says that the plan has yet to be carried out, or to be made again.
	due bool
	// counted names the objects whose count has been written, under this plan or an earlier one.
	counted []api.Target
}

// open says whether nothing has ended the run yet.
func (r *run) open() bool { return r.ended == "" }

func (r *run) pending() bool { return r.open() && r.due }

func (r *run) end(reason api.Outcome, message string) { r.ended, r.report.Message = reason, message }

func endAll(runs []*run, reason api.Outcome, message string) {
	for _, r := range runs {
		r.end(reason, message)
	}
}

// adopt gives the run a new plan, and remembers what earlier plans wrote. If the new plan would write a count a second
// time, someone changed it after us, and the run ends as OVERWRITTEN.
func (r *run) adopt(planner *plan.Planner, made *plan.Plan) {
	for _, step := range made.Steps {
		if step.Count && slices.Contains(r.counted, step.Ref()) {
			r.end(api.OutcomeOverwritten, "someone else changed the count of "+step.Ref().Display+" after it was written")
			r.update(made.Report)
			return
		}
	}
	previous := r.report.Replicas.Previous
	r.planner, r.plan, r.report = planner, made, made.Report
	r.ended, r.due = made.Report.Outcome, true
	if r.written != api.WrittenNo {
		r.report.Replicas.Previous = previous
	}
	if len(r.counted) > 0 && !r.open() {
		r.report.Message = joinClauses(countOnlyWritten, r.report.Message)
	}
}

// recordResult merges the result of an execution into the run.
func (r *run) recordResult(x executionResult) {
	r.report.Findings = plan.Tidy(slices.Concat(r.report.Findings, x.findings))
	r.report.Notes = slices.Concat(r.report.Notes, x.notes)
	r.due, r.counted = x.stale, slices.Concat(r.counted, x.counted)
	switch {
	case x.written != api.WrittenNo:
		r.written = x.written
	case r.written != api.WrittenNo && x.ended == "" && !x.stale:
		r.written = api.WrittenYes
	}
	if x.ended != "" {
		r.end(x.ended, x.message)
		r.report.OverwrittenBy = x.overwrittenBy
	}
	if x.storedCount != nil {
		r.report.Replicas.Desired = x.storedCount
	}
}

// update replaces the counts and sources from before the write.
func (r *run) update(now api.ReplicaReport) {
	now.Replicas.Previous, now.Replicas.Requested = r.report.Replicas.Previous, r.report.Replicas.Requested
	r.report.Replicas, r.report.Source, r.report.Sources, r.report.WrittenBy = now.Replicas, now.Source, now.Sources, now.WrittenBy
	r.report.Changes = now.Changes
}

func (r *run) finalReport(dryRun string, signal error) api.ReplicaReport {
	f, report := r.facts, r.report
	f.dryRun, f.signalled = f.dryRun || dryRun != "", signal != nil
	report.Outcome, report.Written = outcome(f), f.written
	switch report.Outcome {
	case api.OutcomeInterrupted:
		report.Message = joinClauses(signal.Error(), report.Message)
	case api.OutcomeNotReached:
		report.WaitAgain = r.planner.WaitAgain(r.plan)
	case api.OutcomeUnchanged:
		report.Message = ""
	case api.OutcomeDryRun, api.OutcomeOverwritten:
		report.DryRun = dryRun
	case api.OutcomeFailed, api.OutcomeRefused, api.OutcomeSkipped:
		r.dropPredictions(&report)
	}
	unrecorded := slices.ContainsFunc(report.Findings, func(finding api.Finding) bool {
		return finding.Code == framework.RuleNotRecorded.Code
	})
	unwritten := report.Written == api.WrittenNo && report.Outcome != api.OutcomeUnchanged
	if unrecorded || unwritten {
		report.Change, report.Undo = "", ""
	}
	report.StoredOnly = r.open() && r.plan.StoresOnly()
	return report
}

// dropPredictions removes the edits, notes and warnings that describe a write which did not happen.
func (r *run) dropPredictions(report *api.ReplicaReport) {
	report.Also = nil
	if len(r.plan.Steps) > 0 {
		report.Notes = r.plan.Subject.Notes
	}
	report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(finding api.Finding) bool {
		return finding.Code == framework.RuleNotRecorded.Code && finding.Severity == api.SeverityWarning
	})
}

// byWorkloads groups the runs that move the same workloads, as those of one component do. One write serves a group.
func byWorkloads(runs []*run) [][]*run {
	var groups [][]*run
	index := map[string]int{}
	for _, r := range runs {
		var names []string
		for _, goal := range r.plan.Goals {
			names = append(names, fmt.Sprint(goal.Target.Ref))
		}
		slices.Sort(names)
		key := strings.Join(names, "\n")
		if i, seen := index[key]; seen && key != "" {
			groups[i] = append(groups[i], r)
			continue
		}
		index[key], groups = len(groups), append(groups, []*run{r})
	}
	return groups
}

// share copies the steps and goals of first, whose write also served this run.
func (r *run) share(first *run) {
	r.plan.Steps, r.plan.Goals = first.plan.Steps, slices.Clone(first.plan.Goals)
	r.report.Replicas.Requested = first.report.Replicas.Requested
}

// recoverFor runs work and turns a panic into a failure of the runs. They may have written by then, so their write
// state is at least UNKNOWN.
func recoverFor(runs []*run, work func()) {
	if err := snapshot.Recovered(work)(); err != nil {
		for _, r := range runs {
			if r.written == api.WrittenNo {
				r.written = api.WrittenUnknown
			}
			r.end(api.OutcomeFailed, err.Error())
		}
	}
}
