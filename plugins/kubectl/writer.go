package kubectl

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/events"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// writer is whoever set the count last. Its Manager is "" where nothing tells.
type writer struct {
	api.Writer
	manual bool
	// event is the Event in which the writer reported the scaling, or nil.
	event *corev1.Event
}

func writerOf(s *framework.Snapshot, t *framework.Target) writer {
	writers := tracesOf(s, t).writers
	if stranger := findWriter(writers, func(w api.Writer) bool { return !interactive.MatchString(w.Manager) }); stranger != nil {
		return writer{Writer: *stranger, event: scalingEvent(s, t)}
	}
	if len(writers) > 0 {
		return writer{Writer: writers[0], manual: true}
	}
	if t.Count.Unset || t.Desired() > 0 || !hasOwners(t) {
		return writer{}
	}
	// A scale to zero leaves no field manager, so only an event can tell a program from a person.
	if event := scalingEvent(s, t); event != nil && !hasClaim(t, api.SourceOverride) {
		return writer{Writer: api.Writer{Manager: events.Reporter(event), Subresource: "scale"}, event: event}
	}
	return writer{manual: true}
}

func (w writer) claim(t *framework.Target, m *manifest) framework.Claim {
	claim := framework.Claim{Type: api.SourceUnknown, Name: w.Manager, Display: cell(t, w.Manager), InForce: true, Count: t.Replicas.Desired}
	switch {
	case w.manual:
		claim.Type, claim.Name, claim.Display = api.SourceManual, cmp.Or(w.Manager, "a scale to zero"), cell(t, "manual")
		claim.Detail = "set by hand"
	case t.Replicas.Desired == nil:
		claim.Display, claim.Detail = "not set", phrase.CountField(t)+" is not set"
	case w.Manager == "" && isDefault(t, nil) && (m == nil || m.count == nil):
		claim.Display, claim.Detail = cell(t, "default"), "nobody has set a count"
	case w.Manager == "":
		claim.Display, claim.Detail = cell(t, "unknown"), "the object does not show who wrote the count"
	case w.Manager == controllerManager:
		claim.Detail = "an autoscaler wrote the count"
	default:
		claim.Detail = "wrote the count last"
	}
	if w.event != nil {
		claim.Detail += fmt.Sprintf("; %s reported %s: %s", events.Reporter(w.event), w.event.Reason, w.event.Message)
	}
	return claim
}

// writerForecast returns UNKNOWN if an unknown program wrote the count, or wrote the count that an override replaced.
func writerForecast(s *framework.Snapshot, t *framework.Target) *api.Forecast {
	last := writerOf(s, t)
	if last.manual && !hasClaim(t, api.SourceOverride) {
		return nil
	}
	suspects := []api.Writer{last.Writer}
	if override := t.Claim(api.SourceOverride); override != nil && override.InForce && !automatic.MatchString(last.Manager) {
		// This write is ours, whatever --field-manager it was made under.
		suspects = nil
	}
	if before := replaced(t); before != nil {
		suspects = append(suspects, before.Writers...)
	}
	suspect := findWriter(suspects, func(w api.Writer) bool { return mayActAgain(t, w) })
	if suspect == nil {
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictUnknown, By: suspect.Manager,
		Message: fmt.Sprintf("%s has set this count before, and may do so again: its rules are not known here", suspect.Manager),
		Remedy:  fmt.Sprintf("change the count in %s's own settings, or scale with --verify-for=2m to see whether it lasts", suspect.Manager),
	}
}

func mayActAgain(t *framework.Target, w api.Writer) bool {
	kind, mayBeIndependent := t.Kind.(controlled.Independent)
	switch {
	case mayBeIndependent && kind.OwnsItsCount(t) && w.Subresource != "scale":
		// Its controller gave it a first count, and leaves it alone.
		return false
	case w.Manager == "" || interactive.MatchString(w.Manager):
		return false
	case w.Manager == controllerManager:
		// It writes only for an HPA, and there is none now.
		return false
	case deployTool.MatchString(w.Manager):
		return !hasClaim(t, api.SourceChart, api.SourceGitOps)
	}
	return w.Subresource == "scale" || automatic.MatchString(w.Manager) || provisioner.MatchString(w.Manager)
}

// builtInReporters report on every change of a count, whoever made it.
var builtInReporters = []string{"deployment-controller", "statefulset-controller", "replicaset-controller", "replication-controller"}

// scalingEvent returns the newest Event in which another program mentions the count, unless we have written since.
func scalingEvent(s *framework.Snapshot, t *framework.Target) *corev1.Event {
	// A custom resource's operator reports every scaling, so its Events do not show who wrote the count.
	if _, custom := t.Count.Object.(*unstructured.Unstructured); custom {
		return nil
	}
	all, _ := events.On(s, t.Count.Object)
	var ours time.Time
	for _, event := range slices.Backward(all) {
		switch reporter := events.Reporter(event); {
		case events.Time(event).Before(ours):
			return nil
		case reporter == events.Component:
			ours = events.Time(event)
		case reporter != "" && !slices.Contains(builtInReporters, reporter) && events.AboutCount(event):
			return event
		}
	}
	return nil
}
