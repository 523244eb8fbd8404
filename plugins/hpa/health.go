package hpa

import (
	"fmt"
	"math"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

const (
	reasonDisabled   = "ScalingDisabled"
	reasonNoSelector = "InvalidSelector"
	reasonAmbiguous  = "AmbiguousSelector"
	reasonTooMany    = "TooManyReplicas"
)

var (
	ruleNoSelector = framework.Rule{
		Code: "HPA_NO_SELECTOR", Severity: api.SeverityWarning,
		Meaning: "The target's scale subresource gives no pod selector, so an HPA enforces its bounds but never scales on a metric.",
		Advice:  "The CRD needs a `labelSelectorPath`, and its operator has to fill that field in.",
	}
	ruleAtMaximum = framework.Rule{
		Code: "HPA_AT_MAXIMUM", Severity: api.SeverityWarning,
		Meaning: "The metrics call for more replicas than the maximum allows.",
		Advice:  "Raise the maximum, or lower the load.",
	}
	ruleInactive = framework.Rule{
		Code: "HPA_INACTIVE", Severity: api.SeverityWarning,
		Meaning: "The HPA reports that it cannot get its metrics, or cannot read or write the count.",
		Advice:  "Repair what the message names. With failing metrics, the bounds are still enforced.",
	}
)

// checkHealth reports what keeps an HPA from doing its job.
func checkHealth(s *framework.Snapshot, t *framework.Target, c *framework.Change, h *autoscaling.HPA, duplicated bool) []api.Finding {
	count, known := autoscaling.Count(s, t, c)
	if known && count == 0 {
		return nil
	}
	findings := autoscaling.VPAConflicts(s, t, h.String(), h.Utilizations())
	if able := h.Condition(autoscalingv2.AbleToScale); able.Status == corev1.ConditionFalse {
		return append(findings, inactive(s, h, able))
	}
	// Metrics do not matter to an HPA whose minimum equals its maximum.
	// The exception is an overloaded one whose minimum was raised that far by --autoscaler=floor.
	if c != nil && c.Request.Hold == framework.HoldPin {
		return findings
	}
	if bounds := system.Bounds(system.After(settingsOf(h), c)); bounds.Min == bounds.Max {
		overloadedAtFloor := atMaximum(h) && system.Held(s, t, settingsOf(h)).Floored()
		if !overloadedAtFloor {
			return findings
		}
	}
	if faults := checkMetrics(s, t, h, duplicated); len(faults) > 0 {
		return append(findings, faults...)
	}
	editsBounds := c != nil && len(c.Edits) > 0
	if atMaximum(h) && count == h.Spec.MaxReplicas && !editsBounds {
		findings = append(findings, ruleAtMaximum.Raise(raiseMaximum(s, t, h),
			"%s is at its maximum of %d and its metrics call for more%s", h, h.Spec.MaxReplicas, readings(h)))
	}
	return findings
}

// checkMetrics gives the most specific reason why an HPA does not scale on its metrics.
func checkMetrics(s *framework.Snapshot, t *framework.Target, h *autoscaling.HPA, duplicated bool) []api.Finding {
	active := h.Condition(autoscalingv2.ScalingActive)
	if active.Status == corev1.ConditionTrue && allMeasured(h) {
		return nil
	}
	noSelector := t.Selector == "" && s.Origin(t.Object) != framework.Manifest && active.Status != corev1.ConditionTrue
	if active.Reason == reasonNoSelector || noSelector {
		return []api.Finding{ruleNoSelector.Raise("give the CRD's scale subresource a labelSelectorPath that its operator fills in",
			"the scale subresource of %s gives no pod selector, so %s enforces its bounds but cannot scale on a metric", h.Target(), h)}
	}
	suspected := strings.Contains(active.Message, "missing request")
	if missing := autoscaling.MissingRequests(s, t, h.String(), h.Utilizations(), suspected); len(missing) > 0 {
		return missing
	}
	switch {
	case active.Status != corev1.ConditionFalse || active.Reason == reasonDisabled:
		return nil
	case active.Reason == reasonAmbiguous && duplicated:
		// Check has already raised HPA_DUPLICATE.
		return nil
	case active.Reason == reasonAmbiguous:
		return []api.Finding{ruleDuplicate.Raise("give each workload a selector of its own",
			"%s does not scale on its metrics, because another HPA selects the same pods: %s", h, active.Message)}
	}
	finding := inactive(s, h, active)
	if readings(h) != "" && strings.HasPrefix(active.Reason, "FailedGet") {
		finding.Message = fmt.Sprintf("%s still grows on the metrics that it has%s, but never shrinks while %s",
			h, readings(h), describeCondition(active))
	}
	return []api.Finding{finding}
}

func inactive(s *framework.Snapshot, h *autoscaling.HPA, condition autoscalingv2.HorizontalPodAutoscalerCondition) api.Finding {
	return ruleInactive.Raise(framework.Remedy("to see its events", s.Kubectl(h.Namespace, "describe", h.String())),
		"%s is not scaling: %s", h, describeCondition(condition))
}

// atMaximum says whether the metrics ask for more than maxReplicas.
// ScalingLimited is stale while ScalingActive is False, so it is ignored then.
func atMaximum(h *autoscaling.HPA) bool {
	limited := h.Condition(autoscalingv2.ScalingLimited)
	return limited.Status == corev1.ConditionTrue && limited.Reason == reasonTooMany &&
		h.Condition(autoscalingv2.ScalingActive).Status != corev1.ConditionFalse
}

func raiseMaximum(s *framework.Snapshot, t *framework.Target, h *autoscaling.HPA) string {
	higher := min(int64(h.Spec.MaxReplicas)*3/2+1, math.MaxInt32)
	return framework.Remedy(fmt.Sprintf("to allow %d", higher), s.Styrmin("scale", t, fmt.Sprintf("--max=%d", higher)))
}
