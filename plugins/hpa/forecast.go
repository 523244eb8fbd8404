package hpa

import (
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

func (plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	return autoscaling.Worst(sources(s, t), func(h *autoscaling.HPA) *api.Forecast { return forecast(s, t, c, h) })
}

// forecast checks in the same order as the HPA controller: a count of 0, then the bounds, then the metrics.
func forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change, h *autoscaling.HPA) *api.Forecast {
	name, values := h.String(), system.After(settingsOf(h), c)
	bounds, span := system.Bounds(values), system.Span(values)
	count, known := autoscaling.Count(s, t, c)
	switch {
	case !known:
		return autoscaling.Autoscaled(s, t, c, name, "keeps the count within %s", span)
	case count == 0 && h.OffAtZero(s, bounds.Min):
		return autoscaling.Holds(name, "is off while the count is 0")
	case count == 0 && bounds.Min > 0:
		return autoscaling.Reverts(s, t, name, count, bounds.Min, "set this 0 itself, and goes back to its minimum of %d", bounds.Min)
	case count == 0 && h.ScaledToZero():
		forecast := autoscaling.Autoscaled(s, t, c, name, "last set 0 itself, so it raises the count again when its metrics call for that")
		if c != nil {
			forecast.Remedy = phrase.Patch(s, h.Object, "to keep it from growing", `{"spec":{"behavior":{"scaleUp":{"selectPolicy":"Disabled"}}}}`)
		}
		return forecast
	case count == 0 && c.Shrinks():
		return &api.Forecast{
			Verdict: api.VerdictUnknown, By: name, Remedy: "raise its minReplicas to 1, and it is off at 0 on every version",
			Message: name + " has a minimum of 0: " +
				"before Kubernetes 1.36 it raises a count of 0 when its metrics call for it, and later it does not",
		}
	case !bounds.Contains(count):
		to := min(max(count, bounds.Min), bounds.Max)
		reverts := autoscaling.Reverts(s, t, name, count, to, "allows %s and would set %d within seconds", span, to)
		if owner := h.ScaledObject(); owner != "" {
			reverts.Remedy = "its bounds come from scaledobject/" + owner +
				": a floor or pin takes the rights to list and patch scaledobjects.keda.sh"
		}
		return reverts
	case bounds.Min == bounds.Max:
		return autoscaling.Holds(name, "allows only %d", count)
	case scalingDisabled(h):
		return autoscaling.Holds(name, "has scaling disabled in both directions, and %d is within %s", count, span)
	}
	return autoscaling.Autoscaled(s, t, c, name, "moves the count within %s%s", span, outlook(h, c))
}

func scalingDisabled(h *autoscaling.HPA) bool {
	behavior := h.Spec.Behavior
	return behavior != nil && disabled(behavior.ScaleUp) && disabled(behavior.ScaleDown)
}

func disabled(rules *autoscalingv2.HPAScalingRules) bool {
	return rules != nil && rules.SelectPolicy != nil && *rules.SelectPolicy == autoscalingv2.DisabledPolicySelect
}

// outlook ends the forecast's sentence with what the HPA's last sync suggests will happen to the count.
func outlook(h *autoscaling.HPA, c *framework.Change) string {
	if !autoscaling.ByHand(c) {
		return " as its metrics change"
	}
	active, wanted := h.Condition(autoscalingv2.ScalingActive), h.Status.DesiredReplicas
	switch {
	case active.Status == corev1.ConditionFalse && active.Reason != reasonDisabled:
		return fmt.Sprintf("; its metrics fail now, so %d stays only until they return", c.To)
	case active.Status == corev1.ConditionTrue && wanted != c.To && !directionDisabled(h, c.To, wanted):
		return fmt.Sprintf("; it last asked for %d, and may replace %d within seconds", wanted, c.To)
	}
	return fmt.Sprintf(", and replaces %d whenever its metrics call for another count", c.To)
}

// directionDisabled says whether the HPA's behavior forbids it to scale from one count to the other.
func directionDisabled(h *autoscaling.HPA, from, to int32) bool {
	behavior := h.Spec.Behavior
	if behavior == nil || to == from {
		return false
	}
	if to > from {
		return disabled(behavior.ScaleUp)
	}
	return disabled(behavior.ScaleDown)
}
