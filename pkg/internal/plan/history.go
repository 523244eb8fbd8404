package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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
	// rolloutRows keeps the many steps of a rollout from pushing all else out of a history.
	rolloutRows = 4
	// echoDelay is how soon after a write its controller's Event is taken to tell of that write.
	echoDelay            = time.Minute
	deploymentController = "deployment-controller"
)

// historyEntry is one row of a count's history. Its time is zero where it is not known.
type historyEntry struct {
	at         time.Time
	from, what string
}

// addHistoryAndDiff adds the sections of the explain page that look back. It needs the report's changes.
func (p *Planner) addHistoryAndDiff(report *api.ReplicaReport, t *framework.Target) {
	if !p.Explain || p.snapshot.Offline {
		return
	}
	workloads := t.Members
	if t.Count != nil {
		workloads = []*framework.Target{t}
	}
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

// history has no rows for a workload of which nothing is known but that it was created.
func (p *Planner) history(t *framework.Target, changes []api.Change) api.Section {
	section := api.Section{Title: "History of the count", Columns: []string{"AGE", "FROM", "WHAT"}}
	if t.Object == nil || t.Count == nil {
		return section
	}
	own, read := events.On(p.snapshot, t.Object)
	told := slices.Concat(withoutEchoes(own), p.autoscalerEvents(t))
	entries := slices.Concat(eventEntries(told), changeEntries(changes, told))
	if len(entries) == 0 && !slices.ContainsFunc(t.Writers(), func(writer api.Writer) bool { return writer.Subresource == "scale" }) {
		return section
	}
	entries = append(entries, p.managerEntries(t, len(entries) > 0)...)
	// The present owner of the count wrote it last, so with no time it stands last.
	slices.SortStableFunc(entries, func(a, b historyEntry) int { return cmp.Or(a.at, p.snapshot.Now).Compare(cmp.Or(b.at, p.snapshot.Now)) })
	if hidden := len(entries) - historyRows; hidden > 0 {
		section.Lines, entries = append(section.Lines, fmt.Sprintf("the last %d of %d entries", historyRows, len(entries))), entries[hidden:]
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

// withoutEchoes keeps the Events about the count, but not a Deployment's first pods, or its account of a write of ours.
func withoutEchoes(all []*corev1.Event) []*corev1.Event {
	var kept, followed []*corev1.Event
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
			followed = append(followed, event)
		}
	}
	followed = followed[max(len(followed)-rolloutRows, 0):]
	return slices.DeleteFunc(slices.Clone(all), func(event *corev1.Event) bool {
		return !slices.Contains(kept, event) && !slices.Contains(followed, event)
	})
}

// autoscalerEvents returns the moves of the target's HPA, which reports them on itself. KEDA scales through one too.
func (p *Planner) autoscalerEvents(t *framework.Target) []*corev1.Event {
	claim := t.Claim(api.SourceAutoscaler)
	if claim == nil {
		return nil
	}
	_, name, _ := strings.Cut(claim.Name, "/")
	all, _ := events.OfKind(p.snapshot, t.Ref.Namespace, hpaKind.Kind)
	if !strings.HasPrefix(claim.Name, "hpa/") {
		name = "keda-hpa-" + name
	}
	return slices.DeleteFunc(all, func(event *corev1.Event) bool {
		return event.Reason != "SuccessfulRescale" || event.InvolvedObject.Name != name
	})
}

func eventEntries(told []*corev1.Event) []historyEntry {
	entries := make([]historyEntry, len(told))
	for i, event := range told {
		what := event.Message
		if events.Reporter(event) == events.Component {
			what = event.Reason + ": " + what
		}
		entries[i] = historyEntry{events.Time(event), events.Reporter(event), what}
	}
	return entries
}

// changeEntries tells of the changes that have outlived their Events, or never had any.
func changeEntries(changes []api.Change, told []*corev1.Event) []historyEntry {
	var entries []historyEntry
	for _, change := range changes {
		if slices.ContainsFunc(told, func(event *corev1.Event) bool { return event.Annotations[events.ChangeAnnotation] == change.Name }) {
			continue
		}
		var parts []string
		for _, field := range change.Fields {
			parts = append(parts, fmt.Sprintf("%s %s from %s to %s", field.Object, field.Path, spell(field.Before), spell(field.After)))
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

func spell(value *intstr.IntOrString) string {
	if value == nil {
		return "unset"
	}
	return value.String()
}

// managerEntries tells who owns the count. Our own write is left out where something else has told of it.
func (p *Planner) managerEntries(t *framework.Target, told bool) []historyEntry {
	var entries []historyEntry
	for _, writer := range t.Writers() {
		m := historyEntry{from: "managed fields", what: fmt.Sprintf("%s set %d through /scale, which is not dated", writer.Manager, t.Desired())}
		switch {
		case told && writer.Manager == framework.FieldManager:
			continue
		case writer.Time != nil:
			m.at, m.what = *writer.Time, fmt.Sprintf("%s last wrote the object, and owns its count of %d", writer.Manager, t.Desired())
		}
		entries = append(entries, m)
	}
	return entries
}
