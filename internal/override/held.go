package override

import (
	"fmt"
	"maps"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Held is the hold on one autoscaler, for its plugin to show. A nil Held is an autoscaler with no hold, and is safe to
// use.
type Held struct {
	*scalerSet
	scaler Scaler
	// own is what a release would make its settings.
	own Values
}

// Held returns the hold on an autoscaler of the target, or nil.
func (sys *System) Held(s *framework.Snapshot, t *framework.Target, a Scaler) *Held {
	workload, scalable := RefOf(t)
	if !scalable || Untouched(s, t.Ref.Namespace) {
		return nil
	}
	h := sys.load(s, t.Ref.Namespace, workload, []Scaler{a})
	if h.Hold == (Hold{}) {
		return nil
	}
	return &Held{scalerSet: h, scaler: a, own: h.own(s, t, a)}
}

// inEffect says that the autoscaler's live settings satisfy the hold.
func (h *Held) inEffect() bool {
	return maps.Equal(h.settingsFor(h.scaler.Values, h.Hold, 0), h.scaler.Values)
}

// Stopped says that we have paused the autoscaler at zero.
func (h *Held) Stopped() bool { return h != nil && h.Hold.Paused && h.inEffect() }

// Floored says that the autoscaler has a floor of ours.
func (h *Held) Floored() bool {
	return h != nil && (h.Hold.Mode == framework.HoldFloor || h.Hold.Min.Set)
}

// Resumed returns the settings that the autoscaler has once a stop ends. It must not be called on nil.
func (h *Held) Resumed() Values {
	values := maps.Clone(h.scaler.Values)
	values.Set(Paused, h.settingsFor(h.own, h.Hold.unpaused(), 0).get(Paused))
	return values
}

// Cell returns the part of a REPLICAS cell that follows the autoscaler's name. Plain is that part with no hold.
func (h *Held) Cell(plain string) string {
	switch {
	case h == nil:
		return plain
	case !h.inEffect():
		return fmt.Sprintf("%s, %s not in effect", plain, h.Hold)
	case h.Hold.Paused:
		return "stopped"
	case h.Hold.Mode == framework.HoldPin:
		return "pinned, was " + h.Span(h.own)
	case h.Hold.Mode == "":
		return fmt.Sprintf("%s, was %s", plain, h.Span(h.own))
	}
	return fmt.Sprintf("%s, floor, was %s", plain, h.Span(h.own))
}

// Lines describe the hold for the explain page.
func (h *Held) Lines(s *framework.Snapshot) []string {
	if h == nil {
		return nil
	}
	return []string{fmt.Sprintf("a %s was set%s; its own bounds are %s", h.Hold, Authorship(s, h.Stamp), h.Span(h.own))}
}

// Release returns the remedy that ends the hold, or "" where there is none.
func (h *Held) Release(s *framework.Snapshot, t *framework.Target) string {
	switch {
	case h == nil:
		return ""
	case h.Hold.Paused:
		return framework.Remedy("to resume it", s.Styrmin("scale", t, "--start"))
	}
	purpose := fmt.Sprintf("to release the %s and return to %s", h.Hold.noun(), h.Span(h.own))
	return framework.Remedy(purpose, s.Styrmin("scale", t, "--clear"))
}

// Check reports on the present hold. It is silent for a change, whose findings come from [Carry].
func (h *Held) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if h == nil || c != nil {
		return nil
	}
	name, author := h.name(h.scaler.Object.GetName()), Authorship(s, h.Stamp)
	switch {
	case h.inEffect():
		return append(h.checkHeadroom(s, t, name, h.Hold, h.scaler.Values),
			ruleHeld.Raise(h.Release(s, t), "%s has a %s, set%s", name, h.Hold, author))
	case s.Origin(h.scaler.Object) == framework.LiveBeingReplaced:
		finding := ruleNotInEffect.Raise("give the manifest the held settings\n"+h.Release(s, t),
			"a %s was set%s, and the manifest of %s does not carry it out", h.Hold, author, name)
		// Where the deploy would really overwrite it, DEPLOY_UNDOES_CHANGE warns.
		finding.Severity = api.SeverityInfo
		return []api.Finding{finding}
	}
	again := h.Hold.flags()
	if h.Hold.Paused {
		again = []string{"--stop"}
	}
	remedy := framework.Remedy("to put it in effect", s.Styrmin("scale", t, again...)) + "\n" + h.Release(s, t)
	return []api.Finding{ruleNotInEffect.Raise(remedy,
		"a %s was recorded%s, but %s does not carry it out: a command ended between two writes, or someone has changed it since",
		h.Hold, author, name)}
}

// checkHeadroom warns of a floor that has reached the maximum, which makes it a pin that nobody asked for.
func (sys *System) checkHeadroom(s *framework.Snapshot, t *framework.Target, name string, hold Hold, v Values) []api.Finding {
	floor := hold.Min.Value
	if hold.Mode == framework.HoldFloor {
		floor = hold.Count
	}
	meant := hold.Mode == framework.HoldPin || hold.Max.Set && hold.Max.Value == floor
	if floor == 0 || meant || hold.Paused || floor < v.Or(Max, sys.DefaultMax) {
		return nil
	}
	pin := s.Styrmin("scale", t, fmt.Sprintf("--replicas=%d", floor), "--autoscaler=pin")
	remedy := framework.Remedy("to leave room for more load", s.Styrmin("scale", t, fmt.Sprintf("--max=%d", 2*int64(floor)))) + "\n" +
		framework.Remedy("if exactly this count is meant", pin)
	return []api.Finding{ruleFloorAtMaximum.Raise(remedy,
		"%s allows %s: its floor is also its maximum, so it can no longer grow", name, sys.Span(v))}
}
