// Package room predicts whether the pods of a count will be created and scheduled.
// It checks admission, ResourceQuotas and LimitRanges, and node capacity.
package room

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

var (
	ruleQuota = framework.Rule{
		Code: "QUOTA_EXCEEDED", Severity: api.SeverityError, Passing: true,
		Meaning: "A ResourceQuota has no room for the pods or volume claims of the count, or demands a request or limit that the pods lack, " +
			"or a LimitRange refuses them. The count would be accepted, and the pods never created. " +
			"It is a warning for a live count that does not grow, " +
			"and where the pods fit once terminating ones are gone or without injected containers.",
		Advice: "Raise the quota, give the pods the requests and limits that the message names, or choose the count that fits.",
	}
	ruleSurge = framework.Rule{
		Code: "NO_ROOM_FOR_SURGE", Severity: api.SeverityWarning,
		Meaning: "The count fits, but the extra pods of the next rollout do not. The rollout is then slower, and it stalls if no extra pod " +
			"fits and `maxUnavailable` is 0. It is a warning where a growing count meets a quota, else info.",
		Advice: "Leave room for the surge, or let the rollout remove a pod first: `maxSurge: 0` with `maxUnavailable: 1`.",
	}
	rulePodDenied = framework.Rule{
		Code: "POD_ADMISSION_DENIED", Severity: api.SeverityWarning,
		Meaning: "New pods would be refused: by Pod Security, for a missing ServiceAccount or class, or by a policy or webhook. " +
			"A raise would add none, and stopped pods would not come back. " +
			"It is info where the policy cannot be read, and so may treat the controller otherwise than you.",
		Advice: "Change the pod template, or what the message names, before you raise or stop the workload.",
	}
	ruleMaxUnreachable = framework.Rule{
		Code: "AUTOSCALER_MAX_UNREACHABLE", Severity: api.SeverityWarning, Inventory: true,
		Meaning: "`check` finds that an autoscaler could not reach its maximum. " +
			"It is a warning where a quota stops it short, and info where today's nodes do.",
		Advice: "Raise the quota, add nodes, or lower the maximum. `capacity` judges all the maxima together.",
	}
	ruleClaimReused = framework.Rule{
		Code: "VOLUME_CLAIM_REUSED", Severity: api.SeverityInfo,
		Meaning: "A new replica mounts the volume claim that an earlier one left behind, " +
			"so it starts with old data and must run where that volume is.",
		Advice: "To start it afresh, delete the claim before you raise the count.",
	}
)

type plugin struct{}

var (
	_ framework.Prefetcher   = plugin{}
	_ framework.Checker      = plugin{}
	_ framework.JointChecker = plugin{}
	_ framework.Explainer    = plugin{}
	_ framework.Auditor      = plugin{}
	_ extension.Sizer        = plugin{}
)

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "room" }

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{ruleQuota, ruleSurge, scheduling.Rule, rulePodDenied, ruleMaxUnreachable, ruleClaimReused}
}

// Prefetch reads only under `check`, the one command that checks every target against the quotas.
func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	quotas, ranges := quotasOf(namespace), scheduling.LimitRangesOf(namespace)
	quotas.Inventory, ranges.Inventory = true, true
	return []framework.Query{quotas, ranges}
}

// isAudit says whether the command is `check`, or runs on manifests alone.
// It tells by making an Inventory read, which every other command skips.
func isAudit(s *framework.Snapshot, t *framework.Target) bool {
	query := quotasOf(t.Ref.Namespace)
	query.Inventory, query.Optional = true, true
	_, read := s.Objects(query)
	return read.State != framework.Skipped || s.Origin(nil) == framework.Manifest
}

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	return slices.Concat(checkQuota(s, t, c), checkAdmission(s, t, c),
		checkCapacity(s, t, c), checkKeptClaims(s, t, c), checkMaximum(s, t, c))
}

// surge returns the extra replicas of a rollout at a count.
func surge(shape *framework.Shape, count int32) int64 {
	if shape.Surge == nil || count == 0 {
		return 0
	}
	return int64(shape.Surge(count))
}

// moreReplicas formats a number of additional replicas, such as "2 more pods" or "2 more replicas of 3 pods".
func moreReplicas(replicas, size int64) string {
	replicas = max(replicas, 0)
	if size == 1 {
		return phrase.Count(replicas, "more pod")
	}
	return phrase.Count(replicas, "more replica") + " of " + phrase.Count(size, "pod")
}
