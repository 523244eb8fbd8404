package keda

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func (plugin) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	var sections []api.Section
	for _, o := range scaledObjectsOf(s, t) {
		lines := append(newSituation(s, t, nil, o).lines(), system.Held(s, t, o.settings()).Lines(s)...)
		sections = append(sections, api.Section{Title: "Autoscaler " + o.String(), Lines: lines})
	}
	return sections
}

func (n situation) lines() []string {
	lines := []string{fmt.Sprintf("allows %s and polls %s every %s", n.span(), n.triggerTypes(), n.polling())}
	if _, paused := n.values[override.Paused]; paused || n.pausedInPlace(n.values) {
		return append(lines, fmt.Sprintf("it is %s, so KEDA ignores the triggers and keeps no HPA", n.state(n.values)))
	}
	switch {
	case n.flag(annotationActivation):
		lines = append(lines, "it is kept active by its annotation "+annotationActivation)
	case n.active():
		lines = append(lines, "a trigger is active")
	case n.quiet() && n.Status.LastActiveTime != nil:
		lines = append(lines, "no trigger has been active for "+duration.HumanDuration(max(n.s.Now.Sub(n.Status.LastActiveTime.Time), 0)))
	case n.quiet():
		lines = append(lines, "no trigger has been active yet")
	}
	if idle, idles := n.idle(); idles {
		lines = append(lines,
			fmt.Sprintf("with no active trigger it goes to %d after its cooldown, and with one to at least %d", idle, n.activeMin()))
	}
	if fallback := n.Spec.Fallback; fallback != nil && meta.IsStatusConditionTrue(n.Status.Conditions, "Fallback") {
		lines = append(lines, fmt.Sprintf("its triggers fail, so its fallback of %d is in use", fallback.Replicas))
	}
	return lines
}
