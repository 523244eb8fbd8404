// Package override records what a command changed on a workload or its autoscalers, and works out how to restore it.
//
// An [Override] is what a user wants for one workload, with the fields that were replaced for it. [Next] computes the
// override after a request, a [Slot] turns that into ledger writes, and a [Stack] remembers which named change asked
// for what. Plugins only supply facts: a [System] names an autoscaler's fields, and a [DeployTool] says what a manifest
// declares.
//
// A [Hold] is a floor, pin, range or pause on an autoscaler. The flag --hold is something else: it also has Argo CD and
// Flux ignore the changed fields (see [Exempter]), and is Lasting in a request.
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
	// Count is an exact count. It is kept while the workload is stopped.
	Count *int32
	Stop  *Stop
	Hold  Hold
	// Fields are those that we replaced: the workload's count, or settings of its autoscalers.
	Fields []Field
}

// Stop records that a workload was scaled to zero, and what --start returns it to.
type Stop struct {
	// Count is the count that the stop interrupted, and Source where that came from.
	Count  int32          `json:"count"`
	Source api.SourceType `json:"source,omitempty"`
	// All marks a stop made by --stop --all. --start --all resumes only those.
	All bool `json:"all,omitempty"`
	// Wave is the workload's place in --order. It is stored in the [Bound] part of the entry.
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

// explains says that the override accounts for a field's live value: its latest write set it, or has yet to replace it.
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
	// From and To are the old and the new value of our latest write, which may not have reached the cluster.
	From, To *int32
	// Generation is the object's metadata.generation when that write was planned, or 0.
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

// Own returns the value to restore: what the manifest declares now, else the value from before our first write.
func (f Field) Own(declared *int32) *int32 { return cmp.Or(declared, f.Before) }

func (f Field) is(other Field) bool { return f.UID == other.UID && f.Setting == other.Setting }

func (f Field) moves() bool { return !same(f.From, f.To) }

// write returns the write that sets the field to To.
func (f Field) write() framework.FieldWrite {
	return framework.FieldWrite{Object: f.Object, Set: []framework.Field{{Path: f.Path, Value: encode(f.Setting, f.To)}}}
}

func same(a, b *int32) bool { return ptr.Equal(a, b) }

// anyWrite says whether, for some object, every field that the latest write changes passes the test. The fields of one
// object are judged together because one patch writes them all.
func anyWrite(fields []Field, test func(Field) bool) bool {
	return slices.ContainsFunc(fields, func(first Field) bool {
		fails := func(f Field) bool { return f.UID == first.UID && f.moves() && !test(f) }
		return first.Object != nil && first.moves() && !slices.ContainsFunc(fields, fails)
	})
}

// unwritten says that our latest write has not reached the field. If the generation has risen by two, the write may
// have landed and been reverted, so the old value proves nothing.
func (f Field) unwritten() bool {
	return same(f.Live, f.From) && (f.Generation == 0 || f.Object.GetGeneration() < f.Generation+2)
}

// Wave returns the wave of the override's stop, or the zero value.
func (o Override) Wave() framework.Wave { return ptr.Deref(o.Stop, Stop{}).Wave }
