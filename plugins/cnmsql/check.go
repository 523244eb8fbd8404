package cnmsql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// judge holds what the rules look at: a cluster at the count that it has, or would have.
type judge struct {
	*cluster
	operatorbase.Case
}

func newJudge(c operatorbase.Case) operatorbase.Judge {
	return judge{framework.As[cluster](c.Snapshot, c.Target.Object), c}
}

func (j judge) Check() []api.Finding {
	if j.Count < 1 {
		return []api.Finding{framework.RuleInvalidCount.Raise("choose 1 or more",
			"a cnmsql Cluster needs at least 1 instance, so it cannot have %d", j.Count)}
	}
	return slices.Concat(j.syncReplicas(), j.stranded(), j.quorum(), j.restart(), j.faultTolerance(), j.health(),
		j.stabilization(), j.autoscalerMinimum(), j.eviction())
}

func (j judge) syncReplicas() []api.Finding {
	low, high := j.Spec.MinSyncReplicas, j.Spec.MaxSyncReplicas
	if (j.Count > high && low <= high) || j.Replaced() {
		return nil
	}
	if j.Count > high {
		mend := j.Patch("to make them agree", fmt.Sprintf(`{"spec":{"minSyncReplicas":%d}}`, high))
		finding := ruleBelowSync.Raise(mend, "maxSyncReplicas is %d, below minSyncReplicas of %d, which the operator's webhook rejects", high, low)
		return j.RefuseIf(false, j.Snapshot.Place(j.Target.Object, finding, "spec", "minSyncReplicas"))
	}
	replicas := j.Count - 1
	lower := fmt.Sprintf(`{"spec":{"minSyncReplicas":%d,"maxSyncReplicas":%d}}`, min(low, replicas), replicas)
	remedy := j.ScaleTo("to keep enough replicas", high+1) + "\n" +
		j.Patch("or, to ask for fewer acknowledgements", lower)
	return j.RefuseIf(j.Change.Shrinks(), ruleBelowSync.Raise(remedy,
		"maxSyncReplicas is %d, which takes at least %d instances; at %d the operator's webhook rejects every edit of the Cluster%s",
		high, high+1, j.Count, j.semiSyncEffect()))
}

func (j judge) semiSyncEffect() string {
	semiSync, replicas := j.Spec.MySQL.SemiSync, j.Count-1
	switch {
	case !semiSync.Enabled || replicas >= j.Spec.MinSyncReplicas:
		return ""
	case semiSync.DataDurability == "required":
		return fmt.Sprintf(", and writes wait in vain for %s from %s until timeoutMillis, and then go on without that durability",
			phrase.Count(j.Spec.MinSyncReplicas, "acknowledgement"), phrase.Count(replicas, "replica"))
	case replicas == 0:
		return ", and no replica is left to acknowledge a write"
	default:
		return fmt.Sprintf(", and a write is acknowledged by %s instead of %d", phrase.Count(replicas, "replica"), j.Spec.MinSyncReplicas)
	}
}

func (j judge) stranded() []api.Finding {
	if j.highestPrimary() <= j.Count {
		return nil
	}
	role, primary := "the primary", j.Status.CurrentPrimary
	if j.ordinal(primary) <= j.Count {
		role, primary = "the target of a switchover", j.Status.TargetPrimary
	}
	above := fmt.Sprintf("%s is %s, and a count of %d ends at %s", role, primary, j.Count, j.instance(j.Count))
	if j.switchesOver() {
		return []api.Finding{ruleSwitches.Raise("choose a moment when writes may pause for a switchover",
			"%s; the operator switches over to an instance that stays, and then removes that pod", above)}
	}
	finding := ruleStranded.Raise(j.strandedRemedy(), "%s; the operator keeps that pod but loses sight of it, %s", above, j.strandedEffect())
	if !j.groupReplication() && j.release() == releaseUnknown {
		finding.Severity = api.SeverityWarning
		finding.Message += ", unless it is a later release, which switches over first"
	}
	return j.RefuseIf(j.Change.Shrinks(), finding)
}

func (j judge) strandedEffect() string {
	switch {
	case j.groupReplication():
		return "and deletes its ServiceAccount"
	case j.Count == 1:
		return "and with one instance it never fails over"
	case j.Spec.FailoverDelay > 0:
		return fmt.Sprintf("and starts an unplanned failover after %ds", j.Spec.FailoverDelay)
	default:
		return "and starts an unplanned failover"
	}
}

func (j judge) strandedRemedy() string {
	if j.highestPrimary() > j.Target.Desired() {
		return j.ScaleTo("to bring the primary back in sight", j.highestPrimary())
	}
	if target := j.ordinal(j.Status.TargetPrimary); target > 0 && target <= j.Count {
		return fmt.Sprintf("wait until the switchover to %s has finished", j.Status.TargetPrimary)
	}
	for ordinal := int32(1); ordinal <= j.Count; ordinal++ {
		name := j.instance(ordinal)
		if name == j.Status.CurrentPrimary {
			return "wait until the switchover has finished, then " + j.promote("switch back", name)
		}
		if j.trouble(name) == "" && !slices.Contains(j.Status.FencedInstances, name) {
			return j.promote("to switch over first", name)
		}
	}
	return fmt.Sprintf("no instance up to %s is fit to be promoted: mend one first", j.instance(j.Count))
}

func (j judge) promote(purpose, instance string) string {
	return framework.Remedy(purpose, j.Snapshot.Kubectl(j.Namespace, "cnmsql", "promote", j.Name, instance))
}

func (j judge) quorum() []api.Finding {
	if !j.groupReplication() || j.Count > 1 {
		return nil
	}
	if j.Change.Shrinks() {
		return []api.Finding{ruleQuorum.Raise(j.ScaleTo("for the smallest group that it shrinks to", 2),
			"Group Replication cannot shrink from %d to 1: the operator silently removes no member, "+
				"but deletes the ServiceAccounts of the other %d and the group's PodDisruptionBudget", j.Change.From, j.Change.From-1)}
	}
	left := j.leftBehind()
	if len(left) == 0 {
		return nil
	}
	return j.RefuseIf(false, ruleQuorum.Raise(j.ScaleTo("to take them back in", j.ordinal(left[len(left)-1])),
		"the count is 1, but the operator never shrinks a Group Replication group that far, and has left %s running", strings.Join(left, ", ")))
}

// leftBehind returns the running instances whose ordinal is above the count.
func (j judge) leftBehind() []string {
	instances, _ := j.Pods()
	return j.above(instances, j.Count)
}

func (j judge) restart() []api.Finding {
	if !j.Change.Moves() || !j.switchesOverOnDrain() {
		return nil
	}
	staysAboveOne := j.Change.From > 1 && j.Change.To > 1
	if staysAboveOne || j.release() == releaseLate {
		return nil
	}
	primary := "the primary"
	if j.Status.CurrentPrimary != "" {
		primary += " " + j.Status.CurrentPrimary
	}
	finding := ruleRestarts.Raise("choose a moment when writes may pause, then allow it",
		"going from %d to %s restarts %s: pods have the preStop hook of enableSwitchoverOnDrain only above 1 instance, "+
			"so the operator replaces its pod", j.Change.From, phrase.Count(j.Change.To, "instance"), primary)
	if j.release() == releaseUnknown {
		finding.Severity, finding.Remedy = api.SeverityWarning, "choose a moment when writes may pause"
		finding.Message += ", unless it is a later release, which gives every pod the hook"
	}
	return []api.Finding{finding}
}

func (j judge) faultTolerance() []api.Finding {
	if !j.groupReplication() || j.Count%2 == 1 {
		return nil
	}
	finding := ruleNoGain.Raise(j.ScaleTo("to survive one more failure", j.Count+1),
		"%d members gain no fault tolerance over %d: the quorum is %d, so the group survives %s",
		j.Count, j.Count-1, quorum(j.Count), phrase.Count(toleratedFailures(j.Count), "failure"))
	if j.Count == 2 {
		finding.Message += ", and its PodDisruptionBudget allows no eviction"
	}
	if !j.Change.Moves() {
		finding.Severity = api.SeverityInfo
	}
	return []api.Finding{finding}
}

func (j judge) health() []api.Finding {
	troubles := j.troubles()
	if len(troubles) == 0 {
		return nil
	}
	return []api.Finding{ruleUnhealthy.Raise(operatorbase.Describe(j.Snapshot, j.Target.Object), "%s", strings.Join(troubles, "; "))}
}

func (m *cluster) troubles() []string {
	var troubles []string
	names := slices.Concat(m.Status.FailedInstances, m.Status.DivergedInstances, m.Status.ReplicationBrokenInstances)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		troubles = append(troubles, fmt.Sprintf("the operator reports %s as %s", name, m.trouble(name)))
	}
	if m.halted() || (len(troubles) > 0 && m.Status.PhaseReason != "") {
		troubles = append(troubles, fmt.Sprintf("the phase is %s: %q", m.Status.Phase, m.Status.PhaseReason))
	}
	return troubles
}

// Forecast covers one case: the spec keeps the new count, but the operator leaves more pods running.
func (j judge) Forecast() *api.Forecast {
	if j.Count < 1 {
		return nil
	}
	var running string
	switch {
	case j.groupReplication() && j.Count == 1 && j.Change.Shrinks():
		running = fmt.Sprintf("all %d members keep running", j.Change.From)
	case j.ordinal(j.Status.CurrentPrimary) > j.Count && !j.switchesOver():
		running = fmt.Sprintf("%s keeps running for as long as it is the primary", j.Status.CurrentPrimary)
	default:
		return nil
	}
	return &api.Forecast{Verdict: api.VerdictHolds, Message: fmt.Sprintf("the spec keeps %d, but %s", j.Count, running)}
}
