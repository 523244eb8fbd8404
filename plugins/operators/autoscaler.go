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

// ownedAutoscalers judges the edits of an autoscaler that has a controller: those of the change, or with none those that stand.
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
		if parent, known := p.controllerOf(s, scaler); parent != nil && known.AutoscalerBounds != nil && known.Scope(s, parent).State(known.Paused) == nil {
			forecast.Verdict, forecast.Message = api.VerdictReverts, fmt.Sprintf("%s controls %s, and sets its bounds back within seconds", owner, name)
			scope := withChild(s, known.Scope(s, parent), scaler).With("count", c.Count(t))
			if forecast.Remedy = scope.Remedy(known.AutoscalerBounds, nil); c != nil {
				severity = api.SeverityError
			}
		}
		return []api.Finding{phrase.As(severity, ruleOwnedAutoscaler.Raise(forecast.Remedy, "%s", forecast.Message))}, forecast
	}
	return nil, nil
}
