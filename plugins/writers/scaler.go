package writers

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// scaler is a tool that computes counts itself, such as a downscaler, together with one target that it scales.
type scaler struct {
	*profile.WriterProfile
	s *framework.Snapshot
	t *framework.Target
}

// scalersOf returns the tools that scale the target.
// It skips an object that has a controller, because that inherits its parent's labels and annotations.
func (p *plugin) scalersOf(s *framework.Snapshot, t *framework.Target) (found []scaler) {
	object := t.Count.Object
	if s.Origin(object) == framework.Manifest || metav1.GetControllerOfNoCopy(object) != nil {
		return nil
	}
	var earlier []api.Writer
	if ours := t.Claim(api.SourceOverride); ours != nil && ours.Replaced != nil {
		earlier = ours.Replaced.Writers
	}
	for _, prof := range p.profiles() {
		if prof.Source == api.SourceAutoscaler && recognises(s, prof, object, earlier) {
			found = append(found, scaler{prof, s, t})
		}
	}
	return found
}

// claimants is [plugin.scalersOf] for a target whose claims are filled in.
func (p *plugin) claimants(s *framework.Snapshot, t *framework.Target) []scaler {
	if !p.HasClaimOn(t) {
		return nil
	}
	return p.scalersOf(s, t)
}

func (a scaler) scopeAt(c *framework.Change) profile.Scope {
	return a.Scope(a.s, a.t.Count.Object).With("count", c.Count(a.t)).With("previous", a.t.Desired())
}

func (a scaler) wrote() bool {
	return amongWriters(a.WriterProfile, a.t.Writers()) || a.scopeAt(nil).Holds(a.Wrote)
}

// claim sets Declares and no Bounds, unlike an HPA's, so that a count set by hand is still
// recorded as an override and can be undone.
func (a scaler) claim() framework.Claim {
	return framework.Claim{
		Type: api.SourceAutoscaler, Name: a.Title, Display: fmt.Sprintf("%d (%s)", a.t.Desired(), a.Name),
		Detail: "sets the count by itself", InForce: a.wrote(), Declares: true,
	}
}

func (a scaler) forecast(c *framework.Change) (*api.Forecast, api.Severity) {
	scope := a.scopeAt(c).With("wrote", a.wrote())
	outcome := scope.Outcome(a.Outcomes)
	forecast := &api.Forecast{Verdict: outcome.Verdict, Message: scope.Text(outcome.Message), Remedy: scope.Remedy(outcome.Remedy, nil)}
	if outcome.Verdict != api.VerdictHolds {
		forecast.By = a.Title
	}
	return forecast, outcome.Severity
}

func (a scaler) check(c *framework.Change) []api.Finding {
	forecast, severity := a.forecast(c)
	switch {
	case severity == "":
		return nil
	case !c.Moves() || c.Restores:
		severity = api.SeverityWarning
	}
	return []api.Finding{phrase.As(severity, ruleWillRevert.Raise(forecast.Remedy, "%s", forecast.Message))}
}
