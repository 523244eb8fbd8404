package engine

import (
	"context"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// refresh brings the reports up to date after writes that are not waited for. It reads again only what was written.
func (b *batch) refresh(ctx context.Context, unwatched []*run) {
	var runs []*run
	var before [][]api.Finding
	touched := map[framework.Query]bool{}
	for _, r := range unwatched {
		if r.written != api.WrittenNo {
			runs, before = append(runs, r), append(before, r.findingsBefore())
			for _, q := range r.plan.Touched() {
				touched[q] = true
			}
		}
	}
	store, reports := b.planner.Store(), make([]api.ReplicaReport, len(runs))
	store.Expire(touched)
	err := store.Settle(ctx, func() {
		for i, r := range runs {
			reports[i] = b.planner.Assess(b.planner.Reload(r.plan.Subject))
		}
	})
	for i, r := range runs {
		switch now := reports[i]; {
		case err != nil || now.Outcome != "":
		case r.plan.Delegated():
			// Another system has yet to set the count, so keep the forecast and findings from the checks.
			r.update(now)
		default:
			r.review(now, plan.Review{Before: before[i]})
		}
	}
}

// findingsBefore returns the target's findings before the write, without the change. It uses the plan's snapshot and
// makes no request.
func (r *run) findingsBefore() []api.Finding {
	t := r.plan.Subject.Target
	if len(r.report.Findings) == 0 || (t.Object == nil && t.Reload == nil) {
		return nil
	}
	return r.planner.Assess(r.plan.Subject).Findings
}

// review updates the report with the target's state after the write.
func (r *run) review(now api.ReplicaReport, review plan.Review) {
	r.update(now)
	r.report.Revisions = now.Revisions
	if r.ended == api.OutcomeOverwritten || !plan.Degraded(r.report.Findings) {
		r.report.Forecast = now.Forecast
	}
	review.Checked, review.After = r.report.Findings, now.Findings
	r.report.Findings = r.planner.CarryOver(review)
}
