package keda

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// situation is a ScaledObject and its target's count, as they will be once the change is made.
type situation struct {
	*scaledObject
	s *framework.Snapshot
	t *framework.Target
	c *framework.Change

	values override.Values
	count  int32
	known  bool
}

func newSituation(s *framework.Snapshot, t *framework.Target, c *framework.Change, o *scaledObject) situation {
	count, known := autoscaling.Count(s, t, c)
	return situation{scaledObject: o, s: s, t: t, c: c, values: system.After(o.settings(), c), count: count, known: known}
}

func (plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	return autoscaling.Worst(scaledObjectsOf(s, t), func(o *scaledObject) *api.Forecast { return newSituation(s, t, c, o).forecast() })
}

func (n situation) forecast() *api.Forecast {
	name := n.String()
	pausedAt, paused := n.values[override.Paused]
	switch {
	case n.pausedInPlace(n.values):
		return autoscaling.Holds(name, "is paused, so the count stays until someone resumes it")
	case paused && n.known && n.count != pausedAt:
		forecast := n.reverts(pausedAt,
			"is paused at %d, and KEDA sets that again when it next looks at it, at the latest when it restarts", pausedAt)
		forecast.Remedy = autoscaling.Keep(n.s, n.t, n.count, framework.HoldPin)
		return forecast
	case paused:
		return autoscaling.Holds(name, "is paused at %d", pausedAt)
	case n.rejected():
		return &api.Forecast{
			Verdict: api.VerdictUnknown, By: name, Remedy: n.describeRemedy(),
			Message: fmt.Sprintf("KEDA has rejected %s, and may or may not still act on an earlier version of it", name),
		}
	case !n.known:
		return n.autoscaled("keeps the count within %s", n.span())
	case n.count == 0:
		return n.atZero()
	}
	return n.running()
}

// activeMin is the fewest replicas while a trigger is active.
func (n situation) activeMin() int32 { return max(n.values.Or(override.Min, 0), 1) }

func (n situation) activeMax() int32 { return n.values.Or(override.Max, defaultMaximum) }

func (n situation) span() string { return system.Span(n.values) }

// idle returns the count that KEDA sets while no trigger is active. It returns false if the minimum applies even then.
func (n situation) idle() (int32, bool) {
	count, set := n.values[override.Idle]
	return count, set || n.values.Or(override.Min, 0) == 0
}

func (n situation) rejected() bool {
	failure := n.failure()
	return failure != nil && failure.Reason == "ScaledObjectCheckFailed"
}

// outOfBounds says whether the settings never allow the count.
func (n situation) outOfBounds() bool {
	if pausedAt, paused := n.values[override.Paused]; paused {
		return n.count != pausedAt
	}
	if idle, idles := n.idle(); idles && (n.count == 0 || n.count == idle) {
		return false
	}
	return n.count < n.activeMin() || n.count > n.activeMax()
}

// atZero is the forecast for a count of 0. Unlike a plain HPA, which is off at 0, KEDA keeps polling.
func (n situation) atZero() *api.Forecast {
	_, idles := n.idle()
	switch {
	case !idles && n.failing():
		return n.autoscaled("has failing triggers, so KEDA raises a count of 0 to %d only once they work again", n.activeMin())
	case !idles && (!n.active() || !n.flag(annotationPausedOut)):
		return n.reverts(n.activeMin(), "allows %s, and KEDA would set %d within %s", n.span(), n.activeMin(), n.polling())
	case !idles:
		return n.autoscaled("has scale-out paused, so KEDA raises a count of 0 to %d only once no trigger is active", n.activeMin())
	case n.flag(annotationPausedOut):
		return autoscaling.Holds(n.String(), "has scale-out paused, so no trigger raises a count of 0")
	case n.active() && autoscaling.ByHand(n.c):
		return n.reverts(n.activeMin(), "has an active trigger, so KEDA would set %d within %s", n.activeMin(), n.polling())
	}
	return n.autoscaled("raises the count to %d or more when a trigger turns active", n.activeMin())
}

// running is the forecast for a count above 0.
func (n situation) running() *api.Forecast {
	idle, idles := n.idle()
	// KEDA goes to the idle count once its cooldown ends.
	goesIdle := idles && n.quiet() && !n.flag(annotationPausedIn) && n.count > idle
	switch left := n.cooldownLeft(n.s.Now); {
	case goesIdle && left == 0 && (n.outOfBounds() || autoscaling.ByHand(n.c)):
		return n.reverts(idle, "allows %s and has no active trigger, so KEDA would set %d within %s", n.span(), idle, n.polling())
	case n.outOfBounds():
		to := min(max(n.count, n.activeMin()), n.activeMax())
		return n.reverts(to, "allows %s, and its HPA would set %d within seconds", n.span(), to)
	case goesIdle && autoscaling.ByHand(n.c):
		return n.reverts(idle, "has no active trigger, so KEDA would set %d when its cooldown ends in %s", idle, duration.HumanDuration(left))
	case n.flag(annotationPausedIn) && n.flag(annotationPausedOut):
		return autoscaling.Holds(n.String(), "has both scale-in and scale-out paused, and %d is within %s", n.count, n.span())
	case !idles && n.activeMin() == n.activeMax():
		return autoscaling.Holds(n.String(), "allows only %d", n.count)
	}
	if to, cause := n.fixedCount(); cause != "" && to != n.count && autoscaling.ByHand(n.c) {
		return n.reverts(to, "%s, so its HPA would set %d", cause, to)
	}
	return n.autoscaled("moves the count within %s as its triggers change", n.span())
}

// fixedCount returns the count that a fallback or a cron trigger asks for whatever the load, and why.
// The cause is "" if the load decides.
func (n situation) fixedCount() (count int32, cause string) {
	switch fallback, triggers := n.Spec.Fallback, n.Spec.Triggers; {
	case len(triggers) != 1 || n.flag(annotationPausedIn) || n.flag(annotationPausedOut):
		return 0, ""
	case fallback != nil && meta.IsStatusConditionTrue(n.Status.Conditions, "Fallback"):
		byBehavior := map[string]int32{
			"": fallback.Replicas, "static": fallback.Replicas,
			"currentReplicasIfHigher": max(fallback.Replicas, n.count), "currentReplicasIfLower": min(fallback.Replicas, n.count),
		}
		count = cmp.Or(byBehavior[fallback.Behavior], n.count)
		cause = fmt.Sprintf("has failing triggers and a fallback of %d", fallback.Replicas)
	case triggers[0].Type == "cron" && n.active() && *override.ParseValue(triggers[0].Metadata.DesiredReplicas) > 0:
		count = *override.ParseValue(triggers[0].Metadata.DesiredReplicas)
		cause = fmt.Sprintf("has an active cron trigger for %d", count)
	}
	return min(max(count, n.activeMin()), n.activeMax()), cause
}

func (n situation) reverts(to int32, format string, args ...any) *api.Forecast {
	return autoscaling.Reverts(n.s, n.t, n.String(), n.count, to, format, args...)
}

func (n situation) autoscaled(format string, args ...any) *api.Forecast {
	return autoscaling.Autoscaled(n.s, n.t, n.c, n.String(), format, args...)
}

func (n situation) describeRemedy() string {
	return framework.Remedy("to see its events", n.s.Kubectl(n.Namespace, "describe", n.String()))
}
