package plan

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Plan is a checked request for one subject: its report, the writes to make, and the goals to wait for.
type Plan struct {
	Subject Subject
	// Request is the one that was made, with --by resolved.
	Request Request
	// Report has no outcome yet when the plan may go ahead.
	Report api.ReplicaReport
	Steps  []Step
	Goals  []Goal
	// Wave is the one in which the plan runs under --order.
	Wave framework.Wave

	// keeper names the Keeper plugin that made the decision, if it keeps its own records instead of using our ledger.
	keeper   string
	excluded bool
}

// Make checks a request and works out its writes.
func (p *Planner) Make(subject Subject, request Request) *Plan {
	return p.make(subject, request, p.decide)
}

// MakePart is [Planner.Make] for one part of `apply`, which comes with its decision.
func (p *Planner) MakePart(part framework.Part, request Request) *Plan {
	decided := func(*Plan) *framework.Decision { return &part.Decision }
	return p.make(Subject{Ref: part.Target.Ref, Target: part.Target}, request, decided)
}

type decider func(*Plan) *framework.Decision

func (p *Planner) make(subject Subject, request Request, decide decider) *Plan {
	if subject.standIn != nil {
		subject.Target, subject.Err = subject.standIn, nil
	}
	plan := &Plan{Subject: subject, Request: request}
	t := subject.Target
	if t == nil {
		plan.Report = subject.Failure()
		return plan
	}
	var err error
	trace := p.store.Observe(func() {
		p.fillClaims(t)
		plan.Report = p.describe(subject)
		plan.Report.Replicas.Previous = plan.Report.Replicas.Desired
		plan.Report.Notes = append(plan.Report.Notes, request.raceNotes(t)...)
		if decision := plan.Request.resolve(p.snapshot, t); decision != nil {
			plan.Report.Findings, err = decision.Findings, decision.Err
			plan.Report.Notes = append(plan.Report.Notes, decision.Notes...)
			plan.skip(decision.Skip)
		} else if err = plan.Request.precondition(t); err == nil {
			err = p.checkDecision(plan, decide(plan))
		}
	})
	p.allow(plan.Report.Findings, request.Allow)
	p.finishReport(&plan.Report, t, slices.Concat(subject.gaps, trace.Gaps))
	if plan.exclude() {
		return plan
	}
	plan.endIfBlocked(err)
	if plan.Report.Outcome == api.OutcomeRefused {
		p.dropAdviceToRepeat(plan)
	}
	return plan
}

// skip marks the plan SKIPPED, unless the reason is "".
func (plan *Plan) skip(reason string) {
	if reason != "" {
		plan.Report.Outcome, plan.Report.Message = api.OutcomeSkipped, reason
	}
}

// decide works out which workloads move to which count. A Keeper plugin decides if one wants to, else package override.
func (p *Planner) decide(plan *Plan) *framework.Decision {
	t, request := plan.Subject.Target, plan.Request.Request
	if request.Action == framework.ActionBound {
		return decideBounds(t)
	}
	for _, plugin := range p.snapshot.Plugins {
		keeper, ok := plugin.(extension.Keeper)
		if !ok {
			continue
		}
		if decision := keeper.Decide(p.snapshot, t, request); decision != nil {
			if _, own := keeper.(override.Recorder); !own {
				plan.keeper = plugin.Name()
			}
			return decision
		}
	}
	if t.Count == nil {
		return &framework.Decision{Err: fmt.Errorf("%s has no count of its own to set", t)}
	}
	return override.Decide(p.snapshot, t, request)
}

// checkDecision checks each move of a decision and builds the plan's steps.
func (p *Planner) checkDecision(plan *Plan, decision *framework.Decision) error {
	report, t := &plan.Report, plan.Subject.Target
	report.Findings = slices.Clone(decision.Findings)
	report.Notes = append(report.Notes, decision.Notes...)
	report.Replicas.Requested = decision.Requested
	if decision.Skip != "" {
		plan.skip(decision.Skip)
		return nil
	}
	if plan.Request.Action == framework.ActionStart {
		plan.Wave = decision.Wave
	}
	report.Also = append(report.Also, decision.Also...)
	if decision.Err != nil {
		return decision.Err
	}
	held := len(decision.Moves) == 0
	var changes []*framework.Change
	for _, move := range decision.Moves {
		change := p.checkMove(plan, decision, move)
		if change.Err != nil {
			return change.Err
		}
		if warning := p.postponed(plan, move.Target, change); warning != nil {
			report.Findings = []api.Finding{*warning}
			report.Notes, report.Also, report.Replicas.Requested = nil, nil, nil
			plan.skip("its autoscaler still needs the room")
			return nil
		}
		held = held || change.Held
		changes = append(changes, change)
	}
	err := p.buildSteps(plan, decision, changes)
	if request := plan.Request; report.Replicas.Requested == nil && request.Action == framework.ActionSet {
		report.Replicas.Requested = new(request.Count)
	}
	scalesSubject := func(move framework.Move) bool { return move.Target.Ref.Display == t.Ref.Display }
	if !slices.ContainsFunc(decision.Moves, scalesSubject) {
		p.checkUnscaled(plan, decision)
	}
	if plan.Request.Hold != "" && !held && len(Errors(report.Findings)) == 0 {
		return errors.New("--autoscaler needs " + noAutoscalerFound)
	}
	return err
}

// buildSteps orders the writes: save the records, edit each autoscaler and write its count, then delete obsolete
// records.
func (p *Planner) buildSteps(plan *Plan, decision *framework.Decision, changes []*framework.Change) error {
	save, forget := p.recordChange(plan, decision, changes)
	steps := p.newStepBuilder(plan)
	steps.add(save...)
	for i, change := range changes {
		steps.add(change.Save...)
		for _, edit := range change.Edits {
			steps.add(edit)
		}
		if move := decision.Moves[i]; !decision.Delegated && !move.Open {
			steps.addCount(move.Target, change)
		}
	}
	for _, change := range changes {
		steps.add(change.Forget...)
	}
	steps.add(forget...)
	return steps.err
}

// checkUnscaled runs the rules on a subject that is not scaled itself, such as a component.
func (p *Planner) checkUnscaled(plan *Plan, decision *framework.Decision) {
	t := plan.Subject.Target
	var change *framework.Change
	if t.Count == nil {
		change = &framework.Change{
			Request: plan.Request.Request, From: baseCount(t), To: ptr.Deref(plan.Report.Replicas.Requested, baseCount(t)),
			Restores: decision.Restores, Delegated: decision.Delegated,
		}
	}
	p.runRules(&plan.Report, t, change)
}

// checkMove plans the autoscaler and GitOps edits of one move, runs the rules on it, and adds its goal to the plan.
func (p *Planner) checkMove(plan *Plan, decision *framework.Decision, move framework.Move) *framework.Change {
	report, t := &plan.Report, move.Target
	if t != plan.Subject.Target && !slices.Contains(plan.Subject.Target.Members, t) {
		p.fillClaims(t)
	}
	request := plan.Request.Request
	change := &framework.Change{
		Request: request, From: t.Desired(), To: move.To,
		Restores: decision.Restores, Delegated: decision.Delegated,
		Lasts: override.StackOf(p.snapshot, plan.Subject.Target).Lasts(request), Ends: override.Ends(request),
	}
	if move.Open {
		change.To = change.From
	}
	override.Carry(p.snapshot, t, change)
	for _, plugin := range p.pluginsFor(t) {
		if holder, ok := plugin.(extension.Holder); ok {
			holder.Hold(p.snapshot, t, change)
		}
	}
	general := slices.DeleteFunc(p.checkCount(t, change), func(finding api.Finding) bool {
		return hasCode(decision.Findings, finding.Code)
	})
	addFindings(report, prefixFor(report, t), slices.Concat(change.Findings, general))
	report.Notes, report.Also = append(report.Notes, change.Notes...), append(report.Also, change.Also...)
	p.runRules(report, t, change)
	if report.Replicas.Requested == nil && !move.Open {
		report.Replicas.Requested = new(change.To)
	}
	plan.Goals = append(plan.Goals, newGoal(t, change, move.Open))
	return change
}

// endIfBlocked gives the plan an outcome and drops its steps if it has an error finding or err is set. Without
// --strict, `--stop --all` skips such a target instead of refusing.
func (plan *Plan) endIfBlocked(err error) {
	report, request := &plan.Report, plan.Request
	errs := Errors(report.Findings)
	parking := request.All && request.Action == framework.ActionStop && !request.Strict
	switch {
	case len(errs) > 0 && parking && !slices.Contains(errs, framework.RuleNotRecorded.Code):
		report.Outcome, report.Message = api.OutcomeSkipped, report.Findings[0].Code+": "+report.Findings[0].Message
		// The message has the reason, and the notes describe writes that will not happen.
		report.Notes = nil
		for i := range report.Findings {
			if report.Findings[i].Severity == api.SeverityError {
				report.Findings[i].Severity = api.SeverityInfo
			}
		}
	case len(errs) > 0:
		report.Outcome = api.OutcomeRefused
	case err != nil:
		report.Outcome, report.Message = api.OutcomeFailed, err.Error()
	}
	if report.Replicas.Requested == nil && (len(errs) > 0 || err != nil) {
		// There is no count to forecast.
		report.Forecast = nil
	}
	if report.Outcome != "" {
		plan.Steps, plan.Goals, report.Change, report.Undo = nil, nil, "", ""
	}
}
