package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/events"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	historyRows = 12
	// rolloutRows limits the Deployment controller's Events, so that one rollout does not fill the history.
	rolloutRows = 4
	// echoDelay is how close in time a controller's Event must be to ours to count as a report of the same write.
	echoDelay            = time.Minute
	deploymentController = "deployment-controller"
)

// historyEntry is one row of a count's history. Its time is zero where it is not known.
type historyEntry struct {
	at         time.Time
	from, what string
}

// addHistoryAndDiff adds the count's history and the --diff section to the explain page. report.Changes must be set.
func (p *Planner) addHistoryAndDiff(report *api.ReplicaReport, t *framework.Target) {
	if !p.Explain || p.snapshot.Offline {
		return
	}
	workloads := scalableWorkloads(t)
	for _, workload := range workloads {
		if section := p.history(workload, report.Changes); len(section.Rows) > 0 {
			section.Title = prefixFor(report, workload) + section.Title
			report.Details = append(report.Details, section)
		}
	}
	if p.Diff == nil {
		return
	}
	section, err := p.diff(workloads)
	if err != nil {
		report.Outcome, report.Message = api.OutcomeFailed, fmt.Sprintf("--diff: %s %v", t, err)
		return
	}
	report.Details = append(report.Details, section)
}

func (p *Planner) diff(workloads []*framework.Target) (api.Section, error) {
	if len(workloads) != 1 {
		return api.Section{}, fmt.Errorf("stands for %d workloads: name one of them", len(workloads))
	}
	differ, ok := workloads[0].Kind.(extension.Differ)
	if !ok {
		return api.Section{}, extension.ErrNoRevisions
	}
	return differ.Diff(p.snapshot, workloads[0], p.Diff[0], p.Diff[1])
}

// history merges Events, ledger changes and managedFields into one table. It has no rows if the workload was never
// scaled.
func (p *Planner) history(t *framework.Target, changes []api.Change) api.Section {
	section := api.Section{Title: "History of the count", Columns: []string{"AGE", "FROM", "WHAT"}}
	if t.Object == nil || t.Count == nil {
		return section
	}
	own, read := events.On(p.snapshot, t.Object)
	all := slices.Concat(withoutEchoes(own), p.autoscalerEvents(t))
	entries := slices.Concat(eventEntries(all), changeEntries(changes, all))
	scaled := slices.ContainsFunc(t.Writers(), func(writer api.Writer) bool { return writer.Subresource == "scale" })
	if len(entries) == 0 && !scaled {
		return section
	}
	entries = append(entries, p.managerEntries(t, len(entries) > 0)...)
	// An entry with no time sorts last: it is the count's present field manager, which wrote last.
	slices.SortStableFunc(entries, func(a, b historyEntry) int {
		return cmp.Or(a.at, p.snapshot.Now).Compare(cmp.Or(b.at, p.snapshot.Now))
	})
	if hidden := len(entries) - historyRows; hidden > 0 {
		section.Lines = append(section.Lines, fmt.Sprintf("the last %d of %d entries", historyRows, len(entries)))
		entries = entries[hidden:]
	}
	if read.Err != nil {
		section.Lines = append(section.Lines, "Events could not be read, so only records and managed fields are shown")
	}
	for _, m := range entries {
		age := "?"
		if !m.at.IsZero() {
			age = duration.HumanDuration(max(p.snapshot.Now.Sub(m.at), 0))
		}
		section.Rows = append(section.Rows, []string{age, m.from, m.what})
	}
	return section
}

// withoutEchoes keeps the Events about the count. It drops the Deployment controller's Events for the initial scale-up
// and for our own writes, which have an Event already.
func withoutEchoes(all []*corev1.Event) []*corev1.Event {
	var kept, rollout []*corev1.Event
	for i, event := range all {
		echoes := func(ours *corev1.Event) bool {
			counts, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(ours.Message, "Replicas"), ",", ";"), ";")
			return events.Reporter(ours) == events.Component && strings.HasSuffix(event.Message, counts) &&
				events.Time(event).Sub(events.Time(ours)).Abs() < echoDelay
		}
		switch {
		case !events.AboutCount(event):
		case events.Reporter(event) != deploymentController:
			kept = append(kept, event)
		case i == 0 && strings.Contains(event.Message, " from 0 to "), slices.ContainsFunc(all, echoes):
		default:
			rollout = append(rollout, event)
		}
	}
	rollout = rollout[max(len(rollout)-rolloutRows, 0):]
	return slices.DeleteFunc(slices.Clone(all), func(event *corev1.Event) bool {
		return !slices.Contains(kept, event) && !slices.Contains(rollout, event)
	})
}

// autoscalerEvents returns the SuccessfulRescale Events of the target's HPA, or of the HPA that KEDA made for it.
func (p *Planner) autoscalerEvents(t *framework.Target) []*corev1.Event {
	if t.Claim(api.SourceAutoscaler) == nil {
		return nil
	}
	hpas := p.hpasOf(t)
	all, _ := events.OfKind(p.snapshot, t.Ref.Namespace, hpaKind.Kind)
	return slices.DeleteFunc(all, func(event *corev1.Event) bool {
		isAbout := func(hpa *autoscalingv2.HorizontalPodAutoscaler) bool { return hpa.Name == event.InvolvedObject.Name }
		return event.Reason != "SuccessfulRescale" || !slices.ContainsFunc(hpas, isAbout)
	})
}

func eventEntries(all []*corev1.Event) []historyEntry {
	entries := make([]historyEntry, len(all))
	for i, event := range all {
		what := event.Message
		if events.Reporter(event) == events.Component {
			what = event.Reason + ": " + what
		}
		entries[i] = historyEntry{events.Time(event), events.Reporter(event), what}
	}
	return entries
}

// changeEntries returns an entry for each change in the ledger that has no Event.
func changeEntries(changes []api.Change, all []*corev1.Event) []historyEntry {
	var entries []historyEntry
	for _, change := range changes {
		ofChange := func(event *corev1.Event) bool { return event.Annotations[events.ChangeAnnotation] == change.Name }
		if slices.ContainsFunc(all, ofChange) {
			continue
		}
		var parts []string
		for _, field := range change.Fields {
			parts = append(parts, fmt.Sprintf("%s %s from %s to %s", field.Object, field.Path, valueOrUnset(field.Before), valueOrUnset(field.After)))
		}
		m := historyEntry{at: ptr.Deref(change.At, time.Time{}), from: "our record"}
		m.what = fmt.Sprintf("%s; by %s, change %s", cmp.Or(strings.Join(parts, ", "), "No field"), cmp.Or(change.By, "an unknown user"), change.Name)
		if change.Reason != "" {
			m.what += ": " + change.Reason
		}
		entries = append(entries, m)
	}
	return entries
}

func valueOrUnset(value *intstr.IntOrString) string {
	if value == nil {
		return "unset"
	}
	return value.String()
}

// managerEntries returns an entry for each field manager of the count.
func (p *Planner) managerEntries(t *framework.Target, skipOurs bool) []historyEntry {
	var entries []historyEntry
	for _, writer := range t.Writers() {
		m := historyEntry{from: "managed fields", what: fmt.Sprintf("%s set %d through /scale, which is not dated", writer.Manager, t.Desired())}
		switch {
		case skipOurs && writer.Manager == framework.FieldManager:
			continue
		case writer.Time != nil:
			m.at, m.what = *writer.Time, fmt.Sprintf("%s last wrote the object, and owns its count of %d", writer.Manager, t.Desired())
		}
		entries = append(entries, m)
	}
	return entries
}
