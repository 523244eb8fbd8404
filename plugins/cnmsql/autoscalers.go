package cnmsql

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

const cautiousScaleUp = `"behavior":{"scaleUp":{"stabilizationWindowSeconds":300}}`

func scaleUpWindow(hpa *autoscaling.HPA) int32 {
	if hpa.Spec.Behavior == nil || hpa.Spec.Behavior.ScaleUp == nil {
		return 0
	}
	return ptr.Deref(hpa.Spec.Behavior.ScaleUp.StabilizationWindowSeconds, 0)
}

func (j judge) stabilization() []api.Finding {
	hpas, _ := autoscaling.HPAs.Of(j.Snapshot, j.Target)
	var findings []api.Finding
	for _, hpa := range hpas {
		if scaleUpWindow(hpa) > 0 || hpa.Min() >= hpa.Spec.MaxReplicas {
			continue
		}
		remedy := phrase.Patch(j.Snapshot, hpa.Object, "to wait 5 minutes before it grows", `{"spec":{`+cautiousScaleUp+`}}`)
		if owner := hpa.ScaledObject(); owner != "" {
			remedy = fmt.Sprintf("set %s under spec.advanced.horizontalPodAutoscalerConfig of ScaledObject %s", cautiousScaleUp, owner)
		}
		finding := ruleNoStabilization.Raise(remedy,
			"%s has a scale-up stabilisation window of 0s, so a short spike adds instances, each a full clone of the primary", hpa)
		findings = append(findings, j.Snapshot.Place(hpa.Object, finding, "spec", "behavior", "scaleUp", "stabilizationWindowSeconds"))
	}
	return findings
}

func (j judge) autoscalerMinimum() []api.Finding {
	name, bounds := j.AutoscalerRange()
	if bounds == nil {
		return nil
	}
	safe, harms := j.safeMinimum(bounds.Min)
	if len(harms) == 0 {
		return nil
	}
	return []api.Finding{ruleUnsafeMinimum.Raise(fmt.Sprintf("raise the minimum of %s to %d", name, safe),
		"%s may go down to %d, which %s", name, bounds.Min, strings.Join(harms, ", and "))}
}

// safeMinimum returns what a shrink to count would harm, and the lowest count that harms nothing.
func (j judge) safeMinimum(count int32) (safe int32, harms []string) {
	require := func(minimum int32, harm string) { safe, harms = max(safe, minimum), append(harms, harm) }
	if count <= j.Spec.MaxSyncReplicas {
		require(j.Spec.MaxSyncReplicas+1, fmt.Sprintf("is not above maxSyncReplicas of %d", j.Spec.MaxSyncReplicas))
	}
	if count < j.highestPrimary() && !j.switchesOver() {
		require(j.highestPrimary(), "strands the primary "+j.instance(j.highestPrimary()))
	}
	switch {
	case count > 1:
	case j.groupReplication():
		require(2, "is a count that Group Replication never shrinks to")
	case j.switchesOverOnDrain() && j.release() == releaseEarly:
		require(2, "restarts the primary")
	}
	return safe, harms
}

func (j judge) eviction() []api.Finding {
	vpa := autoscaling.ActiveVPA(j.Snapshot, j.Target)
	if vpa == nil || !vpa.Evicts() {
		return nil
	}
	if vpa.Mode() == autoscaling.ModeInPlaceOrRecreate || j.Count < vpa.EvictionMinimum() {
		return nil
	}
	if policy := vpa.Policy(containerName); !policy.Controls(corev1.ResourceCPU) && !policy.Controls(corev1.ResourceMemory) {
		return nil
	}
	remedy := phrase.Patch(j.Snapshot, vpa.Object, "to resize in place (Kubernetes 1.33 or later)",
		`{"spec":{"updatePolicy":{"updateMode":"InPlaceOrRecreate"}}}`)
	finding := ruleEvictsPrimary.Raise(remedy, "%s is in mode %s and resizes by eviction; %s", vpa, vpa.Mode(), j.evictionEffect())
	return []api.Finding{j.Snapshot.Place(vpa.Object, finding, "spec", "updatePolicy", "updateMode")}
}

func (j judge) evictionEffect() string {
	const causes = "evicting the primary causes "
	switch {
	case j.Count == 1:
		return causes + "an outage, since it is the only instance"
	case j.hasPDBs() && !j.groupReplication():
		return "the primary's PodDisruptionBudget allows no eviction, so a VPA never resizes it that way"
	case j.switchesOverOnDrain():
		return causes + "a switchover"
	default:
		return causes + "a failover"
	}
}

func (j judge) autoscalingSection() api.Section {
	lines := []string{
		"More instances serve more reads. Write throughput does not grow, since each applies every write.",
		"An HPA sets spec.instances with no check, and each new instance is a clone of the primary.",
		"Give it a scale-up stabilisation window" + j.minimumAdvice() + ".",
		"A VPA resizes live pods, and the operator keeps those sizes. Give it a minAllowed for mysqld.",
		"Prefer InPlaceOrRecreate: " + j.evictionEffect() + ".",
	}
	if j.Count == 1 {
		lines = append(lines, "A VPA does not evict a single instance unless its minReplicas is 1.")
	}
	lines = append(lines, "An HPA and a VPA on one resource oscillate: give the HPA a custom or external metric.")
	return api.Section{Title: "Autoscaling MySQL", Lines: lines}
}

func (j judge) minimumAdvice() string {
	safe, harms := j.safeMinimum(1)
	if len(harms) == 0 {
		return ""
	}
	return fmt.Sprintf(" and a minimum of at least %d", safe)
}
