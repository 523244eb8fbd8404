// Package events builds the Event that a command leaves on a workload, and reads the Events of any reporter.
package events

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	// Component is the source of our Events.
	Component = "kubectl-styrmin"
	// ChangeAnnotation names the change that an Event of ours belongs to.
	ChangeAnnotation = "kubectl-styrmin/change"

	// messageBytes is the most that events.k8s.io allows.
	messageBytes = 1024
	// nameBytes leaves room in an Event's name for the suffix.
	nameBytes = 200
)

// Write is what one command did to one workload.
type Write struct {
	Object   framework.Object
	Request  framework.Request
	From, To int32
	// Countless says that the workload has no count, as a CronJob has none.
	Countless bool
	Also      []api.ChangedField
	At        time.Time
}

// Event builds the Event that reports the write.
func (w Write) Event(author string) *corev1.Event {
	ref, at := framework.RefOf(w.Object), metav1.NewTime(w.At)
	// Timestamps are in seconds, so the name keeps the order within one.
	name := fmt.Sprintf("%s.%x%04x", strings.TrimRight(cut(ref.Name, nameBytes), ".-"), w.At.UnixNano(), rand.N(1<<16))
	event := &corev1.Event{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Event"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: cmp.Or(ref.Namespace, metav1.NamespaceDefault)},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: w.Object.GetUID(),
		},
		Type: corev1.EventTypeNormal, Reason: w.reason(), Message: w.message(author),
		Source: corev1.EventSource{Component: Component}, FirstTimestamp: at, LastTimestamp: at, Count: 1,
	}
	if change := w.change(); change != "" {
		event.Annotations = map[string]string{ChangeAnnotation: change}
	}
	return event
}

func (w Write) reason() string {
	switch action := w.Request.Action; {
	case len(w.Request.Undo) > 0:
		return "Undone"
	case action == framework.ActionStop:
		return "Stopped"
	case action == framework.ActionStart:
		return "Started"
	case action == framework.ActionClear:
		return "Cleared"
	}
	return "Scaled"
}

// change returns the name of the change that the request makes, or "" if it makes none.
func (w Write) change() string {
	setsOrStops := w.Request.Action == framework.ActionSet || w.Request.Action == framework.ActionStop
	if len(w.Request.Undo) > 0 || !setsOrStops {
		return ""
	}
	return w.Request.Change
}

// message gives "Replicas from 3 to 6; by on-call, change INC-4211: traffic x3".
func (w Write) message(author string) string {
	var edits []string
	switch {
	case w.Countless:
	case w.From == w.To:
		edits = append(edits, fmt.Sprintf("Replicas stay at %d", w.To))
	default:
		edits = append(edits, fmt.Sprintf("Replicas from %d to %d", w.From, w.To))
	}
	for _, field := range w.Also {
		switch {
		case ptr.Equal(field.Before, field.After):
		case field.After == nil:
			edits = append(edits, fmt.Sprintf("%s %s removed", field.Object, field.Path))
		default:
			edits = append(edits, fmt.Sprintf("%s %s set to %.40s", field.Object, field.Path, field.After))
		}
	}
	// Cut the earlier parts, so that the user's reason at the end still fits.
	text := cut(strings.Join(edits, ", "), messageBytes/3) + "; by " + cut(cmp.Or(author, "an unknown user"), nameBytes)
	switch {
	case len(w.Request.Undo) > 0:
		text += ", undoing " + strings.Join(w.Request.Undo, ", ")
	case w.change() != "":
		text += ", change " + w.change()
	}
	if w.Request.Reason != "" {
		text += ": " + w.Request.Reason
	}
	// Other programs print the message, and may not escape it.
	return cut(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text), messageBytes)
}

func cut(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}

// Reporter names the program that left an Event.
func Reporter(event *corev1.Event) string {
	return cmp.Or(event.Source.Component, event.ReportingController)
}

// Time returns when an Event last happened, whether it was written through core/v1 or events.k8s.io.
func Time(event *corev1.Event) time.Time {
	switch {
	case event.Series != nil:
		return event.Series.LastObservedTime.Time
	case !event.LastTimestamp.IsZero():
		return event.LastTimestamp.Time
	}
	return event.EventTime.Time
}

// OfKind returns a namespace's Events on one kind, oldest first. They only add detail, so a listing does without them.
func OfKind(s *framework.Snapshot, namespace, kind string) ([]*corev1.Event, framework.Read) {
	found, read := framework.List[corev1.Event](s, framework.Query{
		Kind: schema.GroupKind{Kind: "Event"}, Namespace: namespace, Fields: "involvedObject.kind=" + kind, Optional: true, Detail: true,
	})
	// They come sorted by name, which is their order within a second.
	slices.SortStableFunc(found, func(a, b *corev1.Event) int { return Time(a).Compare(Time(b)) })
	return found, read
}

// On returns the Events of one object, oldest first.
func On(s *framework.Snapshot, object framework.Object) ([]*corev1.Event, framework.Read) {
	found, read := OfKind(s, cmp.Or(object.GetNamespace(), metav1.NamespaceDefault), framework.KindOf(object).Kind)
	return slices.DeleteFunc(found, func(event *corev1.Event) bool { return event.InvolvedObject.UID != object.GetUID() }), read
}

var aboutCount = regexp.MustCompile(`(?i)scal(e|ing)|replicas`)

// AboutCount says whether an Event's reason or message mentions scaling or replicas.
func AboutCount(event *corev1.Event) bool {
	return aboutCount.MatchString(event.Reason + " " + event.Message)
}
