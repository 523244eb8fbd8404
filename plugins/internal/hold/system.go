// Package hold makes an autoscaler keep a count, and gives it its settings back.
//
// An entry in the ledger states an intent: a floor, a pin, a stop. The settings
// that an autoscaler should have follow from that intent and from its own
// settings, the ones it had before. Every request changes the intent and then
// writes whatever differs, so the same command completes one that was killed.
package hold

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// Setting names a count of an autoscaler that a hold may change.
type Setting string

// The settings that the ledger can hold.
const (
	Min    Setting = "min"
	Max    Setting = "max"
	Idle   Setting = "idle"
	Paused Setting = "pausedAt"
)

var settings = []Setting{Min, Max, Idle, Paused}

// Values are the settings of an autoscaler. One that is not set is absent.
type Values map[Setting]int32

// Unreadable is the value of a setting that is present but is no count.
const Unreadable int32 = -1

// Set stores a value, or with nil removes it.
func (v Values) Set(setting Setting, value *int32) {
	if value == nil {
		delete(v, setting)
		return
	}
	v[setting] = *value
}

// Or returns a value, or the fallback where it is not set.
func (v Values) Or(setting Setting, fallback int32) int32 {
	if value, set := v[setting]; set {
		return value
	}
	return fallback
}

func (v Values) get(setting Setting) *int32 {
	if value, set := v[setting]; set {
		return &value
	}
	return nil
}

// Autoscaler is one autoscaler, as far as a hold is concerned.
type Autoscaler struct {
	Object framework.Object
	Values Values
}

// System is a kind of autoscaler.
type System struct {
	Kind schema.GroupKind
	// Word is the kind as kubectl accepts it.
	Word string
	// Paths lead to the settings. A system with [Paused] is pinned and stopped by that setting.
	Paths map[Setting][]string
	// DefaultMin and DefaultMax stand in for bounds that are not set.
	DefaultMin, DefaultMax int32
	// Managers are the field managers under which the system writes a count.
	Managers []string
	// Find returns the autoscalers of a workload that may be edited.
	Find func(s *framework.Snapshot, namespace string, workload autoscaling.Ref) ([]Autoscaler, framework.Read)
}

// Bounds returns the range in which an autoscaler with these settings keeps a count.
func (y *System) Bounds(v Values) *framework.Bounds {
	bounds := &framework.Bounds{Min: v.Or(Idle, v.Or(Min, y.DefaultMin)), Max: v.Or(Max, y.DefaultMax), Managers: y.Managers}
	if count := v.Or(Paused, Unreadable); count != Unreadable {
		bounds.Min, bounds.Max = count, count
	}
	return bounds
}

// Span spells the minimum and the maximum, such as "2-8".
func (y *System) Span(v Values) string {
	return fmt.Sprintf("%d-%d", v.Or(Min, y.DefaultMin), v.Or(Max, y.DefaultMax))
}

// After returns the settings that an autoscaler has once a change, which may be nil, is made.
func (y *System) After(a Autoscaler, c *framework.Change) Values {
	if c == nil {
		return a.Values
	}
	values := maps.Clone(a.Values)
	for _, edit := range c.Edits {
		if edit.Object != a.Object {
			continue
		}
		for setting, path := range y.Paths {
			if i := slices.IndexFunc(edit.Set, func(f framework.Field) bool { return slices.Equal(f.Path, path) }); i >= 0 {
				values.Set(setting, decode(edit.Set[i].Value))
			}
		}
	}
	return values
}

func (y *System) pauses() bool { return y.Paths[Paused] != nil }

func (y *System) name(autoscaler string) string { return y.Word + "/" + autoscaler }

// want returns the settings that carry out an intent. A floor leaves room for the running count.
func (y *System) want(own Values, in intent, running int32) Values {
	values := maps.Clone(own)
	switch {
	case in.Mode == framework.HoldFloor:
		if own.Or(Min, y.DefaultMin) < in.Count {
			values[Min] = in.Count
		}
		if ceiling := max(in.Count, running); own.Or(Max, y.DefaultMax) < ceiling {
			values[Max] = ceiling
		}
		delete(values, Idle)
	case in.Mode == framework.HoldPin && y.pauses():
		values[Paused] = in.Count
	case in.Mode == framework.HoldPin:
		values[Min], values[Max] = in.Count, in.Count
	}
	if in.Stopped {
		values[Paused] = 0
	}
	return values
}

// consistent says whether an autoscaler accepts the settings together.
func (y *System) consistent(v Values) bool {
	least := v.Or(Min, y.DefaultMin)
	_, idles := v[Idle]
	return least <= v.Or(Max, y.DefaultMax) && (!idles || v[Idle] < max(least, 1))
}

// edit returns the write that gives an autoscaler the wanted settings. It sets nothing where it has them.
func (y *System) edit(a Autoscaler, wanted Values, workload string) framework.FieldWrite {
	write := framework.FieldWrite{
		Object: a.Object,
		Guards: []framework.Field{{Path: []string{"spec", "scaleTargetRef", "name"}, Value: workload}},
	}
	for _, setting := range settings {
		if value := wanted.get(setting); !same(value, a.Values.get(setting)) {
			write.Set = append(write.Set, framework.Field{Path: y.Paths[setting], Value: encode(setting, value)})
		}
	}
	return write
}

// spell names a setting as its owner knows it, with a value, such as "minReplicas 2".
func (y *System) spell(setting Setting, value *int32) string {
	path := y.Paths[setting]
	name := path[len(path)-1]
	name = name[strings.LastIndex(name, "/")+1:]
	if value == nil {
		return "no " + name
	}
	return fmt.Sprintf("%s %d", name, *value)
}

func encode(setting Setting, value *int32) any {
	switch {
	case value == nil:
		return nil
	case setting == Paused:
		return strconv.Itoa(int(*value)) // an annotation
	}
	return int64(*value)
}

func decode(value any) *int32 {
	if value == nil {
		return nil
	}
	return new(ParseCount(fmt.Sprint(value)))
}

// ParseCount reads a count from text, such as an annotation. Anything else is [Unreadable].
func ParseCount(text string) int32 {
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 0 {
		return Unreadable
	}
	return int32(count)
}
