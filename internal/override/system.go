package override

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// settings are those of an autoscaler, in the order in which messages name them.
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

// Scaler is one autoscaler with its settings.
type Scaler struct {
	Object framework.Object
	Values Values
}

// Ref names the workload of an autoscaler.
type Ref struct {
	Kind schema.GroupKind
	Name string
}

func (r Ref) String() string { return framework.DisplayName(r.Kind, r.Name) }

// RefOf returns what an autoscaler's scaleTargetRef has to name to scale the target: its object, or its adapter. It
// returns false if no scale subresource leads to the count.
func RefOf(t *framework.Target) (Ref, bool) {
	if t.Count == nil || t.Count.Object == nil || t.Count.Direct {
		return Ref{}, false
	}
	return Ref{framework.KindOf(t.Count.Object), t.Count.Object.GetName()}, true
}

// System describes a kind of autoscaler, such as the HPA: how to find one, and which of its fields a [Hold] writes.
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
	Find func(s *framework.Snapshot, namespace string, workload Ref) ([]Scaler, framework.Read)
	// Target returns the workload of one of the system's objects, which may be a manifest.
	Target func(s *framework.Snapshot, object framework.Object) Ref
	// Suspected says whether the workload shows signs of such an autoscaler, for a user who may not list them. If it is
	// nil, one is always suspected.
	Suspected func(s *framework.Snapshot, namespace string, workload Ref) bool
}

// Scalers calls Find. A forbidden read counts as "no autoscaler", unless the ledger or Suspected points at one.
func (sys *System) Scalers(s *framework.Snapshot, namespace string, workload Ref) ([]Scaler, framework.Read) {
	scalers, read := sys.Find(s, namespace, workload)
	if read.State != framework.Denied || sys.Suspected == nil {
		return scalers, read
	}
	if h := sys.load(s, namespace, workload, nil); h.read.Known() && !h.stored && !sys.Suspected(s, namespace, workload) {
		return nil, framework.Read{State: framework.Absent}
	}
	s.Require(framework.Query{Kind: sys.Kind, Namespace: namespace})
	return nil, read
}

// Enforcer is a plugin whose autoscalers can be held.
type Enforcer interface {
	System() *System
}

// Systems returns the system of every [Enforcer].
func Systems(s *framework.Snapshot) []*System {
	return framework.Memo(s, "systems", func() (systems []*System) {
		for _, enforcer := range framework.Implementing[Enforcer](s) {
			systems = append(systems, enforcer.System())
		}
		return systems
	})
}

// Bounds returns the range in which an autoscaler with these settings keeps a count.
func (sys *System) Bounds(v Values) *framework.Bounds {
	bounds := &framework.Bounds{Min: v.Or(Idle, v.Or(Min, sys.DefaultMin)), Max: v.Or(Max, sys.DefaultMax), Managers: sys.Managers}
	if count := v.Or(Paused, Unreadable); count != Unreadable {
		bounds.Min, bounds.Max = count, count
	}
	return bounds
}

// Span spells the minimum and the maximum, such as "2-8".
func (sys *System) Span(v Values) string {
	return fmt.Sprintf("%d-%d", v.Or(Min, sys.DefaultMin), v.Or(Max, sys.DefaultMax))
}

// After returns the settings that an autoscaler has once a change, which may be nil, is made.
func (sys *System) After(a Scaler, c *framework.Change) Values {
	if c == nil {
		return a.Values
	}
	values := maps.Clone(a.Values)
	for _, edit := range c.Edits {
		for setting, path := range sys.Paths {
			i := slices.IndexFunc(edit.Set, func(f framework.Field) bool { return slices.Equal(f.Path, path) })
			if i >= 0 && edit.Object == a.Object {
				values.Set(setting, ParseValue(edit.Set[i].Value))
			}
		}
	}
	return values
}

func (sys *System) canPause() bool { return sys.Paths[Paused] != nil }

func (sys *System) name(autoscaler string) string { return sys.Word + "/" + autoscaler }

// settingsFor returns an autoscaler's own settings with a hold applied. A floor raises the maximum to at least running.
func (sys *System) settingsFor(own Values, hold Hold, running int32) Values {
	values := sys.withBounds(own, hold)
	switch {
	case hold.Mode == framework.HoldFloor:
		if values.Or(Min, sys.DefaultMin) < hold.Count {
			values[Min] = hold.Count
		}
		if hold.Max.Set {
			running = 0
		}
		if ceiling := max(hold.Count, running); values.Or(Max, sys.DefaultMax) < ceiling {
			values[Max] = ceiling
		}
		delete(values, Idle)
	case hold.Mode == framework.HoldPin && sys.canPause():
		values[Paused] = hold.Count
	case hold.Mode == framework.HoldPin:
		values[Min], values[Max] = hold.Count, hold.Count
	}
	if hold.Paused {
		values[Paused] = 0
	}
	return values
}

// withBounds applies a hold's --min and --max. If only one is given and it crosses the other bound, that bound moves
// too.
func (sys *System) withBounds(own Values, hold Hold) Values {
	values := maps.Clone(own)
	if hold.Min.Set {
		values[Min] = hold.Min.Value
		if values.Or(Max, sys.DefaultMax) < hold.Min.Value {
			values[Max] = hold.Min.Value
		}
	}
	if hold.Max.Set {
		values[Max] = hold.Max.Value
		if values.Or(Min, sys.DefaultMin) > hold.Max.Value {
			values[Min] = hold.Max.Value
		}
	}
	// An idle count would take the pods below a minimum that someone has just asked for.
	if hold.Min.Set || hold.Max.Set && !sys.consistent(values) {
		delete(values, Idle)
	}
	return values
}

// consistent says whether an autoscaler accepts the settings together.
func (sys *System) consistent(v Values) bool {
	least := v.Or(Min, sys.DefaultMin)
	_, idles := v[Idle]
	return least <= v.Or(Max, sys.DefaultMax) && (!idles || v[Idle] < max(least, 1))
}

// format prints a setting by its field name, with a value, such as "minReplicas 2".
func (sys *System) format(setting Setting, value *int32) string {
	path := sys.Paths[setting]
	name := path[len(path)-1]
	name = name[strings.LastIndex(name, "/")+1:]
	if value == nil {
		return "no " + name
	}
	return fmt.Sprintf("%s %d", name, *value)
}

// encode gives a value the type that its field has.
func encode(setting Setting, value *int32) any {
	switch {
	case value == nil:
		return nil
	case setting == Paused:
		return strconv.Itoa(int(*value)) // an annotation
	}
	return int64(*value)
}

// ParseValue reads a count from a number or from text, such as an annotation. Nil stays nil, and anything else is [Unreadable].
func ParseValue(value any) *int32 {
	if value == nil {
		return nil
	}
	count, err := strconv.ParseInt(fmt.Sprint(value), 10, 32)
	if err != nil || count < 0 {
		return new(Unreadable)
	}
	return new(int32(count))
}
