package operators

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

var ruleOwnedAutoscaler = framework.Rule{
	Code: "AUTOSCALER_OWNED", Severity: api.SeverityError,
	Meaning: "A floor, a pin or new bounds edit an HPA or a ScaledObject that an operator owns. " +
		"It is an error where that operator is known to rewrite it, and otherwise a warning.",
	Advice: "Set the bounds in the owner's spec.",
}

// ownedAutoscalers reports an edit of an autoscaler that has a controller, which may undo it.
// It looks at the change's edits or, without a change, at those that are still in place.
func (p *plugin) ownedAutoscalers(s *framework.Snapshot, t *framework.Target, c *framework.Change) ([]api.Finding, *api.Forecast) {
	for _, scaler := range override.Edited(s, t, c) {
		owner, owned := owners.Controller(scaler)
		if !owned {
			continue
		}
		name := framework.RefOf(scaler).Display
		forecast := &api.Forecast{
			Verdict: api.VerdictUnknown, By: owner.String(),
			Message: fmt.Sprintf("%s controls %s, and may set its bounds back", owner, name),
			Remedy:  framework.Remedy("to set the bounds where they come from", s.Kubectl(scaler.GetNamespace(), "edit", owner.String())),
		}
		severity := api.SeverityWarning
		parent, prof := p.controllerOf(s, scaler)
		setsBounds := parent != nil && prof.AutoscalerBounds != nil
		if setsBounds && prof.Scope(s, parent).State(prof.Paused) == nil {
			scope := withChild(s, prof.Scope(s, parent), scaler).With("count", c.Count(t))
			forecast.Verdict = api.VerdictReverts
			forecast.Message = fmt.Sprintf("%s controls %s, and sets its bounds back within seconds", owner, name)
			forecast.Remedy = scope.Remedy(prof.AutoscalerBounds, nil)
			if c != nil {
				severity = api.SeverityError
			}
		}
		return []api.Finding{phrase.As(severity, ruleOwnedAutoscaler.Raise(forecast.Remedy, "%s", forecast.Message))}, forecast
	}
	return nil, nil
}
