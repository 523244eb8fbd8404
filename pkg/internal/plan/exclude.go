package plan

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ExcludeAnnotation keeps an object out of --all and -l when it is "true", except for --start and --clear.
const ExcludeAnnotation = "kubectl-styrmin/exclude"

// Exclusion is one name of --exclude, with its item in each namespace of the command.
type Exclusion struct {
	Name  string
	Items []Item
}

// Excluded returns the targets that --exclude names. A name that matches nothing is an error.
func (p *Planner) Excluded(exclusions []Exclusion) (refs []api.Target, failure error) {
	// Go on after a failure, so that the reads for all names are fetched in one round.
	for _, exclusion := range exclusions {
		found, err := p.resolveExclusion(exclusion)
		refs = append(refs, found...)
		if err != nil && failure == nil {
			failure = fmt.Errorf("--exclude: %w", err)
		}
	}
	return refs, failure
}

func (p *Planner) resolveExclusion(exclusion Exclusion) (refs []api.Target, err error) {
	subjects, _ := p.Select(Selection{Items: exclusion.Items})
	for _, subject := range subjects {
		switch t := subject.Target; {
		case t == nil && subject.Err != nil && (len(subject.gaps) > 0 || len(subjects) == 1):
			return nil, subject.Err
		case t == nil:
		case p.listedUnderOwner(t):
			return nil, fmt.Errorf("%s moves with %s, so exclude that", t, t.Claims[len(t.Claims)-1].Name)
		default:
			refs = append(refs, t.Ref)
			for _, member := range t.Members {
				refs = append(refs, member.Ref)
			}
		}
	}
	if len(refs) == 0 {
		return nil, fmt.Errorf("%s matches nothing", exclusion.Name)
	}
	return refs, nil
}

func annotatedExcluded(object framework.Object) bool {
	return object != nil && object.GetAnnotations()[ExcludeAnnotation] == "true"
}

// exclusion says why the request leaves a target alone, or is "".
func (r *Request) exclusion(t *framework.Target) string {
	if slices.Contains(r.Excluded, t.Ref) {
		return "excluded by --exclude"
	}
	restores := r.Action == framework.ActionStart || r.Action == framework.ActionClear
	if r.Selected && !restores && annotatedExcluded(t.Object) {
		return "excluded by the annotation " + ExcludeAnnotation
	}
	return ""
}

// exclude marks the plan SKIPPED if its target, or any workload that it would scale, is excluded. It says whether it
// did.
func (plan *Plan) exclude() bool {
	reason := plan.Request.exclusion(plan.Subject.Target)
	for _, goal := range plan.Goals {
		if other := plan.Request.exclusion(goal.Target); reason == "" && other != "" {
			reason = fmt.Sprintf("it moves together with %s, which is %s", goal.Target, other)
		}
	}
	if reason == "" {
		return false
	}
	report := &plan.Report
	report.Outcome, report.Message, report.Findings = api.OutcomeSkipped, reason, []api.Finding{}
	report.Notes, report.Also, report.Forecast, report.Replicas.Requested = nil, nil, nil, nil
	report.Change, report.Undo = "", ""
	plan.Steps, plan.Goals, plan.excluded = nil, nil, true
	return true
}
