package writers

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// scaler is a writer that works a count out by itself, as it bears on one target.
type scaler struct {
	*profile.WriterProfile
	s *framework.Snapshot
	t *framework.Target
}

// scalersOf passes over the children of controllers, which inherit their parent's marks.
func (p *plugin) scalersOf(s *framework.Snapshot, t *framework.Target) (found []scaler) {
	object := t.Count.Object
	if s.Origin(object) == framework.Manifest || metav1.GetControllerOfNoCopy(object) != nil {
		return nil
	}
	var earlier []api.Writer
	if ours := t.Claim(api.SourceOverride); ours != nil && ours.Replaced != nil {
		earlier = ours.Replaced.Writers
	}
	for _, known := range p.profiles() {
		if known.Source == api.SourceAutoscaler && recognises(s, known, object, earlier) {
			found = append(found, scaler{known, s, t})
		}
	}
	return found
}

func (a scaler) at(c *framework.Change) profile.Scope {
	return a.Scope(a.s, a.t.Count.Object).With("count", c.Count(a.t)).With("previous", a.t.Desired())
}

func (a scaler) wrote() bool {
	return among(a.WriterProfile, a.t.Writers()) || a.at(nil).Holds(a.Wrote)
}

// claim has no bounds, and Declares: a count that is set beside such a tool is still an override, to be given back.
func (a scaler) claim() framework.Claim {
	return framework.Claim{
		Type: api.SourceAutoscaler, Name: a.Title, Display: fmt.Sprintf("%d (%s)", a.t.Desired(), a.Name),
		Detail: "sets the count by itself", InForce: a.wrote(), Declares: true,
	}
}

func (a scaler) forecast(c *framework.Change) (*api.Forecast, api.Severity) {
	scope := a.at(c).With("wrote", a.wrote())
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
