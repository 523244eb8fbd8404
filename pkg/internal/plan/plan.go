package plan

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Plan is what a request comes to for one subject.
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

	excluded bool
}

// Make checks a request and works out its writes.
func (p *Planner) Make(subject Subject, request Request) *Plan {
	return p.make(subject, request, p.decide)
}

// MakePart is [Planner.Make] for a part of an application, whose decision is made.
func (p *Planner) MakePart(part framework.Part, request Request) *Plan {
	decided := func(*framework.Target, framework.Request) *framework.Decision { return &part.Decision }
	return p.make(Subject{Ref: part.Target.Ref, Target: part.Target}, request, decided)
}

type decider func(*framework.Target, framework.Request) *framework.Decision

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
		p.claim(t)
		plan.Report = p.describe(subject)
		plan.Report.Replicas.Previous = plan.Report.Replicas.Desired
		plan.Report.Notes = append(plan.Report.Notes, request.overtaken(t)...)
		plan.Report.Findings = plan.Request.resolve(t)
		if len(plan.Report.Findings) == 0 {
			if err = plan.Request.precondition(t); err == nil {
				err = p.follow(plan, decide(t, plan.Request.Request))
			}
		}
	})
	p.allow(plan.Report.Findings, request.Allow)
	p.conclude(&plan.Report, t, slices.Concat(subject.gaps, trace.Gaps))
	if !plan.exclude() {
		plan.settle(err)
	}
	return plan
}

func (p *Planner) decide(t *framework.Target, request framework.Request) *framework.Decision {
	for _, keeper := range framework.Implementing[framework.Keeper](p.snapshot) {
		if decision := keeper.Decide(p.snapshot, t, request); decision != nil {
			return decision
		}
	}
	if t.Count == nil {
		return &framework.Decision{Err: fmt.Errorf("%s has no count of its own to set", t)}
	}
	return override.Decide(p.snapshot, t, request)
}

// follow checks each move of a decision and lines up the steps.
func (p *Planner) follow(plan *Plan, decision *framework.Decision) error {
	report, t := &plan.Report, plan.Subject.Target
	report.Findings = slices.Clone(decision.Findings)
	report.Notes = append(report.Notes, decision.Notes...)
	report.Replicas.Requested = decision.Requested
	if decision.Skip != "" {
		report.Outcome, report.Message = api.OutcomeSkipped, decision.Skip
		return nil
	}
	if plan.Request.Action != framework.ActionStop {
		plan.Wave = decision.Wave
	}
	report.Also = append(report.Also, decision.Also...)
	if decision.Err != nil {
		return decision.Err
	}
	steps := p.newStepper(plan)
	steps.add(decision.Save...)
	held := len(decision.Moves) == 0
	var forget []framework.Write
	for _, move := range decision.Moves {
		change := p.move(plan, decision, move, steps)
		if change.Err != nil {
			return change.Err
		}
		held = held || change.Held
		forget = append(forget, change.Forget...)
	}
	steps.add(slices.Concat(forget, decision.Forget)...)
	if request := plan.Request; report.Replicas.Requested == nil && request.Action == framework.ActionSet {
		report.Replicas.Requested = new(request.Count)
	}
	if !slices.ContainsFunc(decision.Moves, func(move framework.Move) bool { return move.Target.Ref.Display == t.Ref.Display }) {
		p.judgeUnmoved(plan, decision)
	}
	if plan.Request.Hold != "" && !held && len(Errors(report.Findings)) == 0 {
		return errors.New("--autoscaler needs an HPA or a ScaledObject that targets it, and none was found among those that can be read")
	}
	return steps.err
}

// judgeUnmoved runs the rules on a subject that is not scaled itself, such as a component.
func (p *Planner) judgeUnmoved(plan *Plan, decision *framework.Decision) {
	t := plan.Subject.Target
	var change *framework.Change
	if t.Count == nil {
		change = &framework.Change{
			Request: plan.Request.Request, From: base(t), To: ptr.Deref(plan.Report.Replicas.Requested, base(t)),
			Restores: decision.Restores, Delegated: decision.Delegated,
		}
	}
	p.judge(&plan.Report, t, change)
}

func (p *Planner) move(plan *Plan, decision *framework.Decision, move framework.Move, steps *stepper) *framework.Change {
	report, t := &plan.Report, move.Target
	if t != plan.Subject.Target && !slices.Contains(plan.Subject.Target.Members, t) {
		p.claim(t)
	}
	change := &framework.Change{
		Request: plan.Request.Request, From: t.Desired(), To: move.To,
		Restores: decision.Restores, Delegated: decision.Delegated,
		Lasts: plan.Request.Lasting, Ends: plan.Request.Action == framework.ActionClear || plan.Request.Action == framework.ActionStart,
	}
	if move.Open {
		change.To = change.From
	}
	override.Carry(p.snapshot, t, change)
	for _, plugin := range p.pluginsFor(t) {
		if holder, ok := plugin.(framework.Holder); ok {
			holder.Hold(p.snapshot, t, change)
		}
	}
	general := slices.DeleteFunc(p.checkCount(t, change), func(finding api.Finding) bool { return hasCode(decision.Findings, finding.Code) })
	addFindings(report, prefixFor(report, t), slices.Concat(change.Findings, general))
	report.Notes, report.Also = append(report.Notes, change.Notes...), append(report.Also, change.Also...)
	p.judge(report, t, change)
	if report.Replicas.Requested == nil && !move.Open {
		report.Replicas.Requested = new(change.To)
	}

	steps.add(change.Save...)
	for _, edit := range change.Edits {
		steps.add(edit)
	}
	if !decision.Delegated && !move.Open {
		steps.addCount(t, change)
	}
	plan.Goals = append(plan.Goals, newGoal(t, change, move.Open))
	return change
}

// settle gives an outcome to a plan that cannot go ahead.
func (plan *Plan) settle(err error) {
	report, request := &plan.Report, plan.Request
	errs := Errors(report.Findings)
	parking := request.All && request.Action == framework.ActionStop && !request.Strict
	switch {
	case len(errs) > 0 && parking && !slices.Contains(errs, framework.RuleNotRecorded.Code):
		report.Outcome, report.Message = api.OutcomeSkipped, report.Findings[0].Code+": "+report.Findings[0].Message
		// The skip says the reason, and nothing of the plan comes true.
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
	if report.Outcome != "" {
		plan.Steps, plan.Goals = nil, nil
	}
}
