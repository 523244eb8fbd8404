package room

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// checkMaximum reports, under `check`, an autoscaler whose maximum does not fit the quotas or the nodes.
func checkMaximum(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	scaler := t.Autoscaler()
	mayGrow := scaler != nil && scaler.InForce && scaler.Bounds.Max > t.Desired()
	if c != nil || !mayGrow || !isAudit(s, t) {
		return nil
	}
	shape := s.Shape(t)
	if shape == nil {
		return nil
	}
	d, most := newDemand(s, t, shape, scheduling.Evidence{Own: scheduling.OwnPods(s, t)}, false), scaler.Bounds.Max
	if d == nil {
		return nil
	}
	q := quotaCheck{demand: d, s: s, t: t, count: int64(most)}
	for _, quota := range d.quotas {
		lines := d.headrooms(quota)
		if len(lines) == 0 {
			continue
		}
		// checkQuota reports a quota that the present count already exceeds.
		if total := lines[0].total; total < q.count && total >= int64(countToCheck(s, t, nil)) {
			remedy := q.raiseRemedy(quota, lines, q.count) + fmt.Sprintf("\nor lower the maximum to %d", total)
			return []api.Finding{ruleMaxUnreachable.Raise(remedy,
				"%s may grow to %d, and resourcequota/%s stops it at %d: %s", scaler.Name, most, quota.Name, total, lines[0])}
		}
	}
	if s.Origin(t.Object) == framework.Manifest {
		return nil
	}
	room, _ := scheduling.Estimate(s, scheduling.Load{Target: t, Replica: d.Replica, Count: most})
	if room == nil || room.Total >= most || room.Total < t.Desired() || supplyFor(s, room, most).Covers {
		return nil
	}
	return []api.Finding{phrase.As(api.SeverityInfo, ruleMaxUnreachable.Raise(capacityRemedy(room),
		"%s may grow to %d, and today's nodes stop it at %d: %s", scaler.Name, most, room.Total, room.Why()))}
}
