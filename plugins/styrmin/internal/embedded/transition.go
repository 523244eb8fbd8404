package embedded

import (
	"cmp"
	"maps"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/model"
)

// transition takes one component from one state to another. Each of its workloads makes the move of [override.Next].
type transition struct {
	slot          override.Slot[componentEntry]
	entry         componentEntry
	before, after model.Component
	members       []*framework.Target
	// released are workloads that the component no longer selects. They return to the chart's count.
	released []*framework.Target
	// inherited are the chart's counts that the deployment's entries hold, for workloads that move between components.
	inherited counts
	request   framework.Request
	undo      *override.Undo
}

// fill adds the moves, and the ledger writes around them.
func (t *transition) fill(s *framework.Snapshot, decision *framework.Decision) {
	action, unchanged := t.request.Action, ptr.Equal(t.before.Override, t.after.Override)
	returnsToDefault := t.after.Override == nil && action != framework.ActionSet
	keepsOverride := t.after.Override != nil && unchanged
	decision.Restores = returnsToDefault || keepsOverride || t.undo != nil
	_, count := t.after.Resolve()
	configuration := &override.Configuration{Count: count, Overridden: t.after.Override != nil && !unchanged}

	next, earlier := t.nextEntry(), counts{}
	var update override.Update[componentEntry]
	var adopted []framework.Write
	for _, member := range t.members {
		old := t.overrideOf(member)
		before, forget := override.TransferToComponent(s, member)
		adopted = append(adopted, forget...)
		if forget != nil {
			decision.Notes = append(decision.Notes, member.Ref.Display+": its own override or stop ends, since the component sets its count now")
		}
		old.Fields[0].Before = cmp.Or(old.Fields[0].Before, before)
		if old.Fields[0].Before != nil {
			earlier[member.Object.GetUID()] = *old.Fields[0].Before
		}
		decision.Wave = cmp.Or(decision.Wave, old.Wave())
		moved := t.move(s, decision, member, old, configuration)
		next.store(member, moved)
		update.Fields = append(update.Fields, moved.Fields...)
	}
	for _, member := range t.released {
		old := t.overrideOf(member)
		if old.Stop != nil && member.Desired() == 0 {
			old.Fields[0].Before = cmp.Or(old.Fields[0].Before, &old.Stop.Count)
		}
		old.Stop = nil
		t.move(s, decision, member, old, &override.Configuration{})
	}
	if action == framework.ActionSet && t.after.Stopped {
		decision.Moves = nil
	}
	// A plain count is set even if the ledger cannot be written. Any other request then fails.
	update.After, update.Optional = next.orNil(), action == framework.ActionSet && len(decision.Moves) > 0
	if action != framework.ActionClear && action != framework.ActionStart {
		update.During = t.whileMoving(next, earlier).orNil()
	}
	decision.Save, decision.Forget = t.slot.Writes(s, update)
	decision.Forget = append(decision.Forget, adopted...)
}

func (t *transition) overrideOf(member *framework.Target) override.Override {
	o := t.entry.overrideOf(member)
	if count, known := t.inherited[member.Object.GetUID()]; known {
		o.Fields[0].Before = cmp.Or(o.Fields[0].Before, &count)
	}
	_, o.Count = t.before.Resolve()
	// If an override was cleared during the stop, --start returns to the chart's count that it had replaced.
	if o.Count == nil && o.Stop != nil && o.Fields[0].Before != nil && override.Autoscaler(member) == nil {
		o.Stop.Count, o.Stop.Source = *o.Fields[0].Before, api.SourceChart
	}
	return o
}

func (t *transition) move(
	s *framework.Snapshot, decision *framework.Decision, member *framework.Target, old override.Override, c *override.Configuration,
) override.Override {
	now := override.StateOf(s, member, t.request)
	now.Configuration = c
	next, move := override.Next(old, t.request, now)
	decision.Moves = append(decision.Moves, framework.Move{Target: member, To: move.To})
	decision.Findings = append(decision.Findings, move.LeftFindings(s, member)...)
	if t.request.Action == framework.ActionClear && move.To < member.Desired() {
		decision.Restores = decision.Restores && move.Restores
	}
	for _, note := range move.Notes {
		if t.request.Action != framework.ActionStart || t.before.Stopped || move.To != member.Desired() {
			decision.Notes = append(decision.Notes, member.Ref.Display+": "+note)
		}
	}
	return next
}

// nextEntry is the entry once the workloads have moved, as far as it does not depend on them.
func (t *transition) nextEntry() *componentEntry {
	next := t.entry
	next.Override, next.Replaced, next.Stop, next.Bound.Workloads = t.after.Override, counts{}, nil, map[string]workloadMove{}
	if _, count := t.after.Resolve(); count != nil && t.request.Action != framework.ActionApply {
		maps.Copy(next.Replaced, t.entry.Replaced)
	}
	if t.after.Stopped && t.after.Declared {
		all := t.request.All || t.undo != nil && t.undo.To.All
		if t.request.Action != framework.ActionStop {
			all = t.entry.Stop.All
		}
		next.Stop = &stop{Counts: counts{}, All: all}
	}
	return &next
}

// whileMoving is the entry to save before the workloads move. It keeps the old state too, in case the command is
// killed.
func (t *transition) whileMoving(next *componentEntry, earlier counts) *componentEntry {
	during := *next
	during.Override, during.Stop = cmp.Or(next.Override, t.entry.Override), cmp.Or(next.Stop, t.entry.Stop)
	maps.Copy(earlier, t.entry.Replaced)
	maps.Copy(earlier, next.Replaced)
	during.Replaced = earlier
	return &during
}
