package cnmsql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
)

// judge holds what the rules look at: a cluster at the count that it has, or would have.
type judge struct {
	*cluster
	s     *framework.Snapshot
	t     *framework.Target
	c     *framework.Change
	count int32
}

func (p plugin) judge(s *framework.Snapshot, t *framework.Target, c *framework.Change) (judge, bool) {
	m := operator.View[cluster](s, t, p)
	return judge{m, s, t, operator.ChangeOf(s, t, c), c.Count(t)}, m != nil
}

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	j, ours := p.judge(s, t, c)
	if !ours {
		return nil
	}
	if j.count < 1 {
		return []api.Finding{framework.RuleInvalidCount.Raise("choose 1 or more",
			"a cnmsql Cluster needs at least 1 instance, so it cannot have %d", j.count)}
	}
	return slices.Concat(j.syncReplicas(), j.stranded(), j.quorum(), j.restart(), j.faultTolerance(), j.health(),
		j.stabilization(), j.autoscalerMinimum(), j.eviction())
}

func (j judge) syncReplicas() []api.Finding {
	low, high := j.Spec.MinSyncReplicas, j.Spec.MaxSyncReplicas
	if (j.count > high && low <= high) || operator.Replaced(j.s, j.t.Object) {
		return nil
	}
	if j.count > high {
		mend := operator.Patch(j.s, j.t.Object, "to make them agree", fmt.Sprintf(`{"spec":{"minSyncReplicas":%d}}`, high))
		finding := ruleBelowSync.Raise(mend, "maxSyncReplicas is %d, below minSyncReplicas of %d, which the operator's webhook rejects", high, low)
		return operator.RefuseIf(j.c, false, operator.At(j.s, j.t.Object, finding, "spec", "minSyncReplicas"))
	}
	replicas := j.count - 1
	lower := fmt.Sprintf(`{"spec":{"minSyncReplicas":%d,"maxSyncReplicas":%d}}`, min(low, replicas), replicas)
	remedy := operator.ScaleTo(j.s, j.t, "to keep enough replicas", high+1) + "\n" +
		operator.Patch(j.s, j.t.Object, "or, to ask for fewer acknowledgements", lower)
	return operator.RefuseIf(j.c, j.c.Shrinks(), ruleBelowSync.Raise(remedy,
		"maxSyncReplicas is %d, which takes at least %d instances; at %d the operator's webhook rejects every edit of the Cluster%s",
		high, high+1, j.count, j.semiSyncEffect()))
}

func (j judge) semiSyncEffect() string {
	semiSync, replicas := j.Spec.MySQL.SemiSync, j.count-1
	switch {
	case !semiSync.Enabled || replicas >= j.Spec.MinSyncReplicas:
		return ""
	case semiSync.DataDurability == "required":
		return fmt.Sprintf(", and writes block, waiting for %s from %s",
			operator.Plural(j.Spec.MinSyncReplicas, "acknowledgement"), operator.Plural(replicas, "replica"))
	case replicas == 0:
		return ", and no replica is left to acknowledge a write"
	default:
		return fmt.Sprintf(", and a write is acknowledged by %s instead of %d", operator.Plural(replicas, "replica"), j.Spec.MinSyncReplicas)
	}
}

func (j judge) stranded() []api.Finding {
	if j.highestPrimary() <= j.count {
		return nil
	}
	role, primary := "the primary", j.Status.CurrentPrimary
	if j.ordinal(primary) <= j.count {
		role, primary = "the target of a switchover", j.Status.TargetPrimary
	}
	return operator.RefuseIf(j.c, j.c.Shrinks(), ruleStranded.Raise(j.strandedRemedy(),
		"%s is %s, and a count of %d ends at %s; the operator keeps that pod but loses sight of it, %s",
		role, primary, j.count, j.instance(j.count), j.strandedEffect()))
}

func (j judge) strandedEffect() string {
	switch {
	case j.grouped():
		return "and deletes its ServiceAccount"
	case j.count == 1:
		return "and with one instance it never fails over"
	case j.Spec.FailoverDelay > 0:
		return fmt.Sprintf("and starts an unplanned failover after %ds", j.Spec.FailoverDelay)
	default:
		return "and starts an unplanned failover"
	}
}

func (j judge) strandedRemedy() string {
	if j.highestPrimary() > j.t.Desired() {
		return operator.ScaleTo(j.s, j.t, "to bring the primary back in sight", j.highestPrimary())
	}
	if target := j.ordinal(j.Status.TargetPrimary); target > 0 && target <= j.count {
		return fmt.Sprintf("wait until the switchover to %s has finished", j.Status.TargetPrimary)
	}
	for ordinal := int32(1); ordinal <= j.count; ordinal++ {
		name := j.instance(ordinal)
		if name == j.Status.CurrentPrimary {
			return "wait until the switchover has finished, then " + j.promote("switch back", name)
		}
		if j.trouble(name) == "" && !slices.Contains(j.Status.FencedInstances, name) {
			return j.promote("to switch over first", name)
		}
	}
	return fmt.Sprintf("no instance up to %s is fit to be promoted: mend one first", j.instance(j.count))
}

func (j judge) promote(purpose, instance string) string {
	return framework.Remedy(purpose, j.s.Kubectl(j.Namespace, "cnmsql", "promote", j.Name, instance))
}

func (j judge) quorum() []api.Finding {
	if !j.grouped() || j.count > 1 {
		return nil
	}
	if j.c.Shrinks() {
		return []api.Finding{ruleQuorum.Raise(operator.ScaleTo(j.s, j.t, "for the smallest group that it shrinks to", 2),
			"Group Replication cannot shrink from %d to 1: the operator silently removes no member, "+
				"but deletes the ServiceAccounts of the other %d and the group's PodDisruptionBudget", j.c.From, j.c.From-1)}
	}
	left := j.leftBehind()
	if len(left) == 0 {
		return nil
	}
	return operator.RefuseIf(j.c, false, ruleQuorum.Raise(operator.ScaleTo(j.s, j.t, "to take them back in", j.ordinal(left[len(left)-1])),
		"the count is 1, but the operator never shrinks a Group Replication group that far, and has left %s running", strings.Join(left, ", ")))
}

// leftBehind returns the instances above the count that still run.
func (j judge) leftBehind() []string {
	instances, _ := j.t.Kind.Pods(j.s, j.t)
	return j.above(instances, j.count)
}

func (j judge) restart() []api.Finding {
	if !operator.Moves(j.c) || !j.switchesOverOnDrain() || (j.c.From > 1 && j.c.To > 1) {
		return nil
	}
	primary := "the primary"
	if j.Status.CurrentPrimary != "" {
		primary += " " + j.Status.CurrentPrimary
	}
	return []api.Finding{ruleRestarts.Raise("choose a moment when writes may pause, then allow it",
		"going from %d to %s restarts %s: pods have the preStop hook of enableSwitchoverOnDrain only above 1 instance, "+
			"so the operator replaces its pod", j.c.From, operator.Plural(j.c.To, "instance"), primary)}
}

func (j judge) faultTolerance() []api.Finding {
	if !j.grouped() || j.count%2 == 1 {
		return nil
	}
	finding := ruleNoGain.Raise(operator.ScaleTo(j.s, j.t, "to survive one more failure", j.count+1),
		"%d members gain no fault tolerance over %d: the quorum is %d, so the group survives %s",
		j.count, j.count-1, quorum(j.count), operator.Plural(tolerated(j.count), "failure"))
	if j.count == 2 {
		finding.Message += ", and its PodDisruptionBudget allows no eviction"
	}
	if !operator.Moves(j.c) {
		finding.Severity = api.SeverityInfo
	}
	return []api.Finding{finding}
}

func (j judge) health() []api.Finding {
	troubles := j.troubles()
	if len(troubles) == 0 {
		return nil
	}
	return []api.Finding{ruleUnhealthy.Raise(operator.Describe(j.s, j.t.Object), "%s", strings.Join(troubles, "; "))}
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

// Forecast speaks only of a count that stays in the spec while more pods keep running.
func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	j, ours := p.judge(s, t, c)
	if !ours || j.count < 1 {
		return nil
	}
	var running string
	switch {
	case j.grouped() && j.count == 1 && j.c.Shrinks():
		running = fmt.Sprintf("all %d members keep running", c.From)
	case j.ordinal(j.Status.CurrentPrimary) > j.count:
		running = fmt.Sprintf("%s keeps running for as long as it is the primary", j.Status.CurrentPrimary)
	default:
		return nil
	}
	return &api.Forecast{Verdict: api.VerdictHolds, Message: fmt.Sprintf("the spec keeps %d, but %s", j.count, running)}
}
