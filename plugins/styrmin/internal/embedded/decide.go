package embedded

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
)

// Decide implements [component.Backend].
func (b Backend) Decide(s *framework.Snapshot, u component.Subject, r framework.Request) *framework.Decision {
	entry, read := b.loadEntry(s, u.Key)
	members := u.Workloads(s)
	if reason := skipReason(s, u, entry, members, r); reason != "" {
		return &framework.Decision{Skip: reason}
	}
	maximum, err := b.maximum(r.Limit)
	if err != nil && r.Action == framework.ActionSet {
		return &framework.Decision{Err: err}
	}
	decision := &framework.Decision{}
	refusal := u.Refusal(s, r, component.HighestCount(members), maximum)
	if refusal != nil {
		decision.Findings = []api.Finding{*refusal}
		if refusal.Code != framework.RuleAboveMaximum.Code {
			return decision
		}
	}
	if decision.Err = blocked(s, u, read, r); decision.Err != nil {
		return decision
	}
	move := transition{
		slot: b.slot(s, u.Key), entry: entry, before: u.Component.Component, after: u.After(r),
		members: members, request: r, undo: override.UndoOf(s, u.Target, r),
	}
	if move.undo != nil {
		move.after.Override = move.before.Override
		if move.undo.Recounts() {
			move.after.Override = move.undo.To.Count
		}
	}
	decision.Notes = slices.Concat(u.Notes(members), move.adjustForAutoscalers())
	move.fill(s, decision)
	return decision
}

// blocked says why a request that Styrmin's rules allow cannot be carried out.
func blocked(s *framework.Snapshot, u component.Subject, entry framework.Read, r framework.Request) error {
	_, listing := component.Workloads(s, u.Key.Namespace)
	switch {
	case !entry.Known() && r.Action != framework.ActionSet:
		return fmt.Errorf("--%s needs the component's entry in the ledger: %w", r.Action, entry.Err)
	case !listing.Known() && u.Target.Count == nil:
		return fmt.Errorf("the component's workloads could not be listed: %w", listing.Err)
	case u.Stopped && r.Hold != "":
		return errors.New("--autoscaler cannot hold a component that is stopped; start it first")
	}
	return nil
}

// skipReason says why a request skips a component, or returns "".
func skipReason(s *framework.Snapshot, u component.Subject, entry componentEntry, members []*framework.Target, r framework.Request) string {
	stops, starts := r.Action == framework.ActionStop, r.Action == framework.ActionStart
	switch {
	case u.Orphaned() && (stops || starts):
		return "it is no longer declared, so it has no workloads"
	case !r.Selected:
		return ""
	case len(members) == 0 && (stops || r.Action == framework.ActionSet):
		return "it has no workloads"
	}
	var stopped *override.Stop
	if entry.Stop != nil {
		stopped = &override.Stop{All: entry.Stop.All}
	}
	return override.SkipReason(s, u.Named(), r, stopped, ptr.Deref(component.HighestCount(members), 1) > 0)
}

// adjustForAutoscalers drops the new override if autoscalers own every workload. It returns notes on the resulting
// state.
func (t *transition) adjustForAutoscalers() []string {
	manual := slices.ContainsFunc(t.members, func(member *framework.Target) bool { return override.Autoscaler(member) == nil })
	autoscaled := len(t.members) > 0 && !manual
	switch action := t.request.Action; {
	case t.undo != nil && t.undo.Recounts() && autoscaled:
		t.after.Override = nil
	case t.undo != nil:
	case action == framework.ActionStart && !t.before.Stopped:
		return []string{"it is not stopped"}
	case action == framework.ActionClear && t.before.Override == nil:
		return []string{"it has no override to clear"}
	case action == framework.ActionClear && t.after.Declared:
		return []string{fmt.Sprintf("clearing the override of %d leaves %q", *t.before.Override, t.after.Cell())}
	case action == framework.ActionClear:
		return []string{fmt.Sprintf("the orphaned override of %d is removed", *t.before.Override)}
	case action == framework.ActionSet && t.before.Stopped:
		return []string{fmt.Sprintf("the component is stopped, so %d is stored for its start", t.request.Count)}
	case action == framework.ActionSet && autoscaled:
		t.after.Override = nil
		return []string{"an autoscaler owns this count, so it is not stored as an override"}
	}
	return nil
}
