package plan

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// MakeAll is [Planner.Make] for all the subjects of a command, which it also checks together.
func (p *Planner) MakeAll(subjects []Subject, request Request) []*Plan {
	plans := make([]*Plan, len(subjects))
	var moves []framework.Move
	// Each workload of a component brings its siblings along, and each must count once.
	seen := map[api.Target]bool{}
	for i, subject := range subjects {
		plans[i] = p.Make(subject, request)
		for _, goal := range plans[i].Goals {
			if !seen[goal.Target.Ref] {
				seen[goal.Target.Ref] = true
				moves = append(moves, framework.Move{Target: goal.Target, To: goal.Count})
			}
		}
	}
	if len(moves) < 2 {
		return plans
	}
	for _, checker := range framework.Implementing[framework.JointChecker](p.snapshot) {
		var found map[*framework.Target][]api.Finding
		// Each plan has its own finding for a read that failed.
		p.store.Observe(func() { found = checker.CheckTogether(p.snapshot, request.Request, moves) })
		for _, plan := range plans {
			p.addJoint(plan, found)
		}
	}
	return plans
}

func (p *Planner) addJoint(plan *Plan, found map[*framework.Target][]api.Finding) {
	for _, goal := range plan.Goals {
		if findings := found[goal.Target]; len(findings) > 0 {
			p.allow(findings, plan.Request.Allow)
			plan.Report.Findings = Tidy(append(plan.Report.Findings, findings...))
			plan.settle(nil)
		}
	}
}
