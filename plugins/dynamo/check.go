package dynamo

import (
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
)

// judge holds what the rules look at: a component at the count that it has, or would have.
type judge struct {
	place
	s     *framework.Snapshot
	t     *framework.Target
	c     *framework.Change
	count int32
}

func newJudge(s *framework.Snapshot, t *framework.Target, c *framework.Change) judge {
	return judge{locate(s, t.Object, t.Ref.Component), s, t, operator.ChangeOf(s, t, c), c.Count(t)}
}

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if parent, found := parentOf(s, t); found {
		return parent.Check(t, c, parent.remedy(s, t, c))
	}
	if t.Kind != p {
		return nil
	}
	j := newJudge(s, t, c)
	if ignored := j.ignoredAdapter(); j.component == nil || len(ignored) > 0 {
		return ignored
	}
	if operator.Replaced(s, t.Object) {
		return j.stuckAdapter()
	}
	findings := slices.Concat(j.validCount(), j.stuckAdapter(), j.autoscalerMinimum())
	if j.Multinode != nil && operator.Moves(j.c) && j.count > 0 {
		findings = append(findings, ruleInstanceLayout.Raise("", "the count is of whole instances: %s", j.layout(j.count)))
	}
	// The faults of a graph's manifest are reported once, for the graph and not for an adapter beside it.
	if t.Object == j.owner || !operator.IsManifest(s, t.Object) {
		findings = append(findings, operator.RefuseIf(j.c, false, slices.Concat(j.multinode(), j.roles(), j.againstLive())...)...)
	}
	return findings
}

// at places a finding on a field of the component.
func (j judge) at(finding api.Finding, path ...string) api.Finding {
	return operator.At(j.s, j.owner, finding, j.field(path...)...)
}

func (j judge) validCount() []api.Finding {
	minimum, field := j.minAvailable()
	var finding api.Finding
	switch {
	case j.count < 0:
		finding = framework.RuleInvalidCount.Raise("choose 0 or more", "%s cannot have %d instances", j.Name, j.count)
	case j.single() && j.count != 1:
		finding = framework.RuleInvalidCount.Raise("leave the count at 1",
			"%s is an endpoint picker with an eppConfig, which runs exactly 1 instance, not %d", j.Name, j.count)
	case j.belowMinAvailable(j.count):
		finding = ruleBelowMinAvailable.Raise(operator.ScaleTo(j.s, j.t, "for the fewest that it can run", minimum),
			"%s has %s %d, so its count must be 0 or at least %d, not %d", j.Name, field, minimum, minimum, j.count)
		if j.adapter != nil {
			finding.Message += "; its adapter takes such a count, but the graph never does"
		}
	default:
		return nil
	}
	return operator.RefuseIf(j.c, operator.Moves(j.c), finding)
}

// autoscalerMinimum is silent on a minimum of 0, which may be an idle count that stands apart from the range.
func (j judge) autoscalerMinimum() []api.Finding {
	name, bounds := operator.AutoscalerRange(j.t, j.c)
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
	case slices.Contains([]string{"frontend", "planner", "epp"}, j.Type):
		return []api.Finding{j.at(ruleInvalidMultinode.Raise("remove multinode",
			"%s has the type %s, and only worker, prefill and decode can be multinode", j.Name, j.Type), "multinode")}
	default:
		return nil
	}
}

// againstLive finds what the operator's webhook would hold against applying a manifest.
func (j judge) againstLive() []api.Finding {
	live := j.live()
	if live == nil {
		return nil
	}
	var findings []api.Finding
	if live.nodeCount() != j.nodeCount() {
		findings = append(findings, j.at(ruleNodeCountImmutable.Raise(
			"keep the live layout and change replicas, or create the component again under another name",
			"%s has %s in the cluster and %s in the manifest, and that cannot change", j.Name, live.nodes(), j.nodes()), "multinode", "nodeCount"))
	}
	if live.optsIn && j.optsIn && j.Replicas != nil && *j.Replicas != live.replicas() {
		scale := j.s.Styrmin("scale", j.t, fmt.Sprintf("--replicas=%d", *j.Replicas))
		findings = append(findings, j.at(ruleAdapterOwnsCount.Raise(framework.Remedy("to set it through the adapter first", scale),
			"the manifest changes %s from %d to %d, but its scaling adapter owns that count", j.Name, live.replicas(), *j.Replicas), "replicas"))
	}
	return findings
}

func (j judge) live() *component {
	if framework.KindOf(j.owner) == standaloneKind {
		if live := operator.Live[standalone](j.s, j.owner); live != nil {
			return live.component()
		}
	} else if live := operator.Live[graph](j.s, j.owner); live != nil {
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
