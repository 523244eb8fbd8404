package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Set is the plans of one command, which have also been checked together.
type Set struct {
	Plans []*Plan
	// HeldBack is set when one plan failed its checks, and says why none of the plans is written.
	HeldBack string
	// Save, where set, is written first, and the plans then one after another.
	Save *Plan
	// Saved holds the plans for which Save stores something new.
	Saved []*Plan
}

// MakeAll is [Planner.Make] for all the subjects of a command.
func (p *Planner) MakeAll(subjects []Subject, request Request) Set {
	var set Set
	request.Batch = request.Selected || len(subjects) > 1
	for _, subject := range subjects {
		set.Plans = append(set.Plans, p.makeInWave(subject, request))
	}
	p.awaitEarlierWaves(set.Plans, request)
	p.checkTogether(set.Plans)
	// Under `--start --all` and `undo --expired`, one refused target must not block all the others.
	independent := startsAll(request) || request.Expired
	if !independent || request.Strict {
		set.HeldBack = heldBack(set.Plans)
	}
	return set
}

// Remake plans again from this planner's snapshot, after a conflict. The command has begun to write, so a refusal no
// longer blocks the other plans.
func (p *Planner) Remake(stale []*Plan) Set {
	var set Set
	for _, old := range stale {
		old.Request.Replanned = true
		set.Plans = append(set.Plans, p.Make(p.Reload(old.Subject), old.Request))
	}
	p.checkTogether(set.Plans)
	return set
}

// MakeApplication plans `apply` for the snapshot's documents.
func (p *Planner) MakeApplication(request Request) (Set, error) {
	set := Set{Save: &Plan{Request: request, Report: NewReport(api.Target{})}}
	save := p.newStepBuilder(set.Save)
	for _, applier := range framework.Implementing[extension.Applier](p.snapshot) {
		application, err := applier.Apply(p.snapshot, request.Request)
		if err != nil {
			return set, err
		}
		if application == nil {
			continue
		}
		save.add(application.Save...)
		for _, part := range application.Parts {
			made := p.MakePart(part, request)
			set.Plans = append(set.Plans, made)
			if part.Changed {
				set.Saved = append(set.Saved, made)
			}
		}
	}
	if len(set.Plans) == 0 {
		return set, errors.New("the manifests hold nothing to apply")
	}
	p.checkTogether(set.Plans)
	// Save has no row in the output, so its findings and error go on the first row.
	if first, found := set.Plans[0], set.Save.Report.Findings; len(found) > 0 || save.err != nil {
		first.Report.Findings = Tidy(append(first.Report.Findings, found...))
		first.endIfBlocked(save.err)
	}
	set.HeldBack = heldBack(set.Plans)
	return set, nil
}

func startsAll(request Request) bool { return request.All && request.Action == framework.ActionStart }

func heldBack(plans []*Plan) string {
	for _, plan := range plans {
		if report := plan.Report; report.Outcome == api.OutcomeFailed || report.Outcome == api.OutcomeRefused {
			return "not written, because " + report.Target.Display + " did not pass its checks"
		}
	}
	return ""
}

// checkTogether notes each HPA's lastScaleTime in the goals, and runs the JointCheckers on the moves of all plans.
func (p *Planner) checkTogether(plans []*Plan) {
	var moves []framework.Move
	// Several plans may move the same workloads of a component. Count each workload once.
	seen := map[api.Target]bool{}
	for _, plan := range plans {
		for i, goal := range plan.Goals {
			if goal.Bounds != nil {
				plan.Goals[i].lastScale, _ = p.lastScale(goal.Target)
			}
			if !seen[goal.Target.Ref] {
				seen[goal.Target.Ref] = true
				moves = append(moves, framework.Move{Target: goal.Target, To: goal.Count})
			}
		}
	}
	if len(moves) < 2 {
		return
	}
	for _, checker := range framework.Implementing[framework.JointChecker](p.snapshot) {
		var found map[*framework.Target][]api.Finding
		// Ignore failed reads here: each plan has reported them already.
		p.store.Observe(func() { found = checker.CheckTogether(p.snapshot, plans[0].Request.Request, moves) })
		for _, plan := range plans {
			p.addJoint(plan, found)
		}
	}
}

func (p *Planner) addJoint(plan *Plan, found map[*framework.Target][]api.Finding) {
	for _, goal := range plan.Goals {
		if findings := found[goal.Target]; len(findings) > 0 {
			p.allow(findings, plan.Request.Allow)
			plan.Report.Findings = Tidy(append(plan.Report.Findings, findings...))
			plan.endIfBlocked(nil)
		}
	}
}

// LeftAtZero names the targets that are still at 0 after `--start --all`, since the exit code does not show them.
func LeftAtZero(request Request, reports []api.ReplicaReport) string {
	var names []string
	for _, report := range reports {
		count := report.Replicas.Desired
		if report.Written == api.WrittenYes || report.Outcome == api.OutcomeDryRun {
			count = cmp.Or(report.Replicas.Requested, count)
		}
		if report.Outcome == api.OutcomeOverwritten {
			count = report.Replicas.Desired
		}
		if ptr.Deref(count, -1) == 0 {
			names = append(names, (&framework.Target{Ref: report.Target}).String())
		}
	}
	if len(names) == 0 || !startsAll(request) {
		return ""
	}
	return "still at 0: " + strings.Join(names, ", ")
}

// Retry returns the command that lets all the refused plans go ahead, or "" if no flag can. words are the original
// command's arguments, without --allow.
func (p *Planner) Retry(refused []*Plan, words []string) string {
	var codes []string
	for _, plan := range refused {
		errs := Errors(plan.Report.Findings)
		// A plan with no error passed our checks, so the refusal is another system's.
		if len(errs) == 0 || slices.ContainsFunc(errs, func(code string) bool { return p.rule(code).Final }) {
			return ""
		}
		codes = slices.Concat(codes, errs, plan.Request.Allow)
	}
	slices.Sort(codes)
	return p.snapshot.Kubectl("", slices.Concat([]string{"styrmin"}, words, retryFlags(refused, slices.Compact(codes)))...)
}

// WaitAgain returns a command that resumes the wait for a plan's count, or "" if repeating the original command does
// that.
func (p *Planner) WaitAgain(plan *Plan) string {
	request := plan.Request
	var flags []string
	switch conditional := request.CurrentReplicas != nil || request.ResourceVersion != ""; {
	case request.Undoes():
		// The change has ended, so only a count is left to wait for.
		if len(plan.Goals) == 0 {
			return ""
		}
		return p.snapshot.Styrmin("get", plan.Subject.Target, "--watch")
	case request.Action == framework.ActionSet && (request.Resolved || conditional):
		flags = append(flags, fmt.Sprintf("--replicas=%d", request.Count))
	case conditional, request.Action == framework.ActionStart && request.Selected:
		flags = append(flags, "--"+string(request.Action))
	default:
		return ""
	}
	if request.Hold != "" {
		flags = append(flags, "--autoscaler="+string(request.Hold))
	}
	if len(request.Allow) > 0 {
		flags = append(flags, "--allow="+strings.Join(request.Allow, ","))
	}
	return p.snapshot.Styrmin("scale", plan.Subject.Target, flags...)
}
