package plan

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var ruleUndoPostponed = framework.Rule{
	Code: "UNDO_POSTPONED", Severity: api.SeverityWarning,
	Meaning: "`undo --expired` has left a change standing, because its autoscaler runs more pods than the maximum that it would get back.",
	Advice:  "Let a later run end it once the load has fallen, or take it back now with `undo NAME`.",
}

// Undoes says whether the request comes from the undo command.
func (r *Request) Undoes() bool { return len(r.Undo) > 0 || r.Expired }

// HasChangeToUndo says whether a target has one of the changes that an undo is for.
func (p *Planner) HasChangeToUndo(r Request, t *framework.Target) bool {
	return len(r.changesOn(override.StackOf(p.snapshot, t))) > 0
}

func (r *Request) changesOn(stack *override.Stack) []string {
	if r.Expired {
		return stack.Expired()
	}
	return slices.DeleteFunc(slices.Clone(r.Undo), func(name string) bool { return !stack.Has(name) })
}

// resolveUndo narrows r.Undo to the changes that the target has, and sets the action with the same effect.
func (r *Request) resolveUndo(s *framework.Snapshot, t *framework.Target) *framework.Decision {
	stack := override.StackOf(s, t)
	names := r.changesOn(stack)
	switch {
	case len(names) > 0:
		r.Undo = names
		r.Action = override.UndoOf(s, t, r.Request).Action()
		return nil
	case r.Expired || r.Replanned || slices.ContainsFunc(r.Undo, stack.Ended):
		return &framework.Decision{Notes: []string{"it has nothing left to undo"}}
	}
	return &framework.Decision{Skip: "it has no such change"}
}

// decideBounds leaves the counts as they are, so that only the autoscaler's new bounds move them.
func decideBounds(t *framework.Target) *framework.Decision {
	decision := &framework.Decision{}
	for _, workload := range scalableWorkloads(t) {
		decision.Moves = append(decision.Moves, framework.Move{Target: workload, To: workload.Desired()})
	}
	return decision
}

// postponed returns a warning if `undo --expired` would lower an autoscaler's maximum below the running count, or nil.
// That command runs unattended, so it must not take pods from a workload under load.
func (p *Planner) postponed(plan *Plan, t *framework.Target, c *framework.Change) *api.Finding {
	if !plan.Request.Expired || len(c.Edits) == 0 || c.To == 0 {
		return nil
	}
	if c.Bounds == nil || c.From <= c.Bounds.Max {
		return nil
	}
	undo := p.snapshot.Kubectl(t.Ref.Namespace, slices.Concat([]string{"styrmin", "undo"}, plan.Request.Undo)...)
	return new(ruleUndoPostponed.Raise(framework.Remedy("to take it back all the same", undo),
		"%s runs %d, above the maximum of %d that its autoscaler would get back", t, c.From, c.Bounds.Max))
}

// recordChange returns the decision's ledger writes, plus those that record the request's change or remove the changes
// that it ends.
func (p *Planner) recordChange(plan *Plan, decision *framework.Decision, changes []*framework.Change) (save, forget []framework.Write) {
	t, request := plan.Subject.Target, plan.Request.Request
	writes, moves := slices.Clone(decision.Save), len(decision.Also) > 0
	for _, change := range changes {
		writes = slices.Concat(writes, change.Save, change.Forget)
		moves = moves || change.Moves() || len(change.Edits)+len(change.Also) > 0
	}
	var stacked override.Stacked
	switch {
	case len(changes)+len(decision.Save)+len(decision.Forget) == 0 && len(request.Undo) == 0:
	case plan.keeper != "" && override.Makes(request) && override.Described(request):
		stacked = override.Unrecorded(p.snapshot, t, request, fmt.Sprintf("the %s plugin keeps this count", plan.keeper))
	case plan.keeper == "":
		stacked = override.StackOf(p.snapshot, t).Next(request, append(writes, decision.Forget...), moves)
	}
	plan.Report.Findings = append(plan.Report.Findings, stacked.Findings...)
	if stacked.Made {
		plan.Report.Change = request.Change
		plan.Report.Undo = p.snapshot.Kubectl(t.Ref.Namespace, "styrmin", "undo", request.Change)
	}
	return slices.Concat(decision.Save, stacked.Save), slices.Concat(stacked.Forget, decision.Forget)
}

// TidyLedger adds steps that delete the records of changes that ended long ago. They go into the first plan that writes
// in each namespace.
func (p *Planner) TidyLedger(plans []*Plan) {
	tidied := map[string]bool{}
	for _, plan := range plans {
		namespace := plan.Subject.Ref.Namespace
		if len(plan.Steps) == 0 || tidied[namespace] {
			continue
		}
		tidied[namespace] = true
		extra := p.newStepBuilder(&Plan{})
		extra.add(override.Outlived(p.snapshot, namespace)...)
		plan.Steps = append(plan.Steps, extra.plan.Steps...)
	}
}

// ChangesOf is [Planner.Assess] for a verb that shows only changes. It runs no rule, so it reads little.
func (p *Planner) ChangesOf(subject Subject) api.ReplicaReport {
	t := subject.Target
	if t == nil {
		return subject.Failure()
	}
	report := NewReport(t.Ref)
	trace := p.store.Observe(func() {
		p.fillClaims(t)
		p.describeSource(&report, t)
	})
	report.Findings = append(report.Findings, p.GapFindings(slices.Concat(subject.gaps, trace.Gaps))...)
	return report
}
