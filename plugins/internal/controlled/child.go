// Package controlled checks and forecasts the count of a workload whose parent controller sets that count.
package controlled

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// Rule is the finding for scaling a child. The apps plugin registers it, and others raise it through [Parent.Check].
var Rule = framework.Rule{
	Code: "OWNED_BY_CONTROLLER", Severity: api.SeverityError,
	Meaning: "The target is the child of a controller that sets its count, and would set it back: " +
		"a Deployment's ReplicaSet, or an operator's workload. " +
		"It is a warning where the operator is paused, adopts the count, or acts only at its next change.",
	Advice: "Scale the parent, or change the count in the parent's spec.",
}

// RuleDiffers is raised through [Parent.Differs].
var RuleDiffers = framework.Rule{
	Code: "OWNER_COUNT_DIFFERS", Severity: api.SeverityWarning, Passing: true,
	Meaning: "An operator's object asks for one count, and its workload has another: " +
		"the operator is on its way, is paused, or will not carry the count out.",
	Advice: "Read the owner's findings, conditions and events.",
}

// Parent is the controller that sets a child's count.
type Parent struct {
	// Name is the parent as commands accept it, such as "deployment/web".
	Name string
	// Listed says that the parent is a target too, so a listing shows it in place of the child.
	Listed bool
	// Remedy says how to give the parent a count instead.
	Remedy func(count int32) string
	// Leaves, if set, returns the forecast for a count that the parent does not set back, or nil.
	Leaves func(count int32) *api.Forecast
}

// Differs returns the finding for a child whose count differs from the one that its parent asks for.
func (p Parent) Differs(s *framework.Snapshot, t *framework.Target, asked int32) []api.Finding {
	describe := framework.Remedy("to see what its operator reports", s.Kubectl(t.Ref.Namespace, "describe", p.Name))
	return []api.Finding{RuleDiffers.Raise(describe, "%s asks for %d, and %s has %d", p.Name, asked, t, t.Desired())}
}

// Unsettled returns the forecast that goes with [Parent.Differs].
func (p Parent) Unsettled(t *framework.Target, asked int32) *api.Forecast {
	return &api.Forecast{
		Verdict: api.VerdictUnknown, By: p.Name, Count: &asked,
		Message: fmt.Sprintf("%s asks for %d, and its operator has not replaced %d with that", p.Name, asked, t.Desired()),
	}
}

// WhilePaused returns the forecast for the child of a paused parent. sign names what pauses it, such as an annotation.
func (p Parent) WhilePaused(sign string, count int32) *api.Forecast {
	return &api.Forecast{
		Verdict: api.VerdictHolds, Remedy: p.Remedy(count),
		Message: fmt.Sprintf("%s is paused (%s), so the count stays only until that ends", p.Name, sign),
	}
}

// Claim names the parent as the source of the child's count.
func (p Parent) Claim(t *framework.Target) framework.Claim {
	return framework.Claim{
		Type: api.SourceOwner, Name: p.Name, Display: fmt.Sprintf("%d (%s)", t.Desired(), p.Name),
		Detail: "controls this workload and sets its count", InForce: true, Declares: true, Covers: p.Listed,
	}
}

// Check refuses a change of the child's count.
func (p Parent) Check(t *framework.Target, c *framework.Change) []api.Finding {
	if !c.Moves() {
		return nil
	}
	if forecast := p.Forecast(c); forecast.Verdict != api.VerdictReverts {
		return []api.Finding{phrase.As(api.SeverityWarning, Rule.Raise(forecast.Remedy, "%s", forecast.Message))}
	}
	return []api.Finding{Rule.Raise(p.Remedy(c.To),
		"%s controls %s and would set its count back from %d to %d", p.Name, t, c.To, c.From)}
}

// Forecast predicts that the parent reverts a changed count, and keeps an unchanged one.
func (p Parent) Forecast(c *framework.Change) *api.Forecast {
	if !c.Moves() {
		return &api.Forecast{
			Verdict: api.VerdictHolds, By: p.Name, Message: p.Name + " sets this count, and would undo any other that is set here",
		}
	}
	if p.Leaves != nil {
		if forecast := p.Leaves(c.To); forecast != nil {
			return forecast
		}
	}
	return &api.Forecast{
		Verdict: api.VerdictReverts, By: p.Name, Count: new(c.From), Remedy: p.Remedy(c.To),
		Message: fmt.Sprintf("%s sets %d again when its controller next runs, usually within seconds", p.Name, c.From),
	}
}

// Independent is a [framework.Kind] whose objects may have a controller that never changes their count.
type Independent interface {
	OwnsItsCount(t *framework.Target) bool
}

// Releaser is a plugin that knows workloads whose controller leaves their count alone.
type Releaser interface {
	LeavesAlone(s *framework.Snapshot, t *framework.Target) bool
}

// LeftAlone says whether any [Releaser] knows that the target's controller leaves its count alone.
func LeftAlone(s *framework.Snapshot, t *framework.Target) bool {
	return slices.ContainsFunc(framework.Implementing[Releaser](s), func(r Releaser) bool { return r.LeavesAlone(s, t) })
}
