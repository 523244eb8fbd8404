package workload

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// decider works out one request for one workload.
type decider struct {
	record
	s       *framework.Snapshot
	target  *framework.Target
	request framework.Request
	live    int32
}

// Decide says what a request comes to for a plain workload.
func Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	d := decider{record: load(s, t), s: s, target: t, request: r, live: t.Desired()}
	switch {
	case r.Action == framework.ActionSet && r.Count == 0:
		return d.stop()
	case r.Action == framework.ActionSet:
		return d.set()
	case !d.read.Known():
		return d.withoutLedger()
	case r.Action == framework.ActionStop:
		return d.stop()
	case r.Action == framework.ActionStart:
		return d.start()
	case r.Action == framework.ActionClear:
		return d.clear()
	}
	return nil
}

func (d decider) moveTo(count int32, notes ...string) *framework.Decision {
	return &framework.Decision{Moves: []framework.Move{{Target: d.target, To: count}}, Notes: notes}
}

// stay leaves the count alone. It is still a move, so that a holder can release what it holds.
func (d decider) stay(notes ...string) *framework.Decision {
	decision := d.moveTo(d.live, notes...)
	if d.target.Replicas.Desired == nil {
		decision.Moves = nil
	}
	return decision
}

func (d decider) withoutLedger() *framework.Decision {
	count := "--replicas=N"
	if d.request.Action == framework.ActionStop {
		count = "--replicas=0"
	}
	finding := framework.RuleNotRecorded.Raise(
		framework.Remedy("to set a count without it", d.s.Styrmin("scale", d.target, count)),
		"--%s needs the ledger, which could not be read: %v", d.request.Action, d.read.Err)
	finding.Severity = api.SeverityError
	return &framework.Decision{Findings: []api.Finding{finding}}
}

// next returns the entry to build on.
func (d decider) next() entry {
	next := d.entry
	if d.empty() {
		next.Writers = writersOf(d.target)
	}
	return next
}

func (d decider) set() *framework.Decision {
	count := d.request.Count
	decision := d.moveTo(count)
	decision.Restores = d.recorded(count)
	switch {
	case d.request.Hold != "" || Autoscaler(d.target) != nil || owner(d.target) != nil:
		d.forget(decision)
	case d.empty() && count == d.live && !d.target.Count.Unset:
		// There is nothing to record or to complete.
	case d.Override == nil && d.Stop != nil && count == d.Stop.Count:
		d.forget(decision)
	case d.Stop == nil && d.Override != nil && *d.Override == count && d.live == count:
		// The entry keeps the move that it was saved for.
	default:
		next := d.next()
		next.Override, next.Replaced, next.Stop = &count, d.replaced(), nil
		next.From, next.To = d.live, count
		decision.Save = d.write(next, true)
	}
	return decision
}

// forget deletes the entry, if there is one, once the count is written.
func (d decider) forget(decision *framework.Decision) {
	if d.empty() {
		return
	}
	decision.Forget = d.write(entry{}, true)
	if d.Override != nil {
		decision.Notes = append(decision.Notes,
			fmt.Sprintf("the override of %d is dropped, since something else manages this count now", *d.Override))
	}
}

func (d decider) recorded(count int32) bool {
	is := func(stored *int32) bool { return stored != nil && *stored == count }
	return is(d.Override) || is(d.Replaced) || d.Stop != nil && d.Stop.Count == count
}

// replaced is the count that --clear has to find again after one more override.
func (d decider) replaced() *int32 {
	switch {
	case d.Override != nil:
		return d.Replaced
	case d.Stop != nil && d.live == 0:
		return &d.Stop.Count
	}
	return d.target.Replicas.Desired
}

func (d decider) clear() *framework.Decision {
	if d.Override == nil {
		return d.clearNothing()
	}
	count, source, note := d.afterClear()
	next := d.entry
	next.Override, next.Replaced = nil, nil
	if d.Stop != nil {
		next.Stop = &stop{Count: count, Source: source, All: d.Stop.All}
		decision := d.stay(note, fmt.Sprintf("it stays stopped, and --start returns to %d", count))
		decision.Save = d.write(next, false)
		return decision
	}
	decision := d.moveTo(count, note)
	if count == d.live {
		decision = d.stay(note)
	}
	decision.Restores, decision.Forget = true, d.write(next, false)
	return decision
}

func (d decider) clearNothing() *framework.Decision {
	decision := d.stay()
	if Autoscaler(d.target) == nil {
		decision.Notes = []string{"it has no override to clear"}
	}
	// What is stored under its name belongs to a deleted workload.
	if d.empty() && d.read.State == framework.Loaded {
		decision.Forget = d.write(entry{}, true)
	}
	return decision
}

// afterClear picks the count that follows an override, and says where it comes from.
func (d decider) afterClear() (count int32, source api.SourceType, note string) {
	cleared := fmt.Sprintf("clearing the override of %d", *d.Override)
	if scaler := Autoscaler(d.target); scaler != nil {
		count = d.live
		if d.Stop != nil {
			count = d.Stop.Count
		}
		return count, api.SourceAutoscaler, fmt.Sprintf("%s leaves the count to %s", cleared, scaler.Name)
	}
	back := ReturnFrom(d.target, *d.Override, d.Replaced)
	if back == nil {
		return *d.Override, "", cleared + " keeps the count, since none was set before it"
	}
	return back.Count, back.Source, fmt.Sprintf("%s returns to %d, %s", cleared, back.Count, back.Origin)
}
