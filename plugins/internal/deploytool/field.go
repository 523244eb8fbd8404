package deploytool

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

// Field is the field that a forecast is about: a count, a setting of an autoscaler, or a CronJob's spec.suspend.
type Field struct {
	Object framework.Object
	// Path is nil for a count that is only known through the scale subresource.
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
	// Required says that the verdict depends on this field, so a failed read is reported as NOT_CHECKED.
	Required bool
	// Exempt says that the change tells the tool to leave the field alone.
	Exempt bool

	// hold returns the `scale --hold` command for the field. It is nil if the request has --hold already.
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
	becomesOverride := f.Changed && (count == 0 || scaler == nil)
	f.Recorded = becomesOverride || c != nil && c.Request.Hold != ""
	if ours := cmp.Or(t.Claim(api.SourceOverride), t.Claim(api.SourceDriverDefault)); ours != nil {
		f.Ours, f.Recorded = countText(ours.Count), f.Recorded || !f.Changed && ours.InForce
	}
	switch {
	case !f.Changed:
	case !t.Count.Direct && (count == 0 || len(f.Owners) == 0):
		// A scale to zero omits spec.replicas, which leaves the field with no owner. Later writes to the scale
		// subresource then record none either.
		f.Owners = nil
	default:
		f.Owners = writersNamed([]string{f.Manager})
	}
	return f
}

// settingField returns a field other than the count, which has the given value or is about to get it.
func settingField(s *framework.Snapshot, object framework.Object, path []string, value string) Field {
	live, _ := framework.ValueAt(object, path...)
	f := Field{Object: object, Path: path, Live: text(live), Value: value, Recorded: true, Manager: s.Manager()}
	f.Owners, f.Changed = framework.Writers(object, path...), f.Value != f.Live
	if f.Changed {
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
	if len(f.Owners) == 0 {
		return f.Live == "0"
	}
	return slices.ContainsFunc(f.Owners, func(owner api.Writer) bool { return owner.Subresource != "" })
}

// mayBeDefault says whether a value with no field manager suggests that the manifest leaves the field out. A count also
// loses its manager by passing through zero, so it has to be the server's default, autoscaled, or that of a custom
// kind.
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

// Hold returns the temporary remedy, the command with --hold, or "".
func (f Field) Hold() string {
	if f.hold == nil {
		return ""
	}
	return framework.Remedy(f.Keep()+" until it is undone", f.hold())
}

// SetIn returns the permanent remedy: to set the same value in the given source.
func (f Field) SetIn(source string) string {
	if f.Value == "" {
		return fmt.Sprintf("%s for good, remove %s from %s", f.Keep(), f, source)
	}
	return fmt.Sprintf("%s for good, set %s to %s in %s", f.Keep(), f, f.Value, source)
}

// text formats a scalar. Anything else is "", so that no larger part of a manifest ends up in a message.
func text(value any) string {
	switch value.(type) {
	case string, bool, int, int32, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

func countText(count *int32) string {
	if count == nil {
		return ""
	}
	return text(*count)
}
