// Package override is the one record of what we changed, and of the way back.
//
// An [Override] is what someone wants for a workload, with the fields that were replaced for it. [Next] gives the
// override that a request leads to, a [Slot] turns it into ledger writes, and [Field.Own] says what a field returns
// to. A [System] of autoscalers only names its fields, and a [DeployTool] only says what it declares for one.
package override

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Override is what someone wants for one workload. The zero value wants nothing.
type Override struct {
	framework.Stamp
	// Count is an exact count. It stays beneath a stop.
	Count *int32
	Stop  *Stop
	Hold  Hold
	// Fields are those that we replaced: the workload's count, or settings of its autoscalers.
	Fields []Field
}

// Stop is the wish for no pods.
type Stop struct {
	// Count is the count that the stop interrupted, and Source where that came from.
	Count  int32          `json:"count"`
	Source api.SourceType `json:"source,omitempty"`
	// All marks a stop by --all, which is all that --start --all resumes.
	All bool `json:"all,omitempty"`
	// Wave is stored in the entry's bound part.
	Wave framework.Wave `json:"-"`
}

// Wanted returns the count that the override asks for now, or nil.
func (o Override) Wanted() *int32 {
	if o.Stop != nil {
		return new(int32(0))
	}
	return o.Count
}

// CountField returns the field that holds the workload's count. It is blank where the override has none.
func (o Override) CountField() Field {
	f, _ := o.field(func(f Field) bool { return f.Setting == Count })
	return f
}

func (o Override) field(matches func(Field) bool) (Field, bool) {
	if i := slices.IndexFunc(o.Fields, matches); i >= 0 {
		return o.Fields[i], true
	}
	return Field{}, false
}

// explains says that the override has a field, and that its live value is one side of the latest write.
func (o Override) explains(f Field) bool {
	own, found := o.field(f.is)
	return found && (same(own.Live, own.To) || own.unwritten())
}

// Setting names a field that an override may replace. The ledger holds only these names, never a path.
type Setting string

// The count of a workload, and the settings of an autoscaler.
const (
	Count  Setting = "count"
	Min    Setting = "min"
	Max    Setting = "max"
	Idle   Setting = "idle"
	Paused Setting = "pausedAt"
)

// Field is one field that we replaced. A nil value is a field that is not set.
type Field struct {
	Setting Setting
	// Name and UID are those of the object that has the field.
	Name string
	UID  types.UID
	// Before is the value from before our first write.
	Before *int32
	// From and To are the two sides of our latest write, which may not have happened.
	From, To *int32
	// Generation is the object's when that write was planned, or 0.
	Generation int64

	// Object, Path and Live are the field as the cluster has it now. Object is nil if it is gone.
	Object framework.Object
	Path   []string
	Live   *int32
}

// CountOf returns a workload's count as a field that we have not written yet.
func CountOf(t *framework.Target) Field {
	object := t.Count.Object
	return Field{
		Setting: Count, Name: object.GetName(), UID: object.GetUID(),
		Object: object, Path: t.Count.Path, Live: t.Replicas.Desired,
	}
}

// Own is the rule for giving a field back: it returns to what its source declares now, else to its earlier value.
func (f Field) Own(declared *int32) *int32 { return cmp.Or(declared, f.Before) }

func (f Field) is(other Field) bool { return f.UID == other.UID && f.Setting == other.Setting }

func (f Field) moves() bool { return !same(f.From, f.To) }

func same(a, b *int32) bool { return ptr.Equal(a, b) }

// anyWrite says whether the latest write to some object passes a test in every field. A write sets all or none.
func anyWrite(fields []Field, test func(Field) bool) bool {
	return slices.ContainsFunc(fields, func(first Field) bool {
		fails := func(f Field) bool { return f.UID == first.UID && f.moves() && !test(f) }
		return first.Object != nil && first.moves() && !slices.ContainsFunc(fields, fails)
	})
}

// unwritten says that the latest write has not reached the field. To write it and change it back takes two generations.
func (f Field) unwritten() bool {
	return same(f.Live, f.From) && (f.Generation == 0 || f.Object.GetGeneration() < f.Generation+2)
}

// Wave returns that of the override's stop, if it has one.
func (o Override) Wave() framework.Wave { return ptr.Deref(o.Stop, Stop{}).Wave }
