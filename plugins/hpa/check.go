package hpa

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

var (
	ruleDisabledAtZero = framework.Rule{
		Code: "HPA_DISABLED_AT_ZERO", Severity: api.SeverityWarning,
		Meaning: "A count of 0 turns an HPA off: no load brings the pods back. A target that was stopped on purpose does not get this warning.",
		Advice:  "Raise the count, with `scale --start` or `--replicas`, and the HPA takes over again.",
	}
	ruleDuplicate = framework.Rule{
		Code: "HPA_DUPLICATE", Severity: api.SeverityWarning,
		Meaning: "Two HPAs or ScaledObjects have the same target, or select the same pods. " +
			"Neither scales on its metrics, and each enforces its own bounds.",
		Advice: "Keep one autoscaler with all the metrics, and give each workload a selector of its own.",
	}
)

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	var findings []api.Finding
	names := autoscalerNames(t)
	if len(names) > 1 {
		findings = append(findings, ruleDuplicate.Raise("delete all but one, and give that one all the metrics",
			"%s scale the same target, so none acts on its metrics and each enforces its own bounds", strings.Join(names, " and ")))
	}
	count, known := autoscaling.Count(s, t, c)
	liveAtZero := known && count <= 0 && s.Origin(t.Object) != framework.Manifest
	if len(names) > 0 && !liveAtZero {
		findings = append(findings, checkDeclared(s, t, names[0])...)
	}
	for _, h := range hpasOf(s, t) {
		if !handledByKEDA(s, h) {
			findings = append(findings, checkCount(s, t, c, h)...)
		}
		findings = append(findings, checkHealth(s, t, c, h, len(names) > 1)...)
	}
	return findings
}

// autoscalerNames lists the target's HPAs and ScaledObjects.
func autoscalerNames(t *framework.Target) []string {
	var names []string
	for _, claim := range t.Claims {
		if claim.Plugin == "hpa" || claim.Plugin == "keda" {
			names = append(names, claim.Name)
		}
	}
	return names
}

func checkCount(s *framework.Snapshot, t *framework.Target, c *framework.Change, h *autoscaling.HPA) []api.Finding {
	held := system.Held(s, t, settingsOf(h))
	findings := held.Check(s, t, c)
	if count, known := autoscaling.Count(s, t, c); known && count == 0 && h.OffAtZero(s, h.Min()) {
		return append(findings, checkZero(s, t, c, h)...)
	}
	outcome := forecast(s, t, c, h)
	if outcome.Verdict == api.VerdictReverts {
		return append(findings, autoscaling.OutOfBounds(s, h.Object, c, outcome, held.Release(s, t)))
	}
	if c != nil && c.Request.Action == framework.ActionStop && outcome.Verdict == api.VerdictAutoscaled {
		return append(findings, autoscaling.RuleManaged.Raise(outcome.Remedy, "the stop does not last: %s", outcome.Message))
	}
	return append(findings, autoscaling.Managed(c, outcome)...)
}

func checkZero(s *framework.Snapshot, t *framework.Target, c *framework.Change, h *autoscaling.HPA) []api.Finding {
	if !c.Shrinks() && stoppedOnPurpose(t) {
		return nil
	}
	remedy := "declare no count, or at least the minimum"
	if s.Origin(t.Object) != framework.Manifest {
		remedy = framework.Remedy("to turn it on again", s.Styrmin("scale", t, "--start"))
	}
	finding := ruleDisabledAtZero.Raise(remedy,
		"a count of 0 turns %s off, so no load brings back its minimum of %s", h, phrase.Count(h.Min(), "replica"))
	if h.Min() == 0 {
		finding.Message = fmt.Sprintf("a count of 0 that it did not set itself turns %s off, so no load brings the pods back", h)
	}
	if c != nil && c.Request.Action == framework.ActionStop {
		finding.Severity = api.SeverityInfo
	}
	return []api.Finding{finding}
}

func stoppedOnPurpose(t *framework.Target) bool {
	return slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool {
		return claim.Type == api.SourceOverride && claim.Count != nil && *claim.Count == 0
	})
}
