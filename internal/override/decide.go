package override

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Decide works out the count and the ledger writes of a request, for a workload that no plugin has claimed.
func Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	w, now := loadWorkload(s, t), StateOf(s, t, r)
	now.Restored = w.restored()
	if refusal := w.refusal(s, r, now); refusal != nil {
		return refusal
	}
	next, move := Next(w.Override, r, now)
	decision := &framework.Decision{Restores: move.Restores, Notes: append(move.Notes, w.notes(r, next, now)...)}
	decision.Findings, decision.Wave = move.LeftFindings(s, t), w.Wave()
	if move.Err != nil {
		give := framework.Remedy("to give one", s.Styrmin("scale", t, "--replicas=N"))
		return &framework.Decision{Err: fmt.Errorf("%s is at 0, but %w; %s", t, move.Err, give)}
	}
	// Add a move even if the count stays the same, so that [Carry] releases the autoscaler.
	if now.Count != nil || r.Action == framework.ActionSet {
		decision.Moves = []framework.Move{{Target: t, To: move.To}}
	}
	// A plain count is set even if the ledger cannot be written. A request that depends on the entry then fails.
	optional := r.Action == framework.ActionSet || w.Wanted() == nil && !Stops(r)
	update := Update[workloadEntry]{After: w.encode(next), Fields: next.Fields, Optional: optional}
	switch {
	case !clearsOrStarts(r):
		update.During = update.After
	case w.Stop != nil && w.Count != nil && next.Count != nil && move.To != t.Desired():
		// The start returns to an override, which another command may clear meanwhile. Save the move first, so that the
		// other command knows that this write is coming.
		update.During = w.encode(Override{Count: w.Count, Stop: w.Stop, Fields: next.Fields})
	}
	mayDelete := w.read.Known() && (w.Wanted() != nil || r.Action == framework.ActionClear)
	if update.After != nil || mayDelete {
		decision.Save, decision.Forget = w.slot.Writes(s, update)
	}
	return decision
}

func clearsOrStarts(r framework.Request) bool {
	return r.Action == framework.ActionClear || r.Action == framework.ActionStart
}

// refusal returns the decision for a request that is skipped or cannot be carried out, or nil.
func (w *workload) refusal(s *framework.Snapshot, r framework.Request, now State) *framework.Decision {
	t, stops := w.target, r.Action == framework.ActionStop
	switch {
	case r.Action == framework.ActionSet:
		return nil
	case !w.read.Known():
		count := "--replicas=N"
		if stops {
			count = "--replicas=0"
		}
		finding := framework.RuleNotRecorded.Raise(framework.Remedy("to set a count without it", s.Styrmin("scale", t, count)),
			"--%s needs the ledger, which could not be read: %v", r.Action, w.read.Err)
		finding.Severity = api.SeverityError
		return &framework.Decision{Findings: []api.Finding{finding}}
	case stops && r.All && now.Owner != nil:
		return &framework.Decision{Skip: "its count is set by " + now.Owner.Name}
	case stops && r.All && now.Count == nil:
		return &framework.Decision{Skip: "it has no count to return to"}
	case stops && r.All && *now.Count == 0 && w.Stop == nil && !now.idle():
		return &framework.Decision{Skip: "it is at 0 already, so --start --all will leave it there"}
	case stops && now.Count == nil:
		return &framework.Decision{Err: fmt.Errorf("%s has no count set, so --start would have none to return to; %s", t,
			framework.Remedy("to run no pods all the same", s.Styrmin("scale", t, "--replicas=0")))}
	}
	running := t.Desired() > 0 || now.Count == nil || now.idle()
	if reason := SkipReason(s, t, r, w.Stop, running); reason != "" {
		return &framework.Decision{Skip: reason}
	}
	return nil
}

func (w *workload) notes(r framework.Request, next Override, now State) []string {
	switch {
	case now.Undo != nil:
	case r.Action == framework.ActionStop && next.Stop == nil:
		return []string{"it has no count to remember"}
	case r.Action == framework.ActionStop:
		now.Count, now.Restored = new(int32(0)), false
		_, start := Next(next, framework.Request{Action: framework.ActionStart}, now)
		return []string{fmt.Sprintf("--start returns to %d", start.To)}
	case r.Action == framework.ActionClear && w.Count == nil && now.Autoscaler == nil:
		return []string{"it has no override to clear"}
	}
	return nil
}

// Carry adds to a move what follows from it, whichever plugin decided it: the edits of the workload's autoscalers, the
// handling of field ownership, and the edits that --hold makes to Argo CD and Flux.
func Carry(s *framework.Snapshot, t *framework.Target, c *framework.Change) {
	if t.Count == nil {
		return
	}
	var fields []Field
	for _, system := range Systems(s) {
		fields = append(fields, system.enforce(s, t, c)...)
	}
	if !c.Delegated {
		count := CountOf(t)
		count.To = &c.To
		fields = append(fields, count)
	}
	settleOwnership(s, t, c, fields)
	holdWorkload(s, t, c, fields)
}

// Usual returns the count that a new one is compared with: the live count, or for a stopped workload its count before
// the stop.
func Usual(s *framework.Snapshot, t *framework.Target) int32 {
	if t.Count != nil && t.Desired() == 0 {
		if stop := loadWorkload(s, t).Stop; stop != nil {
			return stop.Count
		}
	}
	return t.Desired()
}
