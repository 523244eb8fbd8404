package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// MakeWaits returns plans that write nothing, and wait for whatever count each subject has, on its newest revision.
func (p *Planner) MakeWaits(subjects []Subject) (set Set) {
	for _, subject := range subjects {
		made := &Plan{Subject: subject, Report: p.Assess(subject)}
		set.Plans = append(set.Plans, made)
		if subject.Target == nil {
			made.Report.Outcome = api.OutcomeFailed
			made.Report.Message = cmp.Or(made.Report.Message, subject.Ref.Display+" has no such component")
			continue
		}
		for _, t := range workloadsOf(subject.Target) {
			goal := framework.Goal{Count: t.Desired(), Raised: true, Updated: true}
			made.Goals = append(made.Goals, Goal{Target: t, Goal: goal, Open: true})
		}
		if len(made.Goals) == 0 {
			made.Report.Outcome, made.Report.Message = api.OutcomeFailed, fmt.Sprintf("%s has no workload to wait for", subject.Target)
		}
	}
	return set
}

// awaitRollouts keeps a custom resource from being Done until its status.updatedReplicas has caught up, and its
// Deployments and StatefulSets have rolled out.
func (p *Planner) awaitRollouts(t *framework.Target, progress framework.Progress) framework.Progress {
	if _, custom := t.Object.(*unstructured.Unstructured); !custom {
		return progress
	}
	// Most operators that replace pods themselves report it in this field.
	reported, _ := framework.ValueAt(t.Object, "status", "updatedReplicas")
	updated, known := reported.(int64)
	behind := known && t.Ref.Component == "" && updated < int64(t.Desired())
	if progress.Done && behind && !extension.TraitsOf(p.snapshot, t).OwnRollout {
		progress.Done, progress.Status = false, fmt.Sprintf("%s, %d of %d updated", progress.Status, updated, t.Desired())
	}
	for _, child := range p.workloadsBelow(t) {
		own := child.Kind.Progress(p.snapshot, child, framework.Goal{Count: child.Desired(), Raised: true, Updated: true})
		if !own.Done && progress.Done {
			progress.Done, progress.Status = false, fmt.Sprintf("%s; %s is at %s", progress.Status, child, own.Status)
		}
		if own.DeadEnd != "" {
			progress.DeadEnd = cmp.Or(progress.DeadEnd, fmt.Sprintf("%s: %s", child, own.DeadEnd))
		}
	}
	return progress
}

// workloadsBelow returns the Deployments and StatefulSets that control the target's pods.
func (p *Planner) workloadsBelow(t *framework.Target) (children []*framework.Target) {
	pods, _ := t.Kind.Pods(p.snapshot, t)
	seen := map[types.UID]bool{}
	for _, pod := range pods {
		for _, owner := range owners.Chain(p.snapshot, pod) {
			rolls := owner.Kind.Group == "apps" && (owner.Kind.Kind == "Deployment" || owner.Kind.Kind == "StatefulSet")
			if rolls && owner.Object != nil && !seen[owner.Object.GetUID()] {
				seen[owner.Object.GetUID()] = true
				children = append(children, owner.Targets(p.snapshot)...)
			}
		}
	}
	return children
}

// RollbackAdvice returns the command that rolls back the rollout or change that a wait timed out on. It is "" if there
// is none, or if ROLLOUT_STALLED already gives it.
func (p *Planner) RollbackAdvice(report api.ReplicaReport) string {
	if hasCode(report.Findings, "ROLLOUT_STALLED") {
		return ""
	}
	for _, revision := range slices.Backward(report.Revisions) {
		if !revision.IsCurrent && revision.Current > 0 && report.Target.APIVersion == "apps/v1" {
			number := strconv.FormatInt(revision.Revision, 10)
			return framework.Remedy("to go back to revision "+number,
				p.snapshot.Kubectl(report.Target.Namespace, "rollout", "undo", report.Target.Display, "--to-revision="+number))
		}
	}
	for _, change := range slices.Backward(report.Changes) {
		if change.State == api.ChangeInEffect {
			return framework.Remedy("to take back change "+change.Name,
				p.snapshot.Kubectl(report.Target.Namespace, "styrmin", "undo", change.Name))
		}
	}
	return ""
}
