package dynamo

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleBelowMinAvailable = framework.Rule{
		Code: "DYNAMO_BELOW_MIN_AVAILABLE", Severity: api.SeverityError,
		Meaning: "A Dynamo component's count is above 0 and below its `minAvailable`. The graph rejects that count. " +
			"A scaling adapter takes it all the same, and then retries without end. It is a warning for an autoscaler whose minimum is that low.",
		Advice: "Choose 0, or at least `minAvailable`, which cannot be changed.",
	}
	ruleRoleReplicas = framework.Rule{
		Code: "DYNAMO_ROLE_REPLICAS", Severity: api.SeverityError,
		Meaning: "The `roles` of a multinode component are not one `leader` with 1 replica and one `worker` with `nodeCount - 1`.",
		Advice:  "Correct the role, or leave its `replicas` out to get the default. For more pods, raise the component's `replicas`.",
	}
	ruleRoleNotScalable = framework.Rule{
		Code: "DYNAMO_ROLE_NOT_SCALABLE", Severity: api.SeverityError, Final: true,
		Meaning: "`--component` names a role. A role's count is its share of one instance, and only whole instances are scaled.",
		Advice:  "Scale the component.",
	}
	ruleNodeCountImmutable = framework.Rule{
		Code: "DYNAMO_NODE_COUNT_IMMUTABLE", Severity: api.SeverityError,
		Meaning: "Under `check -f --live`, a manifest changes a component's `multinode.nodeCount`, or adds or removes `multinode`.",
		Advice:  "Keep the live value, or create the component again under another name.",
	}
	ruleInvalidMultinode = framework.Rule{
		Code: "DYNAMO_INVALID_MULTINODE", Severity: api.SeverityError,
		Meaning: "`multinode.nodeCount` is below 2, or `multinode` is set on a component whose type is not worker, prefill or decode.",
		Advice:  "Remove `multinode` for a component of one pod per instance.",
	}
	ruleAdapterOwnsCount = framework.Rule{
		Code: "DYNAMO_ADAPTER_OWNS_COUNT", Severity: api.SeverityError,
		Meaning: "Under `check -f --live`, a graph's manifest sets another count for a component whose scaling adapter owns it. " +
			"The operator's webhook rejects that.",
		Advice: "Set the count through the adapter, with `scale`.",
	}
	ruleAdapterIgnored = framework.Rule{
		Code: "DYNAMO_ADAPTER_IGNORED", Severity: api.SeverityError,
		Meaning: "A scaling adapter's graph or component does not exist, or has not opted in, so its count has no effect. " +
			"It is a warning while the count is not being changed.",
		Advice: "Scale the component in its graph, or delete the adapter.",
	}
	ruleAdapterStuck = framework.Rule{
		Code: "DYNAMO_ADAPTER_STUCK", Severity: api.SeverityWarning, Passing: true,
		Meaning: "A scaling adapter holds a count that its graph has not taken, and has recorded `UpdateFailed`, or a wait has run out.",
		Advice:  "Set a count that the graph accepts. With no event, see whether the operator runs.",
	}
	rulePlannerManaged = framework.Rule{
		Code: "DYNAMO_PLANNER_MANAGED", Severity: api.SeverityWarning,
		Meaning: "A count is set by hand on a prefill or decode component of a graph that runs the Planner, which replaces it at its next adjustment.",
		Advice:  "Change the Planner's settings, or stop its component first.",
	}
	ruleInstanceLayout = framework.Rule{
		Code: "DYNAMO_MULTINODE", Severity: api.SeverityInfo,
		Meaning: "The count of a multinode component is one of instances. The message gives the pods that it comes to.",
		Advice:  "Nothing needs doing.",
	}
)

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{
		ruleBelowMinAvailable, ruleRoleReplicas, ruleRoleNotScalable, ruleNodeCountImmutable, ruleInvalidMultinode,
		ruleAdapterOwnsCount, ruleAdapterIgnored, ruleAdapterStuck, rulePlannerManaged, ruleInstanceLayout,
	}
}
