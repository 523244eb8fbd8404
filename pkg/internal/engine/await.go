package engine

import (
	"context"
	"errors"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// Wait follows the targets until each runs its count on its newest revision. It writes nothing.
func (e *Engine) Wait(ctx context.Context, targets Targets, options WriteOptions) Result {
	var set plan.Set
	g, err := e.gather(ctx, targets, func(g *gathered) { set = g.planner.MakeWaits(g.subjects) })
	if err == nil {
		err = e.missingNamespace(ctx, targets, g.subjects)
	}
	if err == nil && len(g.subjects) == 0 {
		err = errors.New("nothing to wait for: no target matches")
	}
	if err == nil {
		err = g.listError()
	}
	if err != nil {
		return Failure(ctx, targets, err)
	}
	b := e.newBatch(g, targets, plan.Request{}, set)
	w := &writer{WriteOptions: options, engine: e, deadline: lazyDeadline(options.Timeout)}
	if open := b.where((*run).open); len(open) == len(b.runs) {
		b.failFast = true
		b.wait(ctx, w, open)
	} else {
		endAll(open, api.OutcomeSkipped, "not waited for, because another target was not found")
	}
	reports := make([]api.ReplicaReport, len(b.runs))
	for i, r := range b.runs {
		reports[i] = r.waitReport(context.Cause(ctx))
	}
	result := g.result(targets, reports)
	result.Findings = append(result.Findings, daemonSetFindings(targets.Documents)...)
	return result
}

func (r *run) waitReport(signal error) api.ReplicaReport {
	report := r.report
	switch report.Outcome = r.ended; {
	case signal != nil && !r.reached:
		report.Outcome, report.Message = api.OutcomeInterrupted, signal.Error()
	case r.reached:
		report.Outcome = api.OutcomeReached
	case r.ended == api.OutcomeOverwritten:
		// This command wrote nothing, so a deleted workload is NOT_REACHED and not OVERWRITTEN.
		report.Outcome, report.OverwrittenBy = api.OutcomeNotReached, ""
	case r.ended == api.OutcomeNotReached:
		if back := r.planner.RollbackAdvice(report); back != "" {
			report.Notes = append(report.Notes, back)
		}
	}
	return report
}

// daemonSetFindings warns of each DaemonSet in the manifests. It has no count, so its rollout is not waited for.
func daemonSetFindings(documents []framework.Document) (findings []api.Finding) {
	for _, document := range documents {
		if content := document.Content; framework.KindOf(content).String() == "DaemonSet.apps" {
			findings = append(findings, framework.RuleNotChecked.Raise("wait for it with kubectl rollout status",
				"daemonset/%s has no count, and was not waited for", content.GetName()))
		}
	}
	return findings
}
