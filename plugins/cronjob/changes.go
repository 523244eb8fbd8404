package cronjob

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Wish implements [override.Wisher].
func (e *entry) Wish() override.Wish { return override.Wish{Stop: true, All: e.All} }

func (p plugin) Record(s *framework.Snapshot, t *framework.Target) (override.Record, bool) {
	if t.Kind != p {
		return override.Record{}, false
	}
	j := load(s, t)
	record := override.Record{Key: j.slot.Key(), Read: j.read, Suspension: &override.Suspension{ChangedField: j.changed(true)}}
	if j.entry != nil {
		record.Stamp, record.Wish = j.entry.Stamp, j.entry.Wish()
	}
	if !j.suspended {
		record.Suspension.Lost = &j.slotFields(false, true)[0]
	}
	return record, true
}

func (p plugin) Recorded(s *framework.Snapshot, namespace string) (targets []*framework.Target, failure error) {
	// Go on after a failure, so that all CronJobs are fetched in the same round.
	for _, stored := range override.EntriesOf[entry](s, namespace, family) {
		live, read := s.Objects(framework.Query{Kind: kind, Namespace: stored.Namespace, Name: stored.Entry.Name})
		if len(live) > 0 {
			targets = append(targets, p.Targets(s, live[0])...)
		} else if read.Err != nil && failure == nil {
			failure = fmt.Errorf("read %s, which has a change: %w", framework.DisplayName(kind, stored.Entry.Name), read.Err)
		}
	}
	return targets, failure
}
