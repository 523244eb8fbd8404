package celld

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

const policyName = "capacity policy"

func (j judge) policyBounds() []api.Finding {
	p := j.Spec.Capacity
	if p == nil {
		return nil
	}
	low, high := p.bounds()
	var findings []api.Finding
	if zones := j.Spec.Placement.AZCount; low < zones {
		findings = append(findings, j.at(ruleBelowAZCount.Raise(fmt.Sprintf("set capacity.minReplicas to %d or more", zones),
			"capacity.minReplicas is %d%s, below placement.azCount of %d", low, defaultMark(p.MinReplicas), zones), "capacity", "minReplicas"))
	}
	if low < 1 || low > high || high > maxReplicas {
		findings = append(findings, j.at(ruleInvalidSizing.Raise("set both bounds",
			"capacity.minReplicas is %d%s and maxReplicas %d%s, but they must be in order and from 1 to %d",
			low, defaultMark(p.MinReplicas), high, defaultMark(p.MaxReplicas), maxReplicas), "capacity", "maxReplicas"))
	}
	if !slices.Contains([]string{modeShadow, modeScaleOut, modeAutomatic, modeExternal}, j.mode()) {
		findings = append(findings, j.at(framework.RuleValidation.Raise("choose Shadow, ScaleOut, Automatic or External",
			"capacity.mode is %q", p.Mode), "capacity", "mode"))
	}
	return findings
}

// policyEffect describes what a ScaleOut or Automatic policy does to the count.
func (f *fleet) policyEffect() string {
	low, high := f.Spec.Capacity.bounds()
	if f.mode() == modeScaleOut {
		return fmt.Sprintf("may add members up to %d, and never removes one", high)
	}
	return fmt.Sprintf("may add and remove members within %d-%d", low, high)
}

func (j judge) setMode(purpose, mode string) string {
	return j.Patch(purpose, fmt.Sprintf(`{"spec":{"capacity":{"mode":%q}}}`, mode))
}

// removePolicy returns the remedy that deletes spec.capacity. Mode Shadow is not enough: it keeps the count that the
// policy last set.
func (j judge) removePolicy() string {
	return j.Patch("to decide the count by hand", `{"spec":{"capacity":null}}`)
}

func (j judge) policyInForce() []api.Finding {
	if j.mode() == modeExternal && j.Change.Shrinks() {
		return []api.Finding{phrase.As(api.SeverityInfo, ruleCapacityManaged.Raise("",
			"capacity.mode is External, so each step from %d down to %d waits for metrics which show that the rest can carry the load",
			j.Change.From, j.Count))}
	}
	if j.mode() == modeShadow && !j.Change.Moves() && j.runningCount() != j.Count {
		return []api.Finding{j.at(ruleCapacityManaged.Raise(j.removePolicy(),
			"capacity.mode is Shadow, so the fleet keeps the %d that it has until spec.replicas, which is %d, gets a new value",
			j.runningCount(), j.Count), "capacity", "mode")}
	}
	if !j.policyScales() {
		return nil
	}
	finding := ruleCapacityManaged.Raise(j.removePolicy(), "capacity.mode is %s, ", j.mode())
	switch hpas, _ := autoscaling.HPAs.Of(j.Snapshot, j.Target); {
	case len(hpas) > 0:
		finding.Message += fmt.Sprintf("so both the policy and %s move the count", hpas[0])
		finding.Remedy = j.setMode("to leave it to the HPA", modeExternal)
	case j.Change.Moves():
		finding.Message += fmt.Sprintf("so %d is applied once, and then the policy %s", j.Count, j.policyEffect())
	case j.Change != nil && j.runningCount() != j.Count:
		finding.Message += fmt.Sprintf("and the policy runs %d; spec.replicas is %d already, so writing it again does nothing", j.runningCount(), j.Count)
		finding.Remedy = fmt.Sprintf("the operator acts only on a new value: scale to %d first, then to %d", j.runningCount(), j.Count)
	default:
		finding.Message += fmt.Sprintf("so the policy %s, whatever spec.replicas says", j.policyEffect())
		finding.Severity, finding.Remedy = api.SeverityInfo, ""
	}
	return []api.Finding{j.at(finding, "capacity", "mode")}
}

func (j judge) Claims() []framework.Claim {
	if !j.policyScales() {
		return nil
	}
	low, high := j.Spec.Capacity.bounds()
	return []framework.Claim{{
		Type: api.SourceAutoscaler, Name: policyName, Display: fmt.Sprintf("%d (%s, %d-%d)", j.runningCount(), policyName, low, high),
		Detail: fmt.Sprintf("mode %s: %s", j.mode(), j.policyEffect()), InForce: true, Count: new(j.runningCount()),
	}}
}

func (j judge) Forecast() *api.Forecast {
	if !j.policyScales() {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictAutoscaled, By: policyName, Remedy: j.removePolicy(),
		Message: fmt.Sprintf("from %d, the fleet's policy %s; it leaves spec.replicas as it is", j.wantedCount(), j.policyEffect()),
	}
}

func (j judge) policySection() api.Section {
	section := api.Section{Title: "Who decides the count"}
	switch j.mode() {
	case "":
		section.Lines = []string{"The fleet has no capacity policy, so spec.replicas decides."}
		return section
	case modeExternal:
		section.Lines = []string{
			"Mode External: spec.replicas decides, for one writer such as an HPA. The policy's other fields are ignored.",
			"Every step of a shrink waits for metrics which show that the rest can carry the load.",
		}
		return section
	case modeScaleOut, modeAutomatic:
		section.Lines = []string{fmt.Sprintf("Mode %s: a new spec.replicas is applied once, and then the policy %s. It runs %d, and spec.replicas is %d.",
			j.mode(), j.policyEffect(), j.runningCount(), j.Target.Desired())}
	default:
		section.Lines = []string{"Mode Shadow: the policy only recommends. A new spec.replicas is applied, and otherwise the fleet keeps the count that it has."}
	}
	low, high := j.Spec.Capacity.bounds()
	section.Lines = append(section.Lines, fmt.Sprintf("The bounds %d-%d hold for the policy alone: a count set by hand may lie outside them.", low, high))
	return section
}
