package autoscaling

import (
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleOutOfBounds = framework.Rule{
		Code: "HPA_OUT_OF_BOUNDS", Severity: api.SeverityError,
		Meaning: "The count is outside the bounds of an HPA or a ScaledObject, which would put it back. " +
			"It is a warning for a count that is set already.",
		Advice: "Choose a count inside the bounds, or move them for the time being with `--autoscaler=floor` or `--autoscaler=pin`.",
	}
	// RuleManaged is usually raised through [Managed].
	RuleManaged = framework.Rule{
		Code: "HPA_MANAGED", Severity: api.SeverityWarning,
		Meaning: "A count is set by hand inside the bounds of an HPA or a ScaledObject, which may replace it at its next sync. " +
			"The stabilisation window does not protect a count that was set by hand.",
		Advice: "To keep the count, add `--autoscaler=floor` or `--autoscaler=pin`.",
	}
)

// Rules lists the findings that the kinds of autoscaler share. One plugin registers them for all.
func Rules() []framework.Rule {
	return []framework.Rule{ruleOutOfBounds, RuleManaged, ruleVPAConflict, ruleMissingRequests, ruleTargetMissing}
}

// Count returns the target's count once the change is made. It returns false if there is no change and no count is set.
func Count(s *framework.Snapshot, t *framework.Target, c *framework.Change) (int32, bool) {
	if c != nil {
		return c.To, true
	}
	omitted := t.Count != nil && t.Count.Unset && s.Origin(t.Object) == framework.Manifest
	return t.Desired(), t.Replicas.Desired != nil && !omitted
}

// Cell formats the REPLICAS cell of an autoscaled target, such as "4 (hpa/search, 2-8)".
func Cell(t *framework.Target, autoscaler, state string) string {
	if t.Replicas.Desired == nil {
		return fmt.Sprintf("not set (%s, %s)", autoscaler, state)
	}
	return fmt.Sprintf("%d (%s, %s)", t.Desired(), autoscaler, state)
}

// Keep returns the remedy that stops an autoscaler from moving a count.
// Pass a floor if the autoscaler would lower the count, and a pin if it would raise it.
func Keep(s *framework.Snapshot, t *framework.Target, count int32, mode framework.HoldMode) string {
	purpose := fmt.Sprintf("to keep exactly %d", count)
	switch {
	case s.Origin(t.Object) == framework.Manifest:
		return "change the autoscaler's bounds, or the count"
	case count == 0:
		return framework.Remedy("to keep it at 0", s.Styrmin("scale", t, "--stop"))
	case mode == framework.HoldFloor:
		purpose = fmt.Sprintf("to keep at least %d", count)
	}
	return framework.Remedy(purpose, s.Styrmin("scale", t, fmt.Sprintf("--replicas=%d", count), "--autoscaler="+string(mode)))
}

// Reverts forecasts that an autoscaler replaces a count with another.
func Reverts(s *framework.Snapshot, t *framework.Target, autoscaler string, count, to int32, format string, args ...any) *api.Forecast {
	mode := framework.HoldFloor
	if to > count {
		mode = framework.HoldPin
	}
	return &api.Forecast{
		Verdict: api.VerdictReverts, By: autoscaler, Count: &to,
		Message: autoscaler + " " + fmt.Sprintf(format, args...), Remedy: Keep(s, t, count, mode),
	}
}

// OutOfBounds turns the forecast that an autoscaler's bounds undo a count into a finding.
// Release is the remedy that ends a hold on the autoscaler, or "".
func OutOfBounds(
	s *framework.Snapshot, autoscaler framework.Object, c *framework.Change, forecast *api.Forecast, release string,
) api.Finding {
	finding := ruleOutOfBounds.Raise(strings.TrimSpace(forecast.Remedy+"\n"+release), "%s", forecast.Message)
	if !c.Moves() && s.Origin(autoscaler) != framework.Manifest {
		finding.Severity = api.SeverityWarning
	}
	return finding
}

// Managed warns about a count that is set by hand where the forecast is that an autoscaler moves it.
func Managed(c *framework.Change, forecast *api.Forecast) []api.Finding {
	if !ByHand(c) || forecast.Verdict != api.VerdictAutoscaled {
		return nil
	}
	return []api.Finding{RuleManaged.Raise(forecast.Remedy, "%s", forecast.Message)}
}

// ByHand says whether the change sets a count without editing the autoscaler.
func ByHand(c *framework.Change) bool {
	if c == nil || c.Request.Hold != "" {
		return false
	}
	return c.Request.Action == framework.ActionSet || (c.Request.Action == framework.ActionApply && c.Moves())
}

// Autoscaled forecasts that an autoscaler moves a count inside its bounds. Only a count that is set by hand gets a remedy.
func Autoscaled(s *framework.Snapshot, t *framework.Target, c *framework.Change, autoscaler, format string, args ...any) *api.Forecast {
	forecast := &api.Forecast{Verdict: api.VerdictAutoscaled, By: autoscaler, Message: autoscaler + " " + fmt.Sprintf(format, args...)}
	switch {
	case ByHand(c) && c.Shrinks():
		forecast.Remedy = Keep(s, t, c.To, framework.HoldPin)
	case ByHand(c):
		forecast.Remedy = Keep(s, t, c.To, framework.HoldFloor)
	}
	return forecast
}

// Holds forecasts that an autoscaler leaves a count as it is.
func Holds(autoscaler, format string, args ...any) *api.Forecast {
	return &api.Forecast{Verdict: api.VerdictHolds, Message: autoscaler + " " + fmt.Sprintf(format, args...)}
}

// Worst returns the least favourable forecast of a target's autoscalers, or nil where it has none.
func Worst[T any](autoscalers []T, forecast func(T) *api.Forecast) *api.Forecast {
	var worst *api.Forecast
	for _, autoscaler := range autoscalers {
		worst = verdict.Worst(worst, forecast(autoscaler))
	}
	return worst
}
