package room

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// checkMaximum holds an autoscaled workload against its quotas and the nodes at the most that it may grow to.
func checkMaximum(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	scaler := t.Autoscaler()
	if c != nil || scaler == nil || !scaler.InForce || scaler.Bounds.Max <= t.Desired() || !takesStock(s, t) {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	d, most := newDemand(s, t, shape, fit.Evidence{Own: fit.OwnPods(s, t)}, false), scaler.Bounds.Max
	if d == nil {
		return nil
	}
	q := quotaCheck{demand: d, s: s, t: t, count: int64(most)}
	for _, quota := range d.quotas {
		// A quota that the present count exceeds has a finding of its own.
		if lines := d.headrooms(quota); len(lines) > 0 && lines[0].total < q.count && lines[0].total >= int64(leastCount(s, t, nil)) {
			return []api.Finding{ruleMaxUnreachable.Raise(q.raise(quota, lines, q.count)+fmt.Sprintf("\nor lower the maximum to %d", lines[0].total),
				"%s may grow to %d, and resourcequota/%s stops it at %d: %s", scaler.Name, most, quota.Name, lines[0].total, lines[0])}
		}
	}
	if s.Origin(t.Object) == framework.Manifest {
		return nil
	}
	room, _ := fit.Estimate(s, fit.Load{Target: t, Replica: d.Replica, Count: most})
	if room == nil || room.Total >= most || room.Total < t.Desired() || supplyFor(s, room, most).Covers {
		return nil
	}
	return []api.Finding{phrase.As(api.SeverityInfo, ruleMaxUnreachable.Raise(advice(room),
		"%s may grow to %d, and today's nodes stop it at %d: %s", scaler.Name, most, room.Total, room.Why()))}
}
