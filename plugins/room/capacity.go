package room

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

func judgedElsewhere(s *framework.Snapshot, t *framework.Target) bool {
	judge, ok := t.Kind.(fit.Judge)
	return ok && judge.JudgesCapacity(s, t)
}

func checkCapacity(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if !fit.Matters(s, t, c) {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return []api.Finding{leftOut("quota and capacity were not checked: what the pods of %s look like is not known", t)}
	}
	count := c.Count(t)
	extra := surge(shape, count)
	room, read := fit.Estimate(s, t, shape, fit.Clamp(int64(count)+extra))
	switch {
	case read.State == framework.Skipped:
		return []api.Finding{leftOut("capacity was not checked: the cluster has more than %d pods", fit.MaxPods)}
	case room == nil || judgedElsewhere(s, t):
		return nil
	case room.Total < count:
		return []api.Finding{insufficient(s, t, c, room)}
	case !c.Grows():
		return nil
	}
	var findings []api.Finding
	if spare := int64(room.Total - count); spare < extra && !room.ByRevision {
		findings = append(findings, phrase.As(api.SeverityInfo, ruleSurge.Raise("add nodes\n"+surgeRemedy,
			"%d fit, but the next rollout's surge adds %d more and today's nodes take %d: %s", count, extra, spare, room.Why())))
	}
	if len(room.Unmodelled) > 0 {
		findings = append(findings, leftOut("the capacity check leaves out %s", strings.Join(room.Unmodelled, "; ")))
	}
	return findings
}

func leftOut(format string, args ...any) api.Finding {
	return phrase.As(api.SeverityInfo, framework.RuleNotChecked.Raise("watch that the new pods are created and find nodes", format, args...))
}

func insufficient(s *framework.Snapshot, t *framework.Target, c *framework.Change, room *fit.Room) api.Finding {
	message := fmt.Sprintf("today's nodes have room for %d more, so %d of %s: %s",
		room.Total-room.Placed, room.Total, phrase.Count(c.Count(t), "replica"), room.Why())
	if room.Terminating > 0 {
		message += "; they still hold " + phrase.Count(room.Terminating, "terminating pod")
	}
	if len(room.Unmodelled) > 0 {
		message += "; not modelled: " + strings.Join(room.Unmodelled, ", ")
	}
	remedies := slices.Concat([]string{advice(room)}, scaleTo(s, t, c, int64(room.Total)))
	finding := fit.Rule.Raise(strings.Join(remedies, "\n"), "%s", message)
	if room.Nodes == 0 {
		// Such a cluster gets its nodes on demand, so the estimate says little.
		finding.Severity = api.SeverityInfo
	}
	return finding
}

func advice(room *fit.Room) string {
	if len(room.Stops) == 0 {
		return "add nodes"
	}
	return map[fit.Reason]string{
		fit.NodeAffinity:    "add nodes with the labels that the pods ask for, or relax their node selector and affinity",
		fit.Cordon:          "uncordon a node, or add one",
		fit.Taint:           "let the pods tolerate the taint, or add nodes without it",
		fit.Resources:       "add nodes, or lower the pods' requests",
		fit.PodLimit:        "add nodes",
		fit.HostPort:        "add nodes, or drop the host port",
		fit.Volume:          "give each replica a volume claim of its own, or use one that is ReadWriteMany and reachable from every node",
		fit.PodAntiAffinity: "add nodes in further domains, or make the anti-affinity preferred",
		fit.PodAffinity:     "make room beside the pods that these must join, or make the affinity preferred",
		fit.Spread:          "add nodes where the spread is short, or set whenUnsatisfiable to ScheduleAnyway",
	}[room.Stops[0].Reason]
}
