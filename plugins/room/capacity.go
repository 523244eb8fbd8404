package room

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// kindChecksCapacity says whether the target's own plugin reports a lack of nodes, so that this one must not.
func kindChecksCapacity(s *framework.Snapshot, t *framework.Target) bool {
	judge, ok := t.Kind.(scheduling.Judge)
	return ok && judge.JudgesCapacity(s, t)
}

func checkCapacity(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if !scheduling.Matters(s, t, c) {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return []api.Finding{shapeUnknown(t)}
	}
	count := c.Count(t)
	extra := surge(shape, count)
	replica := scheduling.Admit(s, t, shape, scheduling.Gather(s, t, c, shape))
	room, _ := scheduling.Estimate(s, scheduling.Load{Target: t, Replica: replica, Count: scheduling.Clamp(int64(count) + extra)})
	switch {
	case room == nil || kindChecksCapacity(s, t):
		return nil
	case room.Total < count:
		return []api.Finding{insufficient(s, t, c, room)}
	case !c.Grows():
		return nil
	}
	var findings []api.Finding
	spare := int64(room.Total - count)
	if spare < extra && !room.ByRevision && !supplyFor(s, room, room.Total+1).Covers {
		findings = append(findings, phrase.As(api.SeverityInfo, ruleSurge.Raise("add nodes\n"+surgeRemedy,
			"%d fit, but the next rollout's surge adds %d more and today's nodes take %d: %s", count, extra, spare, room.Why())))
	}
	if len(room.Unmodelled) > 0 {
		findings = append(findings, notChecked("the capacity check leaves out %s", strings.Join(room.Unmodelled, "; ")))
	}
	return findings
}

func supplyFor(s *framework.Snapshot, room *scheduling.Room, count int32) scheduling.Supply {
	return scheduling.SupplyFor(s, []*scheduling.Room{room}, []int32{count})
}

func shapeUnknown(t *framework.Target) api.Finding {
	return notChecked("quota and capacity were not checked: what the pods of %s look like is not known", t)
}

// checkKeptClaims reports new replicas that would reuse the volume claims of earlier ones, and so start with old data.
func checkKeptClaims(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if !c.Grows() || c.Restores {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil || shape.Claims == nil {
		return nil
	}
	var names []string
	kept := scheduling.Admit(s, t, shape, scheduling.Evidence{Own: scheduling.OwnPods(s, t)}).Kept(s, t, c.To)
	for _, place := range slices.Sorted(maps.Keys(kept)) {
		for _, claim := range kept[place] {
			names = append(names, claim.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []api.Finding{ruleClaimReused.Raise("to start a replica afresh, delete its claim first",
		"new replicas reuse %s, with the data and in the zone that they had: %s",
		phrase.Count(len(names), "kept volume claim"), phrase.Some(names, ", "))}
}

func notChecked(format string, args ...any) api.Finding {
	return phrase.As(api.SeverityInfo, framework.RuleNotChecked.Raise("watch that the new pods are created and find nodes", format, args...))
}

func insufficient(s *framework.Snapshot, t *framework.Target, c *framework.Change, room *scheduling.Room) api.Finding {
	message := fmt.Sprintf("today's nodes have room for %d more, so %d of %s: %s",
		room.Total-room.Placed, room.Total, phrase.Count(c.Count(t), "replica"), room.Why())
	if room.Terminating > 0 {
		message += "; they still hold " + phrase.Count(room.Terminating, "terminating pod")
	}
	if len(room.Unmodelled) > 0 {
		message += "; not modelled: " + strings.Join(room.Unmodelled, ", ")
	}
	remedies := slices.Concat([]string{capacityRemedy(room)}, scaleToRemedy(s, t, c, int64(room.Total)))
	return withNewNodes(scheduling.Rule.Raise(strings.Join(remedies, "\n"), "%s", message), room, supplyFor(s, room, c.Count(t)))
}

// withNewNodes adds to a finding whether a node autoscaler makes up for the shortage, and lowers it to info if so.
func withNewNodes(finding api.Finding, room *scheduling.Room, supply scheduling.Supply) api.Finding {
	if room.Nodes == 0 && !supply.OnDemand {
		// A cluster with no nodes must get them from an autoscaler that no plugin recognises.
		return phrase.As(api.SeverityInfo, finding)
	}
	return supply.Weigh(finding)
}

func capacityRemedy(room *scheduling.Room) string {
	if len(room.Rejections) == 0 {
		return "add nodes"
	}
	return map[scheduling.Reason]string{
		scheduling.NodeAffinity:    "add nodes with the labels that the pods ask for, or relax their node selector and affinity",
		scheduling.Cordon:          "uncordon a node, or add one",
		scheduling.Taint:           "let the pods tolerate the taint, or add nodes without it",
		scheduling.Resources:       "add nodes, or lower the pods' requests",
		scheduling.PodLimit:        "add nodes",
		scheduling.Devices:         "add nodes with such devices, or free some",
		scheduling.KeptVolume:      "add a node where the volume is, or delete the claim, and its data with it, so that the replica gets a new one",
		scheduling.HostPort:        "add nodes, or drop the host port",
		scheduling.Volume:          "give each replica a volume claim of its own, or use one that is ReadWriteMany and reachable from every node",
		scheduling.PodAntiAffinity: "add nodes in further domains, or make the anti-affinity preferred",
		scheduling.PodAffinity:     "make room beside the pods that these must join, or make the affinity preferred",
		scheduling.Spread:          "add nodes where the spread is short, or set whenUnsatisfiable to ScheduleAnyway",
	}[room.Rejections[0].Reason]
}
