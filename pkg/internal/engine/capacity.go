package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// Capacity says whether the counts of a request fit together. With a nil request, each autoscaler is at its maximum.
func (e *Engine) Capacity(ctx context.Context, targets Targets, request *plan.Request) Result {
	var list api.ReplicaReportList
	// Without a request, check every component at its maximum. A requested count applies only to the main one.
	targets.mainCount, e.Settings.Brief = request != nil, true
	g, err := e.survey(ctx, targets, func(g *gathered) { list = g.planner.Capacity(g.subjects, request) })
	if err == nil {
		err = e.missingNamespace(ctx, targets, g.subjects)
	}
	if err == nil && len(g.subjects) == 0 && targets.Labels != "" {
		err = errors.New("no target matches the selector")
	}
	if err != nil {
		return Failure(ctx, Targets{}, err)
	}
	result := g.result(targets, list.Items)
	result.Single, result.Limits, result.Message = false, list.Limits, list.Message
	result.Findings = plan.Tidy(append(result.Findings, list.Findings...))
	unread := plan.Degraded(result.Findings) ||
		slices.ContainsFunc(result.Items, func(r api.ReplicaReport) bool { return plan.Degraded(r.Findings) })
	result.Outcome = cmp.Or(result.Outcome, list.Outcome)
	switch {
	case result.Outcome == api.OutcomeFailed:
		result.Message = "not every target could be judged"
	case unread && result.Outcome == "":
		result.Message = "fits as far as it could be checked"
	}
	return result
}
