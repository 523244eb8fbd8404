package override

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Changes returns the target's changes, oldest first, each with its state in the cluster.
func (k *Stack) Changes() (changes []api.Change) {
	for i, l := range k.layers {
		if !l.shown() {
			continue
		}
		change := k.describe(i)
		// Commands with the same --change are reported as one change, even if another change came between them.
		if j := slices.IndexFunc(changes, func(other api.Change) bool { return other.Name == l.Name }); j >= 0 {
			change.By, change.At, change.Fields = changes[j].By, changes[j].At, mergeFields(changes[j].Fields, change.Fields)
			changes = slices.Delete(changes, j, j+1)
		}
		changes = append(changes, change)
	}
	return changes
}

// mergeFields appends the later fields. A field in both lists keeps its earlier Before and takes the later After.
func mergeFields(earlier, later []api.ChangedField) []api.ChangedField {
	for _, f := range later {
		sameField := func(e api.ChangedField) bool { return e.Object == f.Object && e.Path == f.Path }
		if i := slices.IndexFunc(earlier, sameField); i >= 0 {
			earlier[i].After = f.After
		} else {
			earlier = append(earlier, f)
		}
	}
	return earlier
}

// description collects the state of one change, field by field.
type description struct {
	api.Change
	inEffect         bool
	lost, superseded string
}

func (k *Stack) describe(i int) api.Change {
	l := k.layers[i]
	d := &description{Change: api.Change{Name: l.Name, Reason: l.Reason, By: l.By, At: timeOf(l.At), Expires: timeOf(l.Expires)}}
	d.Fields = []api.ChangedField{}
	k.describeSuspension(d)
	if l.count() != nil {
		for _, t := range k.record.Workloads {
			k.describeCount(d, i, t)
		}
	}
	for _, h := range k.scalerSets {
		if l.Hold.hasBounds() || l.Stop && h.canPause() {
			k.describeHold(d, i, h)
		}
	}
	if l.Lasting {
		k.describeExemptions(d)
	}
	switch {
	case d.lost != "":
		d.State, d.Message = api.ChangeLost, d.lost
	case k.expired(l):
		d.State = api.ChangeExpired
	case !d.inEffect && d.superseded != "":
		d.State, d.Message = api.ChangeSuperseded, d.superseded
	default:
		d.State = api.ChangeInEffect
	}
	return d.Change
}

// supersededBy returns "superseded by NAME" for the first layer after i that passes the test, or "" if none does.
func (k *Stack) supersededBy(i int, replaces func(layer) bool) string {
	j := slices.IndexFunc(k.layers[i+1:], replaces)
	switch {
	case j < 0:
		return ""
	case k.layers[i+1+j].Configured:
		return "superseded by the component's configuration"
	}
	return "superseded by " + k.layers[i+1+j].Name
}

func (k *Stack) describeCount(d *description, i int, t *framework.Target) {
	l, f := k.layers[i], CountOf(t)
	before, after, stopped := l.Was[countObjectName(t)].get(Count), l.count(), k.fold(k.layers).Stop
	floor := !l.Stop && l.Count == nil && l.Hold.Mode == framework.HoldFloor
	if floor && before != nil && *before > *after {
		after = before
	}
	d.Fields = append(d.Fields, changedField(countObjectName(t), f.Path, before, after))
	autoscaled := Autoscaler(t) != nil || slices.ContainsFunc(k.scalerSets, func(h *scalerSet) bool { return h.target == t })
	later := k.supersededBy(i, func(other layer) bool { return other.count() != nil && (!l.Stop || !stopped) })
	switch {
	case later != "":
		d.superseded = later
	case stopped && !l.Stop:
		d.superseded = "kept for the end of the stop"
	case !l.Stop && l.Hold.Mode != "":
		// For a floor or pin, describeHold decides the state from the autoscaler's settings.
	case same(f.Live, after):
		d.inEffect = true
	case autoscaled && !l.Stop:
		d.superseded = fmt.Sprintf("superseded: the autoscaler runs %d", t.Desired())
	default:
		d.lost = cmp.Or(d.lost, lostTo(k.s, f, countText(f.Live)))
	}
}

func (k *Stack) describeHold(d *description, i int, h *scalerSet) {
	l := k.layers[i]
	asked, standing := k.fold(k.layers[:i+1]).Hold, k.fold(k.layers)
	asked.Paused, standing.Hold.Paused = l.Stop && h.canPause(), standing.Stop && h.canPause()
	stands := l.partOf(standing)
	if !stands {
		d.superseded = cmp.Or(d.superseded, k.supersededBy(i, func(other layer) bool { return other.Hold.hasBounds() }))
	}
	for _, a := range h.scalers {
		name := h.name(a.Object.GetName())
		before, after := l.Was[name], h.settingsFor(h.own(k.s, h.target, a), asked, 0)
		required := h.settingsFor(a.Values, standing.Hold, 0)
		switch inEffect := maps.Equal(required, a.Values); {
		case stands && inEffect && asked == standing.Hold:
			d.inEffect, after = true, a.Values
		case stands && inEffect:
			d.inEffect = d.inEffect || standing.Stop == l.Stop
		case stands:
			j := slices.IndexFunc(settings, func(setting Setting) bool { return !same(required.get(setting), a.Values.get(setting)) })
			f := h.fieldOf(a, settings[j])
			d.lost = cmp.Or(d.lost, lostTo(k.s, f, h.format(f.Setting, f.Live)))
		}
		d.Fields = append(d.Fields, h.changedFields(name, before, after, l.Hold.hasBounds())...)
	}
}

// partOf says that the combined wish of all changes still has this wish's stop, floor, pin, minimum or maximum.
func (w Wish) partOf(all Wish) bool {
	stop := w.Stop && all.Stop
	mode := w.Hold.Mode != "" && w.Hold.Mode == all.Hold.Mode && w.Hold.Count == all.Hold.Count
	minimum := w.Hold.Min.Set && w.Hold.Min == all.Hold.Min
	maximum := w.Hold.Max.Set && w.Hold.Max == all.Hold.Max
	return stop || mode || minimum || maximum
}

func (k *Stack) describeExemptions(d *description) {
	var all []Exemption
	if k.record.Suspension != nil {
		all = exemptions(k.s, Holding{Object: k.t.Object})
	}
	for _, t := range k.record.Workloads {
		all = append(all, exemptions(k.s, HoldingOf(k.s, t))...)
	}
	for _, exemption := range all {
		if d.Fields = mergeFields(d.Fields, []api.ChangedField{exemption.ChangedField}); exemption.Lost {
			d.lost = cmp.Or(d.lost, "lost: someone has undone our edit of "+exemption.Object)
		}
	}
}

// changedFields lists the settings that differ. The minimum and the maximum are listed as a pair, if bounds is set.
func (sys *System) changedFields(name string, before, after Values, bounds bool) (fields []api.ChangedField) {
	for _, setting := range settings {
		from, to := before.get(setting), after.get(setting)
		listed := !same(from, to)
		if setting == Min || setting == Max {
			listed = bounds
		}
		if listed {
			fields = append(fields, changedField(name, sys.Paths[setting], from, to))
		}
	}
	return fields
}

func changedField(object string, path []string, before, after *int32) api.ChangedField {
	number := func(value *int32) *intstr.IntOrString {
		if value == nil {
			return nil
		}
		return new(intstr.FromInt32(*value))
	}
	return api.ChangedField{Object: object, Path: cmp.Or(strings.Join(path, "."), "scale"), Before: number(before), After: number(after)}
}

func timeOf(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.Truncate(time.Second))
}

func countText(count *int32) string {
	if count == nil {
		return "no count"
	}
	return fmt.Sprint(*count)
}

// lostTo says who has replaced a value, and when where that is known, such as "lost 2h ago: helm set 4".
func lostTo(s *framework.Snapshot, f Field, value string) string {
	writer, ago := writerOf(s, f)
	return fmt.Sprintf("lost%s: %s set %s", ago, writer, value)
}

// CheckChanges lists the changes that have a name, a reason or an expiry, and warns of the expired ones.
func CheckChanges(s *framework.Snapshot, t *framework.Target) (findings []api.Finding) {
	if !anyChanges(s, t) {
		return nil
	}
	k := StackOf(s, t)
	for i, l := range k.layers {
		sameName := func(other layer) bool { return other.shown() && other.Name == l.Name }
		if !l.shown() || l.nameless() || slices.ContainsFunc(k.layers[:i], sameName) {
			continue
		}
		subject := l.title()
		undo := framework.Remedy("to take it back", s.Kubectl(t.Ref.Namespace, "styrmin", "undo", l.Name))
		made := Authorship(s, framework.Stamp{By: l.By, At: l.At})
		switch left := l.Expires.Sub(s.Now); {
		case k.expired(l):
			findings = append(findings, ruleExpired.Raise(undo+"\nto keep it, run its command again with a new --expires-in",
				"%s, made%s, expired %s ago and still stands", subject, made, duration.HumanDuration(-left)))
		case l.Expires.IsZero():
			findings = append(findings, ruleChange.Raise(undo, "%s was made%s", subject, made))
		default:
			findings = append(findings, ruleChange.Raise(undo, "%s was made%s, and expires in %s", subject, made, duration.HumanDuration(left)))
		}
	}
	return findings
}
