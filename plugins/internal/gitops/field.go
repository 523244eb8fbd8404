package gitops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Field is a value whose fate is asked: a count, or a setting of an autoscaler that holds one.
type Field struct {
	Object framework.Object
	// Path is nil where only the scale subresource knows the way.
	Path []string
	// Guards identify the list entry that Path leads into.
	Guards []framework.Field
	// Live is what the object has, and Value what is judged. Either is "" for an absent field.
	Live, Value string
	// Changed says that Value is about to be written.
	Changed bool
	// Owners are the field's managers once it has Value.
	Owners []api.Writer
	// Since is when Value was written, or zero where that is not known.
	Since time.Time

	IsCount bool
	// Autoscaled says that an autoscaler keeps the count inside bounds that contain Value.
	Autoscaled bool
	// Recorded says that the ledger has, or is about to have, Value, so that post-render would carry it.
	Recorded bool
	// Ours is the value that the ledger has for the field now, or "".
	Ours string
	// Manager is the field manager of our writes.
	Manager string
	// Required says that the verdict hangs on this question, so a read that fails is NOT_CHECKED.
	Required bool
	// Exempt says that the change tells the tool to leave the field alone.
	Exempt bool

	// hold spells the command that does so. It is nil where that is the very request.
	hold func() string
}

func countField(s *framework.Snapshot, t *framework.Target, c *framework.Change) Field {
	count := c.Count(t)
	f := Field{
		Object: t.Count.Object, Path: t.Count.Path, Guards: t.Count.Guards, IsCount: true,
		Value: text(count), Changed: count != t.Desired(), Owners: t.Writers(), Manager: s.Manager(),
	}
	if !t.Count.Unset {
		f.Live = text(t.Desired())
	}
	scaler := t.Autoscaler()
	if scaler != nil {
		f.Autoscaled = scaler.Bounds.Contains(count) || c != nil && c.Bounds.Contains(count)
	}
	f.Recorded = f.Changed && (count == 0 || scaler == nil) || c != nil && c.Request.Hold != ""
	if ours := cmp.Or(t.Claim(api.SourceOverride), t.Claim(api.SourceDriverDefault)); ours != nil {
		f.Ours, f.Recorded = spell(ours.Count), f.Recorded || !f.Changed && ours.InForce
	}
	switch {
	case !f.Changed:
	case !t.Count.Direct && (count == 0 || len(f.Owners) == 0):
		// A Scale has no count at zero, which leaves the field without an owner. A later Scale gives it none either.
		f.Owners = nil
	default:
		f.Owners = writersNamed([]string{f.Manager})
	}
	return f
}

// setting returns a field of an autoscaler that a hold has changed, or changes to the given value.
func setting(s *framework.Snapshot, object framework.Object, path []string, value string) Field {
	live, _ := framework.ValueAt(object, path...)
	f := Field{Object: object, Path: path, Live: text(live), Value: value, Recorded: true, Manager: s.Manager()}
	if f.Owners, f.Changed = framework.Writers(object, path...), f.Value != f.Live; f.Changed {
		f.Owners = writersNamed([]string{f.Manager})
	}
	return f
}

func writersNamed(managers []string) []api.Writer {
	writers := make([]api.Writer, len(managers))
	for i, manager := range managers {
		writers[i].Manager = manager
	}
	return writers
}

// lastWrittenByUs is also true of a field that nobody owns, as after a scale to zero.
func (f Field) lastWrittenByUs() bool {
	return !slices.ContainsFunc(framework.Writers(f.Object, f.Path...), func(owner api.Writer) bool {
		return owner.Manager != f.Manager && owner.Manager != framework.FieldManager
	})
}

// scaled says whether the live value came through the scale subresource.
func (f Field) scaled() bool {
	return len(f.Owners) == 0 && f.Live == "0" || slices.ContainsFunc(f.Owners, func(owner api.Writer) bool { return owner.Subresource != "" })
}

// mayBeDefault says whether a value that nobody owns can be taken for one that a manifest left out.
// The other way to such a value leads through zero. An autoscaler explains it too, and a custom kind has defaults of its own.
func (f Field) mayBeDefault() bool {
	_, custom := f.Object.(*unstructured.Unstructured)
	return f.Live != "0" && f.Ours == "" && (f.Live == serverDefault || !f.IsCount || f.Autoscaled || custom)
}

// String names the field in a message.
func (f Field) String() string {
	if f.IsCount {
		return "the count"
	}
	return f.Path[len(f.Path)-1] + " of " + framework.RefOf(f.Object).Display
}

// Pointer spells the field's path as a JSON pointer.
func (f Field) Pointer() string { return override.Pointer(f.Path...) }

// Under says whether one of the JSON pointers leads to the field or to a parent of it.
func (f Field) Under(pointers []string) bool {
	own := f.Pointer()
	return slices.ContainsFunc(pointers, func(pointer string) bool { return pointer == own || strings.HasPrefix(own, pointer+"/") })
}

// Keep begins a remedy.
func (f Field) Keep() string {
	if f.IsCount {
		return "to keep " + f.Value
	}
	return "to keep the setting"
}

// Hold is the remedy for the time being, or "".
func (f Field) Hold() string {
	if f.hold == nil {
		return ""
	}
	return framework.Remedy(f.Keep()+" until it is undone", f.hold())
}

// SetIn is the lasting remedy: the same value in the given source.
func (f Field) SetIn(source string) string {
	if f.Value == "" {
		return fmt.Sprintf("%s for good, remove %s from %s", f.Keep(), f, source)
	}
	return fmt.Sprintf("%s for good, set %s to %s in %s", f.Keep(), f, f.Value, source)
}

// text spells a scalar. Anything else is "", so that no part of a manifest finds its way into a message.
func text(value any) string {
	switch value.(type) {
	case string, bool, int, int32, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

func spell(count *int32) string {
	if count == nil {
		return ""
	}
	return text(*count)
}
