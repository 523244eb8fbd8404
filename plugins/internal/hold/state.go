package hold

import (
	"fmt"
	"maps"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deployed"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/entries"
)

// State is the hold on one autoscaler. Its methods take nil for an autoscaler that has none.
type State struct {
	system *System
	entry  *entry
	name   string
	// live are the autoscaler's settings, and own what a release would make them.
	live, own Values
	// replaced says that live are the settings of a manifest which is yet to be deployed.
	replaced bool
}

// State returns the hold on an autoscaler of the target, or nil.
func (y *System) State(s *framework.Snapshot, t *framework.Target, a Autoscaler) *State {
	workload, scalable := autoscaling.Workload(t)
	if s.Offline || !scalable {
		return nil
	}
	stored, _ := framework.Stored[entry](s, t.Ref.Namespace, y.key(workload))
	r, found := y.recordOf(stored, a)
	if !found {
		return nil
	}
	return &State{
		system: y, entry: stored, name: y.name(a.Object.GetName()),
		live: a.Values, own: r.ownValues(a.Values), replaced: deployed.Replaces(s, a.Object),
	}
}

func (h *State) inEffect() bool { return maps.Equal(h.system.want(h.live, h.entry.intent, 0), h.live) }

// Stopped says that we have paused the autoscaler at zero.
func (h *State) Stopped() bool { return h != nil && h.entry.Stopped && h.inEffect() }

// Resumed returns the settings that the autoscaler has once a stop ends. The state is not nil.
func (h *State) Resumed() Values {
	values := maps.Clone(h.live)
	values.Set(Paused, h.system.want(h.own, intent{Mode: h.entry.Mode, Count: h.entry.Count}, 0).get(Paused))
	return values
}

// Cell returns the part of a REPLICAS cell that follows the autoscaler's name. Plain is that part with no hold.
func (h *State) Cell(plain string) string {
	switch {
	case h == nil:
		return plain
	case !h.inEffect():
		return fmt.Sprintf("%s, %s not in effect", plain, h.entry.intent)
	case h.entry.Stopped:
		return "stopped"
	case h.entry.Mode == framework.HoldPin:
		return "pinned, was " + h.system.Span(h.own)
	}
	return fmt.Sprintf("%s, floor, was %s", plain, h.system.Span(h.own))
}

// Lines describe the hold for the explain page.
func (h *State) Lines(s *framework.Snapshot) []string {
	if h == nil {
		return nil
	}
	return []string{fmt.Sprintf("a %s was set%s; its own bounds are %s", h.entry.intent, entries.Authorship(s, h.entry.Stamp), h.system.Span(h.own))}
}

// Release returns the remedy that ends the hold, or "" where there is none.
func (h *State) Release(s *framework.Snapshot, t *framework.Target) string {
	switch {
	case h == nil:
		return ""
	case h.entry.Stopped:
		return framework.Remedy("to resume it", s.Styrmin("scale", t, "--start"))
	}
	return framework.Remedy(fmt.Sprintf("to release the %s and return to %s", h.entry.Mode, h.system.Span(h.own)), s.Styrmin("scale", t, "--clear"))
}

// Check reports a hold that is not in effect, and for an audit every hold. A change reports on itself.
func (h *State) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if h == nil || c != nil {
		return nil
	}
	in, author := h.entry.intent, entries.Authorship(s, h.entry.Stamp)
	switch {
	case !h.inEffect() && h.replaced:
		return []api.Finding{ruleNotInEffect.Raise("give the manifest the held settings\n"+h.Release(s, t),
			"a %s was set%s, and the manifest of %s does not carry it out", in, author, h.name)}
	case !h.inEffect():
		again := []string{fmt.Sprintf("--replicas=%d", in.Count), "--autoscaler=" + string(in.Mode)}
		if in.Stopped {
			again = []string{"--stop"}
		}
		remedy := framework.Remedy("to put it in effect", s.Styrmin("scale", t, again...)) + "\n" + h.Release(s, t)
		return []api.Finding{ruleNotInEffect.Raise(remedy,
			"a %s was recorded%s, but %s does not carry it out: a command ended between two writes, or someone has changed it since",
			in, author, h.name)}
	case s.Audit:
		return []api.Finding{ruleHeld.Raise(h.Release(s, t), "%s has a %s, set%s", h.name, in, author)}
	}
	return nil
}

// Audit lists the system's entries that no autoscaler answers to any more.
func (y *System) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	all, _ := framework.AllStored[entry](s, namespace, family)
	var audited []framework.Audited
	for _, stored := range all {
		e := stored.Entry
		if stored.Key != y.key(e.workload()) {
			continue
		}
		autoscalers, read := y.Find(s, stored.Namespace, e.workload())
		if !read.Known() || len(strays(e, autoscalers)) < len(e.Autoscalers) {
			continue
		}
		var earlier []string
		for _, r := range e.Autoscalers {
			earlier = append(earlier, y.earlier(r))
		}
		name := e.Autoscalers[0].Name
		finding := ruleLeftOver.Raise(framework.Remedy("to remove the entry", entries.Remove(s, stored.Namespace, stored.Key)),
			"a %s was set%s, but %s was deleted or no longer scales %s; at first it had %s",
			e.intent, entries.Authorship(s, e.Stamp), y.name(name), e.workload(), strings.Join(earlier, "; "))
		ref := api.Target{Kind: y.Kind.Kind, Namespace: stored.Namespace, Name: name, Display: y.name(name)}
		if served, ok := s.APIKind(y.Kind); ok {
			ref.APIVersion = served.GroupVersion().String()
		}
		audited = append(audited, framework.Audited{Ref: ref, Findings: []api.Finding{finding}})
	}
	return audited
}
