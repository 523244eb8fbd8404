package hold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleHeld = framework.Rule{
		Code: "AUTOSCALER_HELD", Severity: api.SeverityInfo,
		Meaning: "`check` lists each floor, pin and pause of an autoscaler with its author and age, so that none is forgotten.",
		Advice:  "Release a floor or pin with `scale --clear`, and a pause with `scale --start`.",
	}
	ruleNotInEffect = framework.Rule{
		Code: "HOLD_NOT_IN_EFFECT", Severity: api.SeverityWarning,
		Meaning: "The ledger has a floor, pin or pause that the autoscaler's settings do not carry out. " +
			"Someone has changed them, or a command ended between two writes.",
		Advice: "Run the same `scale` again to put it in effect, or `scale --clear` to drop it.",
	}
	ruleChanged = framework.Rule{
		Code: "HOLD_SETTING_CHANGED", Severity: api.SeverityWarning,
		Meaning: "A setting of an autoscaler is not restored, because someone has changed it since the floor, pin or pause, " +
			"or because the autoscaler was replaced or scales something else now.",
		Advice: "The message gives the value from before. Set it by hand if it is still wanted.",
	}
	ruleLeftOver = framework.Rule{
		Code: "HOLD_LEFT_OVER", Severity: api.SeverityWarning,
		Meaning: "The ledger has a floor, pin or pause for an autoscaler that was deleted or scales something else now.",
		Advice:  "Remove the entry with the command in the finding. The message gives the settings from before.",
	}
)

// Rules lists the findings about holds. One plugin registers them for all systems.
func Rules() []framework.Rule {
	return []framework.Rule{ruleHeld, ruleNotInEffect, ruleChanged, ruleLeftOver}
}

// reportChanged names the settings that someone else has changed since we wrote them.
func (a amendment) reportChanged(r record, live Values) {
	for _, setting := range settings {
		m, recorded := r.Settings[setting]
		value, held := live.get(setting), r.held(setting, live)
		if !recorded || !a.touches(setting) || same(value, held) || same(value, m.Before) {
			continue
		}
		fate := "it is left alone"
		if a.c.Request.Hold != "" || a.stops() {
			fate = "that is what it returns to later"
		}
		a.c.Findings = append(a.c.Findings, ruleChanged.Raise(a.review(r.Name),
			"someone has changed %s from %s to %s, so %s; at first it had %s",
			a.name(r.Name), a.spell(setting, held), a.spell(setting, value), fate, a.spell(setting, m.Before)))
	}
}

func (a amendment) inconsistent(r record, live Values) api.Finding {
	return ruleChanged.Raise(a.review(r.Name), "%s keeps %s: its earlier settings (%s) do not fit with what was changed since",
		a.name(r.Name), a.Span(live), a.earlier(r))
}

func (a amendment) unreadable(autoscaler string) api.Finding {
	return framework.RuleValidation.Raise(a.review(autoscaler),
		"%s is paused at something that is no count, which could not be restored later", a.name(autoscaler))
}

// reportStrays names recorded autoscalers that no longer act on the workload. Nothing is written to those.
func (a amendment) reportStrays() {
	for _, r := range strays(a.stored, a.autoscalers) {
		a.c.Findings = append(a.c.Findings, ruleChanged.Raise(a.review(r.Name),
			"%s was deleted or no longer scales %s, so it is left alone; at first it had %s", a.name(r.Name), a.workload, a.earlier(r)))
	}
}

func strays(e *entry, autoscalers []Autoscaler) []record {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Autoscalers), func(r record) bool {
		return slices.ContainsFunc(autoscalers, func(a Autoscaler) bool { return a.Object.GetUID() == r.UID })
	})
}

func (a amendment) review(autoscaler string) string {
	return framework.Remedy("to review its settings", a.s.Kubectl(a.t.Ref.Namespace, "edit", a.name(autoscaler)))
}

// earlier spells the settings from before a hold, such as "minReplicas 2, maxReplicas 8".
func (y *System) earlier(r record) string {
	var words []string
	for _, setting := range settings {
		if m, recorded := y.own(r).Settings[setting]; recorded {
			words = append(words, y.spell(setting, m.Before))
		}
	}
	return strings.Join(words, ", ")
}

func (in intent) String() string {
	switch {
	case in.Mode == "":
		return "pause at 0"
	case in.Stopped:
		return fmt.Sprintf("pause at 0 over a %s of %d", in.Mode, in.Count)
	}
	return fmt.Sprintf("%s of %d", in.Mode, in.Count)
}
