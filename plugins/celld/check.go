package celld

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// judge holds what the rules look at: a fleet at the count that it has, or would have.
type judge struct {
	*fleet
	operatorbase.Case
}

func newJudge(c operatorbase.Case) operatorbase.Judge {
	return judge{framework.As[fleet](c.Snapshot, c.Target.Object), c}
}

func (j judge) Check() []api.Finding {
	var settings []api.Finding
	if !j.Replaced() {
		settings = j.RefuseIf(false, slices.Concat(j.placement(), j.policyBounds(), j.sizing(), j.shutdown())...)
	}
	if refusal := j.validCount(); len(refusal) > 0 {
		return append(refusal, settings...)
	}
	return slices.Concat(settings, j.autoscalerRange(), j.preview(), j.policyInForce(), j.pause(), j.blocked(), j.checkCapacity())
}

// at sets a finding's file and line to those of a field of the spec.
func (j judge) at(finding api.Finding, path ...string) api.Finding {
	return j.Snapshot.Place(j.Target.Object, finding, slices.Concat([]string{"spec"}, path)...)
}

func (j judge) validCount() []api.Finding {
	zones := j.Spec.Placement.AZCount
	switch {
	case j.Count < 1 || j.Count > maxReplicas:
		return []api.Finding{framework.RuleInvalidCount.Raise(fmt.Sprintf("choose a count from %d to %d", max(zones, 1), maxReplicas),
			"a CelldFleet has 1 to %d members, so it cannot have %d", maxReplicas, j.Count)}
	case j.Count < zones:
		return j.RefuseIf(j.Change.Moves(), ruleBelowAZCount.Raise(j.ScaleTo("for one member in each zone", zones),
			"%s cannot cover placement.azCount of %d (%s)", phrase.Count(j.Count, "member"), zones, strings.Join(j.Spec.Placement.Zones, ", ")))
	default:
		return nil
	}
}

// autoscalerRange warns if an autoscaler's bounds include counts that the CRD rejects.
func (j judge) autoscalerRange() []api.Finding {
	name, bounds := j.AutoscalerRange()
	least := max(j.Spec.Placement.AZCount, 1)
	if bounds == nil || (bounds.Min >= least && bounds.Max <= maxReplicas) {
		return nil
	}
	rule := ruleInvalidSizing
	if bounds.Min < least {
		rule = ruleBelowAZCount
	}
	return []api.Finding{phrase.As(api.SeverityWarning, rule.Raise(fmt.Sprintf("keep the bounds of %s within %d-%d", name, least, maxReplicas),
		"%s allows %d-%d, and the fleet refuses every count outside %d-%d", name, bounds.Min, bounds.Max, least, maxReplicas))}
}

func (j judge) preview() []api.Finding {
	owner := previewOf(j.Target.Object)
	if owner == "" || !j.Change.Moves() || j.Change.Restores {
		return nil
	}
	return []api.Finding{controlled.Rule.Raise("create a fleet of its own for another count",
		"%s made this fleet, and blocks itself with FleetDrift once the fleet's spec differs", owner)}
}

func (j judge) placement() []api.Finding {
	p, region := j.Spec.Placement, j.Spec.Storage.Region
	var findings []api.Finding
	raise := func(finding api.Finding, path ...string) {
		findings = append(findings, j.at(finding, slices.Concat([]string{"placement"}, path)...))
	}
	if len(p.Zones) < 1 || len(p.Zones) > maxZones {
		raise(ruleInvalidPlacement.Raise("list 1 to 6 zones", "placement.zones lists %s", phrase.Count(len(p.Zones), "zone")), "zones")
		return findings
	}
	if int(p.AZCount) != len(p.Zones) {
		raise(ruleInvalidPlacement.Raise(fmt.Sprintf("set azCount to %d", len(p.Zones)),
			"placement.azCount is %d, but placement.zones lists %s", p.AZCount, phrase.Count(len(p.Zones), "zone")), "azCount")
	}
	for i, zone := range p.Zones {
		if slices.Index(p.Zones, zone) < i {
			raise(ruleInvalidPlacement.Raise("list each zone once", "placement.zones lists %s twice", zone), "zones", strconv.Itoa(i))
		} else if !inRegion(zone, region) {
			raise(ruleInvalidPlacement.Raise("name a zone such as "+region+"a, or correct storage.region",
				"zone %q is not storage.region %q plus one lower-case letter", zone, region), "zones", strconv.Itoa(i))
		}
	}
	if !p.strict() && p.Mode != "Relaxed" {
		raise(ruleInvalidPlacement.Raise("choose Strict or Relaxed", "placement.mode is %q", p.Mode), "mode")
	}
	if live := operatorbase.Live[fleet](j.Snapshot, j.Target.Object); live != nil && live.Spec.Placement.String() != p.String() {
		raise(ruleInvalidPlacement.Raise("keep the live placement, or create a new fleet",
			"placement is %s in the cluster and %s in the manifest, and it cannot change", live.Spec.Placement, p))
	}
	return findings
}

func (p placement) String() string { return p.mode() + " in " + strings.Join(p.Zones, ", ") }

func inRegion(zone, region string) bool {
	letter, found := strings.CutPrefix(zone, region)
	return found && len(letter) == 1 && 'a' <= letter[0] && letter[0] <= 'z'
}

func (j judge) pause() []api.Finding {
	if !j.Spec.Maintenance.Paused {
		return nil
	}
	finding := rulePaused.Raise(j.Patch("to end the pause", `{"spec":{"maintenance":{"paused":false}}}`),
		"maintenance.paused is set, so the operator applies no count until the pause ends")
	if applied := j.Status.AppliedReplicas; applied > 0 && applied != j.wantedCount() {
		finding.Message += fmt.Sprintf("; the fleet stays at %d instead of %d", applied, j.wantedCount())
	} else if !j.Change.Moves() {
		finding.Severity = api.SeverityInfo
	}
	return []api.Finding{j.at(finding, "maintenance", "paused")}
}

// wantedCount is the count that the fleet would run. The operator applies a new count even under a capacity policy.
func (j judge) wantedCount() int32 {
	if j.Change.Moves() {
		return j.Count
	}
	return j.runningCount()
}

func (j judge) blocked() []api.Finding {
	condition := j.blockingCondition()
	if condition == nil || j.Spec.Maintenance.Paused {
		return nil
	}
	return []api.Finding{ruleBlocked.Raise(operatorbase.Describe(j.Snapshot, j.Target.Object),
		"the operator holds the fleet at %d with the reason %s: %q", j.Status.AppliedReplicas, condition.Reason, condition.Message)}
}
