package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// run is one plan on its way through checks, writes and the wait.
type run struct {
	plan   *plan.Plan
	report api.ReplicaReport
}

func newRun(made *plan.Plan) *run {
	r := &run{report: api.ReplicaReport{Written: api.WrittenNo}}
	r.adopt(made)
	return r
}

// adopt takes a new plan for the same subject, and keeps what earlier ones wrote.
func (r *run) adopt(made *plan.Plan) {
	earlier := r.report
	r.plan, r.report = made, made.Report
	r.report.Written = earlier.Written
	if earlier.Written == api.WrittenNo {
		return
	}
	r.report.Replicas.Previous = earlier.Replicas.Previous
	if r.failed() {
		r.end(api.OutcomeIncomplete, joinClauses("the count was written, but not all that goes with it", made.Report.Message))
	}
}

func (r *run) open() bool { return r.report.Outcome == "" }

func (r *run) failed() bool {
	return r.report.Outcome == api.OutcomeFailed || r.report.Outcome == api.OutcomeRefused
}

func (r *run) end(outcome api.Outcome, message string) {
	r.report.Outcome, r.report.Message = outcome, message
}

// take notes how an execution of the plan ended.
func (r *run) take(result executed) {
	r.report.Findings = plan.Tidy(append(r.report.Findings, result.findings...))
	earlier := r.report.Written
	switch {
	case result.written != api.WrittenNo:
		r.report.Written = result.written
	case earlier != api.WrittenNo && result.outcome != "":
		result.outcome = api.OutcomeIncomplete
	case earlier != api.WrittenNo && !result.stale:
		r.report.Written = api.WrittenYes
	}
	if result.outcome != "" {
		r.end(result.outcome, result.message)
	}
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

// share takes the result of the run that wrote for both.
func (r *run) share(first *run) {
	r.plan.Steps, r.plan.Goals = first.plan.Steps, slices.Clone(first.plan.Goals)
	r.report.Written, r.report.Replicas.Requested = first.report.Written, first.report.Replicas.Requested
	r.end(first.report.Outcome, first.report.Message)
}

// update replaces the counts and sources from before the write.
func (r *run) update(now api.ReplicaReport) {
	now.Replicas.Previous, now.Replicas.Requested = r.report.Replicas.Previous, r.report.Replicas.Requested
	r.report.Replicas, r.report.Source, r.report.Sources, r.report.WrittenBy = now.Replicas, now.Source, now.Sources, now.WrittenBy
}

// guard runs work on behalf of runs that may have written. A panic in it must not read as "nothing was written".
func guard(runs []*run, work func()) {
	if err := snapshot.Recovered(work)(); err != nil {
		for _, r := range runs {
			if r.report.Written == api.WrittenNo {
				r.report.Written = api.WrittenUnknown
			}
			r.end(api.OutcomeIncomplete, err.Error())
		}
	}
}
