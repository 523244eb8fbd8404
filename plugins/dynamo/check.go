package dynamo

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
)

// judge holds what the rules look at: a component at the count that it has, or would have.
type judge struct {
	location
	operatorbase.Case
}

func newJudge(c operatorbase.Case) judge {
	return judge{locate(c.Snapshot, c.Target.Object, c.Target.Ref.Component), c}
}

func (j judge) Check() []api.Finding {
	if ignored := j.ignoredAdapter(); j.component == nil || len(ignored) > 0 {
		return ignored
	}
	if j.Replaced() {
		return j.stuckAdapter()
	}
	findings := slices.Concat(j.validCount(), j.stuckAdapter(), j.autoscalerMinimum(), j.plannerManaged())
	if j.Multinode != nil && j.Change.Moves() && j.Count > 0 {
		findings = append(findings, ruleInstanceLayout.Raise("", "the count is of whole instances: %s", j.layout(j.Count)))
	}
	// The faults of a graph's manifest are reported once, for the graph and not for an adapter beside it.
	if object := j.Target.Object; object == j.owner || j.Snapshot.Origin(object) != framework.Manifest {
		findings = append(findings, j.RefuseIf(false, slices.Concat(j.multinode(), j.roles(), j.againstLive())...)...)
	}
	return findings
}

// at sets a finding's file and line to those of a field of the component.
func (j judge) at(finding api.Finding, path ...string) api.Finding {
	return j.Snapshot.Place(j.owner, finding, j.field(path...)...)
}

func (j judge) validCount() []api.Finding {
	minimum, field := j.minAvailable()
	var finding api.Finding
	switch {
	case j.Count < 0:
		finding = framework.RuleInvalidCount.Raise("choose 0 or more", "%s cannot have %d instances", j.Name, j.Count)
	case j.isEndpointPicker() && j.Count != 1:
		finding = framework.RuleInvalidCount.Raise("leave the count at 1",
			"%s is an endpoint picker with an eppConfig, which runs exactly 1 instance, not %d", j.Name, j.Count)
	case j.componentType() == "lpx" && j.Count == 0:
		finding = framework.RuleInvalidCount.Raise("choose 1 or more", "%s has the type lpx, which cannot have 0 instances", j.Name)
	case j.belowMinAvailable(j.Count):
		finding = ruleBelowMinAvailable.Raise(j.ScaleTo("for the fewest that it can run", minimum),
			"%s has %s %d, so its count must be 0 or at least %d, not %d", j.Name, field, minimum, minimum, j.Count)
		if j.adapter != nil {
			finding.Message += "; its adapter takes such a count, but the graph never does"
		}
	default:
		return nil
	}
	return j.RefuseIf(j.Change.Moves(), finding)
}

// autoscalerMinimum warns if an autoscaler may go below minAvailable. It accepts a minimum of 0, which may be an idle
// count and not the low end of the range.
func (j judge) autoscalerMinimum() []api.Finding {
	name, bounds := j.AutoscalerRange()
	if bounds == nil || !j.belowMinAvailable(bounds.Min) {
		return nil
	}
	minimum, field := j.minAvailable()
	finding := ruleBelowMinAvailable.Raise(fmt.Sprintf("raise the minimum of %s to %d", name, minimum),
		"%s may go down to %d, which the graph never takes: %s has %s %d", name, bounds.Min, j.Name, field, minimum)
	finding.Severity = api.SeverityWarning
	return []api.Finding{finding}
}

func (j judge) multinode() []api.Finding {
	switch {
	case j.Multinode == nil:
		return nil
	case j.nodeCount() < defaultNodeCount:
		return []api.Finding{j.at(ruleInvalidMultinode.Raise("remove multinode to run one pod per instance",
			"%s has multinode.nodeCount %d, and the least is 2", j.Name, j.nodeCount()), "multinode", "nodeCount")}
	// Earlier releases accepted multinode on a component with no type, and such live objects stay valid.
	case !j.mayBeMultinode() && (j.componentType() != "" || j.Snapshot.Origin(j.owner) == framework.Manifest):
		return []api.Finding{j.at(ruleInvalidMultinode.Raise("remove multinode, or correct the type",
			"%s has the type %s, and only worker, prefill and decode can be multinode", j.Name, cmp.Or(j.componentType(), "(none)")), "multinode")}
	default:
		return nil
	}
}

// againstLive reports the differences from the live object for which the operator's webhook would reject a manifest.
func (j judge) againstLive() []api.Finding {
	live := j.live()
	if live == nil {
		return nil
	}
	var findings []api.Finding
	// The webhook allows removing multinode from a type that may not have it.
	removesInvalid := j.Multinode == nil && !live.mayBeMultinode()
	if live.nodeCount() != j.nodeCount() && !removesInvalid {
		findings = append(findings, j.at(ruleNodeCountImmutable.Raise(
			"keep the live layout and change replicas, or create the component again under another name",
			"%s has %s in the cluster and %s in the manifest, and that cannot change", j.Name, live.nodes(), j.nodes()), "multinode", "nodeCount"))
	}
	adapterOwnsCount := live.optsIn && j.optsIn
	if adapterOwnsCount && j.Replicas != nil && *j.Replicas != live.replicas() {
		scale := j.Snapshot.Styrmin("scale", j.Target, fmt.Sprintf("--replicas=%d", *j.Replicas))
		findings = append(findings, j.at(ruleAdapterOwnsCount.Raise(framework.Remedy("to set it through the adapter first", scale),
			"the manifest changes %s from %d to %d, but its scaling adapter owns that count", j.Name, live.replicas(), *j.Replicas), "replicas"))
	}
	return findings
}

func (j judge) live() *component {
	if framework.KindOf(j.owner) == standaloneKind {
		if live := operatorbase.Live[standalone](j.Snapshot, j.owner); live != nil {
			return live.component()
		}
	} else if live := operatorbase.Live[graph](j.Snapshot, j.owner); live != nil {
		return live.component(j.Name)
	}
	return nil
}

func (m *component) nodes() string {
	if m.Multinode == nil {
		return "no multinode"
	}
	return fmt.Sprintf("nodeCount %d", m.nodeCount())
}
