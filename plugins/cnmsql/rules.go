package cnmsql

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleBelowSync = framework.Rule{
		Code: "MYSQL_BELOW_SYNC_REPLICAS", Severity: api.SeverityError,
		Meaning: "A cnmsql Cluster's count is not above `spec.maxSyncReplicas`, or that is below `spec.minSyncReplicas`. " +
			"Only a webhook enforces this, and the scale subresource skips it.",
		Advice: "Keep one more instance than `maxSyncReplicas`, or lower that field first.",
	}
	ruleStranded = framework.Rule{
		Code: "MYSQL_PRIMARY_STRANDED", Severity: api.SeverityError,
		Meaning: "The ordinal of the current or the target primary is above the count. The operator keeps that pod, " +
			"but no longer observes it and deletes its ServiceAccount. Later releases do so only under Group Replication. " +
			"It is a warning where the pods do not show which release runs.",
		Advice: "Switch over to a low ordinal with `kubectl cnmsql promote`, then scale.",
	}
	ruleSwitches = framework.Rule{
		Code: "MYSQL_PRIMARY_SWITCHES", Severity: api.SeverityWarning,
		Meaning: "The ordinal of the primary is above the count, so the operator makes a planned switchover before it removes that instance.",
		Advice:  "Choose a moment when writes may pause.",
	}
	ruleQuorum = framework.Rule{
		Code: "MYSQL_QUORUM_AT_RISK", Severity: api.SeverityError,
		Meaning: "A Group Replication cluster is shrunk to 1. The operator takes the count, removes no member, and only logs why.",
		Advice:  "Keep at least 2 members, and 3 to survive a failure.",
	}
	ruleRestarts = framework.Rule{
		Code: "MYSQL_PRIMARY_RESTARTS", Severity: api.SeverityError,
		Meaning: "The count goes to or from 1 while `spec.enableSwitchoverOnDrain` is on, as it is by default. " +
			"Under an early release that changes the pod template, so the operator deletes the primary's pod and makes a new one. " +
			"It is a warning where the pods do not show which release runs.",
		Advice: "Choose a moment when writes may pause, and pass `--allow=MYSQL_PRIMARY_RESTARTS`.",
	}
	ruleNoGain = framework.Rule{
		Code: "MYSQL_NO_FAULT_TOLERANCE_GAIN", Severity: api.SeverityWarning,
		Meaning: "A Group Replication cluster gets an even count, which survives no more failures than the odd count below it. " +
			"It is info for a count that is not being changed.",
		Advice: "Choose an odd count, unless the member is only there to serve reads.",
	}
	ruleUnhealthy = framework.Rule{
		Code: "MYSQL_UNHEALTHY", Severity: api.SeverityWarning, Passing: true,
		Meaning: "The operator reports a failed or diverged instance, broken replication, or the phase `Blocked` or `FullOutage`.",
		Advice:  "Mend the instance that is named. New instances are added only behind ready ones.",
	}
	ruleNoStabilization = framework.Rule{
		Code: "MYSQL_HPA_NO_STABILIZATION", Severity: api.SeverityWarning,
		Meaning: "An HPA on a cnmsql Cluster has no scale-up stabilisation window, so a short spike starts a full clone of the primary.",
		Advice:  "Set `spec.behavior.scaleUp.stabilizationWindowSeconds` to about the time that a clone takes.",
	}
	ruleUnsafeMinimum = framework.Rule{
		Code: "MYSQL_HPA_UNSAFE_MINIMUM", Severity: api.SeverityWarning,
		Meaning: "An autoscaler may shrink a cnmsql Cluster to a count that `scale` would refuse. Nothing checks the autoscaler's writes.",
		Advice:  "Raise the autoscaler's minimum to the count that the remedy gives.",
	}
	ruleEvictsPrimary = framework.Rule{
		Code: "MYSQL_VPA_EVICTS_PRIMARY", Severity: api.SeverityWarning,
		Meaning: "A VPA in mode `Recreate` or `Auto` resizes a cnmsql Cluster by evicting its pods. " +
			"That takes the primary down or, where its PodDisruptionBudget forbids it, never resizes it.",
		Advice: "Use the mode `InPlaceOrRecreate` (Kubernetes 1.33 or later), or `Initial`.",
	}
)

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{
		ruleBelowSync, ruleStranded, ruleSwitches, ruleQuorum, ruleRestarts, ruleNoGain, ruleUnhealthy,
		ruleNoStabilization, ruleUnsafeMinimum, ruleEvictsPrimary,
	}
}
