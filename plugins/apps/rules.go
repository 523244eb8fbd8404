package apps

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuckpods"
)

var (
	ruleDeletesVolumes = framework.Rule{
		Code: "SCALE_DOWN_DELETES_VOLUMES", Severity: api.SeverityError,
		Meaning: "A StatefulSet with `persistentVolumeClaimRetentionPolicy.whenScaled: Delete` is being scaled down, " +
			"which deletes the volume claims of the pods that go.",
		Advice: "Set `whenScaled: Retain` first, or allow the finding if the data is disposable.",
	}
	ruleRolloutStalled = framework.Rule{
		Code: "ROLLOUT_STALLED", Severity: api.SeverityWarning, Passing: true,
		Meaning: "A rollout has passed its progress deadline, or the pods of its new revision are stuck. " +
			"Raising the count of such a Deployment adds broken pods too.",
		Advice: "Fix the new revision, or roll back with `kubectl rollout undo`.",
	}
	ruleReplicaFailure = framework.Rule{
		Code: "REPLICA_FAILURE", Severity: api.SeverityWarning, Passing: true,
		Meaning: "The API server refuses to create or delete the workload's pods, usually for a quota or an admission policy.",
		Advice:  "Remove the cause that the message quotes. The controller retries by itself.",
	}
	ruleSelectorOverlap = framework.Rule{
		Code: "SELECTOR_OVERLAP", Severity: api.SeverityWarning,
		Meaning: "One workload's selector also matches another's pods. The controllers keep their pods apart, " +
			"but an autoscaler that goes by that selector measures both.",
		Advice: "Add a label that tells them apart. A selector cannot be edited, so the workload has to be created again.",
	}
	ruleNoHistory = framework.Rule{
		Code: "NO_ROLLBACK_HISTORY", Severity: api.SeverityWarning,
		Meaning: "`revisionHistoryLimit` is 0, so no old revision is kept to roll back to.",
		Advice:  "Raise the limit. An old revision holds a template and runs no pods.",
	}
	ruleBudgetBlocks = framework.Rule{
		Code: "PDB_BLOCKS_EVICTION", Severity: api.SeverityWarning,
		Meaning: "At this count a PodDisruptionBudget allows no eviction even when every pod is healthy, so node drains hang. " +
			"A budget does not stop the scale-down itself.",
		Advice: "Run more replicas, or give the budget `maxUnavailable: 1`.",
	}
	ruleSharedVolume = framework.Rule{
		Code: "SHARED_RWO_VOLUME", Severity: api.SeverityWarning,
		Meaning: "Several replicas mount one claim that only a single node, or a single pod, can use.",
		Advice:  "Run one replica, use a `ReadWriteMany` claim, or give each pod a claim of its own with a StatefulSet.",
	}
)

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{
		controlled.Rule, controlled.RuleDiffers, ruleDeletesVolumes, ruleRolloutStalled, ruleReplicaFailure, ruleSelectorOverlap, ruleNoHistory,
		stuckpods.RulePending, stuckpods.RuleNotReady, stuckpods.RuleTerminating, ruleBudgetBlocks, ruleSharedVolume, ruleEmptyCount,
	}
}
