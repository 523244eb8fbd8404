package keda

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

var (
	ruleWillRevert = framework.Rule{
		Code: "KEDA_WILL_REVERT", Severity: api.SeverityWarning,
		Meaning: "The count is within a ScaledObject's bounds, but its triggers disagree: " +
			"with none active KEDA goes to zero or to the idle count, " +
			"and with one active it leaves zero. The cooldown runs from the last activity, not from the write.",
		Advice: "To keep the count, add `--autoscaler=floor` or `--autoscaler=pin`.",
	}
	rulePaused = framework.Rule{
		Code: "KEDA_PAUSED", Severity: api.SeverityInfo,
		Meaning: "A ScaledObject has a pause annotation that this plugin did not set, " +
			"so it follows its triggers in one direction or not at all.",
		Advice: "Remove the annotation to resume.",
	}
	ruleNotReady = framework.Rule{
		Code: "KEDA_NOT_READY", Severity: api.SeverityWarning,
		Meaning: "KEDA reports that a ScaledObject is invalid or that its triggers fail.",
		Advice:  "Read the ScaledObject's events. KEDA's own message is not printed, since it can quote a connection string.",
	}
)

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	var findings []api.Finding
	for _, o := range scaledObjectsOf(s, t) {
		n, held := newSituation(s, t, c, o), system.Held(s, t, o.settings())
		findings = append(findings, held.Check(s, t, c)...)
		findings = append(findings, n.checkCount(held)...)
		findings = append(findings, n.checkPauses(held)...)
		findings = append(findings, n.checkHealth()...)
	}
	return findings
}

func (n situation) checkCount(held *override.Held) []api.Finding {
	forecast := n.forecast()
	switch {
	case forecast.Verdict != api.VerdictReverts:
		return autoscaling.Managed(n.c, forecast)
	case !n.outOfBounds():
		return []api.Finding{ruleWillRevert.Raise(forecast.Remedy, "%s", forecast.Message)}
	}
	other := held.Release(n.s, n.t)
	if _, paused := n.values[override.Paused]; paused && held == nil {
		other = n.resumeRemedy(annotationPausedReplicas)
	}
	return []api.Finding{autoscaling.OutOfBounds(n.s, n.object, n.c, forecast, other)}
}

func (n situation) checkPauses(held *override.Held) []api.Finding {
	var findings []api.Finding
	report := func(annotation string) {
		findings = append(findings, rulePaused.Raise(n.resumeRemedy(annotation), "%s is paused by its annotation %s", n, annotation))
	}
	if _, paused := n.Annotations[annotationPausedReplicas]; paused && held == nil {
		report(annotationPausedReplicas)
	}
	for _, annotation := range []string{annotationPaused, annotationPausedIn, annotationPausedOut} {
		if n.flag(annotation) {
			report(annotation)
		}
	}
	return findings
}

func (n situation) resumeRemedy(annotation string) string {
	if n.s.Origin(n.object) == framework.Manifest {
		return "remove the annotation " + annotation
	}
	return framework.Remedy("to resume it", n.s.Kubectl(n.Namespace, "annotate", n.String(), annotation+"-"))
}

func (n situation) checkHealth() []api.Finding {
	// In a cluster the hpa plugin checks the HPA that KEDA generates. Manifests have none, so check the triggers here.
	if n.s.Origin(n.object) == framework.Manifest {
		return append(autoscaling.VPAConflicts(n.s, n.t, n.String(), n.utilizations()),
			autoscaling.MissingRequests(n.s, n.t, n.String(), n.utilizations(), false)...)
	}
	failure := n.failure()
	count, paused := n.values[override.Paused]
	pausedAtCount := paused && count != override.Unreadable
	if failure == nil || pausedAtCount {
		return nil
	}
	return []api.Finding{ruleNotReady.Raise(n.describeRemedy(), "KEDA reports that %s is not ready (%s)", n, failure.Reason)}
}
