package embedded

import (
	"fmt"
	"maps"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/workload"
)

// transition takes one component from one state to another.
type transition struct {
	key           component.Key
	entry         componentEntry
	before, after model.Component
	members       []*framework.Target
	// released are workloads that the component no longer selects. They return to the chart's count.
	released []*framework.Target
	// inherited are the chart's counts of workloads that were in other hands before.
	inherited counts
	request   framework.Request
}

// fill adds the moves, and the ledger writes around them.
func (t *transition) fill(s *framework.Snapshot, decision *framework.Decision) {
	adopted := t.adopt(s, decision)
	saved := t.saved()
	action := t.request.Action
	if action == framework.ActionSet && t.after.Stopped {
		decision.Requested = component.Present(t.members)
	} else {
		t.addMoves(decision, t.members, func(member *framework.Target) (int32, string) { return t.countFor(member, saved) })
	}
	t.addMoves(decision, t.released, func(member *framework.Target) (int32, string) { return t.chartCount(member, saved) })
	for _, move := range decision.Moves {
		if move.To != move.Target.Desired() {
			saved.From, saved.To = move.Target.Desired(), move.To
		}
	}
	decision.Restores = action != framework.ActionSet && t.after.Override == nil || ptr.Equal(t.before.Override, t.after.Override) && t.after.Override != nil
	// A plain count may go unrecorded, as on any workload. Everything else is a promise.
	optional := action == framework.ActionSet && len(decision.Moves) > 0
	if action != framework.ActionClear && action != framework.ActionStart {
		decision.Save = saved.write(t.key, optional)
	}
	decision.Forget = append(t.settled(saved).write(t.key, optional), adopted...)
}

// adopt takes over what was recorded for workloads before the component selected them. It returns the writes that forget that.
func (t *transition) adopt(s *framework.Snapshot, decision *framework.Decision) []framework.Write {
	var writes []framework.Write
	inherited := counts{}
	maps.Copy(inherited, t.inherited)
	for _, member := range t.members {
		earlier, forget := workload.Surrender(s, member)
		if earlier != nil {
			inherited[member.Object.GetUID()] = *earlier
		}
		if writes = append(writes, forget...); forget != nil {
			decision.Notes = append(decision.Notes, member.Ref.Display+": its own override or stop ends, since the component sets its count now")
		}
	}
	t.inherited = inherited
	return writes
}

func (t *transition) addMoves(decision *framework.Decision, members []*framework.Target, pick func(*framework.Target) (int32, string)) {
	for _, member := range members {
		count, note := pick(member)
		decision.Moves = append(decision.Moves, framework.Move{Target: member, To: count})
		if note != "" {
			decision.Notes = append(decision.Notes, member.Ref.Display+": "+note)
		}
	}
}

// saved is the entry while the workloads move. It holds the new state and all that is needed to leave it again.
func (t *transition) saved() componentEntry {
	saved := t.entry
	saved.Replaced = counts{}
	maps.Copy(saved.Replaced, t.entry.Replaced)
	if t.after.Override != nil {
		saved.Override = t.after.Override
	}
	if t.request.Action == framework.ActionStop {
		saved.Stop = t.nextStop()
	}
	_, takesOver := t.after.Resolve()
	for _, member := range t.members {
		uid := member.Object.GetUID()
		if _, known := saved.Replaced[uid]; known {
			continue
		}
		if count, known := t.inherited[uid]; known {
			saved.Replaced[uid] = count
		} else if count := t.countOfChart(member); count != nil && takesOver != nil {
			saved.Replaced[uid] = *count
		}
	}
	return saved
}

// countOfChart returns a workload's count where that was not of our making.
func (t *transition) countOfChart(member *framework.Target) *int32 {
	count := member.Desired()
	if t.entry.Stop != nil && count == 0 {
		count = t.entry.Stop.Counts[member.Object.GetUID()]
	}
	if _, ours := t.before.Resolve(); ours != nil && *ours == count || t.entry.Stop != nil && count == 0 {
		return nil
	}
	return &count
}

func (t *transition) nextStop() *stop {
	next, old := &stop{Counts: counts{}, All: t.request.All}, t.entry.Stop
	for _, member := range t.members {
		uid := member.Object.GetUID()
		if member.Desired() > 0 || old == nil {
			next.Counts[uid] = member.Desired()
		} else if count, known := old.Counts[uid]; known {
			next.Counts[uid] = count
		}
	}
	return next
}

// settled is the entry once the workloads have moved.
func (t *transition) settled(saved componentEntry) componentEntry {
	settled := saved
	settled.Override, settled.Replaced = t.after.Override, counts{}
	if !t.after.Stopped || !t.after.Declared {
		settled.Stop = nil
	}
	if t.after.Wanted() == nil {
		return settled
	}
	if t.request.Action != framework.ActionApply {
		settled.Replaced = saved.Replaced
		return settled
	}
	for _, member := range t.members {
		if count, known := saved.Replaced[member.Object.GetUID()]; known {
			settled.Replaced[member.Object.GetUID()] = count
		}
	}
	return settled
}

// countFor picks a workload's count in the new state, with a note where the choice needs one.
func (t *transition) countFor(member *framework.Target, saved componentEntry) (count int32, note string) {
	action, wanted := t.request.Action, t.after.Wanted()
	newOverride := t.after.Override != nil && !ptr.Equal(t.before.Override, t.after.Override)
	switch {
	case action == framework.ActionSet:
		return t.request.Count, ""
	case t.after.Stopped && action == framework.ActionClear, action == framework.ActionStart && !t.before.Stopped && member.Desired() > 0:
		return member.Desired(), ""
	case t.after.Stopped:
		return 0, ""
	case t.before.Stopped:
		return t.resumed(member, saved)
	case workload.Autoscaler(member) != nil && !newOverride:
		return member.Desired(), ""
	case wanted != nil:
		return *wanted, ""
	}
	return t.chartCount(member, saved)
}

func (t *transition) resumed(member *framework.Target, saved componentEntry) (count int32, note string) {
	uid := member.Object.GetUID()
	stopped, recorded := saved.Stop.Counts[uid]
	replaced, overridden := saved.Replaced[uid]
	autoscaled := workload.Autoscaler(member) != nil
	switch wanted := t.after.Wanted(); {
	case recorded && (autoscaled || wanted == nil && !overridden):
		return workload.Resume(member, stopped, "the count recorded at the stop")
	case wanted != nil && !autoscaled:
		return *wanted, fmt.Sprintf("returning to %s", t.after.Cell())
	case wanted != nil:
		return workload.Resume(member, *wanted, "the component's count")
	case overridden:
		return workload.Resume(member, replaced, "the recorded count of the chart")
	}
	if back := workload.ReturnFrom(member, 0, nil); back != nil && back.Count > 0 {
		return workload.Resume(member, back.Count, back.Origin)
	}
	return workload.Resume(member, 1, "since it was created during the stop and the chart's count is not known")
}

// chartCount returns a workload to the chart's count, if ours ever replaced that.
func (t *transition) chartCount(member *framework.Target, saved componentEntry) (count int32, note string) {
	var recorded *int32
	if replaced, known := saved.Replaced[member.Object.GetUID()]; known {
		recorded = &replaced
	} else if saved.Stop != nil && member.Desired() == 0 {
		recorded = new(saved.Stop.Counts[member.Object.GetUID()])
	}
	if _, ours := t.before.Resolve(); recorded == nil && ours == nil || workload.Autoscaler(member) != nil && member.Desired() > 0 {
		return member.Desired(), ""
	}
	back := workload.ReturnFrom(member, ptr.Deref(t.before.Wanted(), member.Desired()), recorded)
	if back == nil {
		return member.Desired(), "the chart's count is not known, and returns with its next upgrade"
	}
	return back.Count, fmt.Sprintf("returning to %d, %s", back.Count, back.Origin)
}
