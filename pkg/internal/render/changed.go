package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// edit is what a command did to one object besides its target, such as "3-10 → 6-20" to "hpa/api".
type edit struct{ object, effect string }

// editsOf returns the edits to objects other than the target. The notes cover the target's own fields, such as a
// CronJob's suspend.
func editsOf(r *api.ReplicaReport) []edit {
	var edits []edit
	for _, group := range groupBy(r.Also, func(field api.ChangedField) string { return field.Object }) {
		if object := group[0].Object; object != r.Target.Display {
			edits = append(edits, edit{object, cmp.Or(autoscalerEffect(group), deployToolEffect(group[0]))})
		}
	}
	return edits
}

// autoscalerEffect describes the edits to one autoscaler, such as "3-10 → 6-20". It is "" for any other object.
func autoscalerEffect(fields []api.ChangedField) string {
	find := func(name string) *api.ChangedField {
		if i := slices.IndexFunc(fields, func(field api.ChangedField) bool { return strings.Contains(field.Path, name) }); i >= 0 {
			return &fields[i]
		}
		return nil
	}
	low, high := find("spec.minReplica"), find("spec.maxReplica")
	pause, idle := find("paused-replicas"), find("spec.idleReplica")
	var parts []string
	if low != nil && high != nil && !slices.Contains([]*intstr.IntOrString{low.Before, low.After, high.Before, high.After}, nil) {
		parts = append(parts, fmt.Sprintf("%s-%s → %s-%s", low.Before, high.Before, low.After, high.After))
		low, high = nil, nil
	}
	names := []string{"min", "max", "idle"}
	for i, field := range []*api.ChangedField{low, high, idle} {
		if field != nil && !ptr.Equal(field.Before, field.After) {
			parts = append(parts, names[i]+" "+valueOf(field.Before)+" → "+valueOf(field.After))
		}
	}
	switch {
	case pause == nil:
	case pause.After == nil:
		parts = append(parts, "resumed")
	default:
		parts = append(parts, "paused at "+valueOf(pause.After))
	}
	return strings.Join(parts, ", ")
}

// deployToolEffect describes an edit to an Argo CD or Flux object: a hold that was placed or released.
func deployToolEffect(field api.ChangedField) string {
	if field.After == nil {
		return "is in charge again"
	}
	return "leaves it"
}

func valueOf(value *intstr.IntOrString) string {
	if value == nil {
		return "unset"
	}
	return value.String()
}

// changesCell gives `INC-4211 "traffic x3" (on-call, 9h ago, expires in 39h, in effect)` for each change.
func changesCell(changes []api.Change, now time.Time) string {
	described := make([]string, len(changes))
	for i, change := range changes {
		reason := ""
		if change.Reason != "" {
			reason = `"` + change.Reason + `"`
		}
		age, expiry := suffixed(ageOf(change.At, now), " ago"), prefixed("expires ", untilExpiry(change, now))
		facts := joinPresent(", ", change.By, age, expiry, words(change.State))
		described[i] = joinPresent(" ", change.Name, reason, "("+facts+")")
	}
	return strings.Join(described, "; ")
}

// untilExpiry gives "in 39h" or "2h ago", or "" for a change that does not expire.
func untilExpiry(change api.Change, now time.Time) string {
	switch {
	case change.Expires == nil:
		return ""
	case change.Expires.After(now):
		return "in " + duration.HumanDuration(change.Expires.Sub(now))
	}
	return ageOf(change.Expires, now) + " ago"
}

func (p *page) changesSection(changes []api.Change, now time.Time) {
	if len(changes) == 0 {
		return
	}
	p.heading("Changes, oldest first")
	rows := [][]cell{cells(plain, "CHANGE", "BY", "AGE", "EXPIRES", "STATE", "REASON")}
	for _, change := range changes {
		state, expiry := cmp.Or(change.Message, words(change.State)), cmp.Or(untilExpiry(change, now), "-")
		rows = append(rows, cells(plain, change.Name, change.By, ageOf(change.At, now), expiry, state, change.Reason))
	}
	p.table(2, rows)
}
