package deploytool

import (
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// State says whether a manifest has a field.
type State int

// The states of a declaration.
const (
	// Unknown means that nothing shows what the manifest has.
	Unknown State = iota
	// Defaulted is a value that the tool wrote, either from the manifest or as the API server's default.
	Defaulted
	// Omitted is a field that the manifest leaves out.
	Omitted
	// Cleared is a field that has no value in the manifest, and that a deploy still resets.
	Cleared
	// Stripped is a field that the tool resets whether or not the manifest has it.
	Stripped
	// Declared is a field that the manifest sets.
	Declared
)

// Declaration is what a manifest has for a field.
type Declaration struct {
	State State
	// Value is that of a Declared field, or "" where it is not known.
	Value string
	// Evidence says how this is known.
	Evidence string
	// LostOnWrite says that writing the field destroys the evidence, as it does with managed fields.
	LostOnWrite bool
	// Recalled says that this comes from the ledger. The manifest may have changed since.
	Recalled bool

	// Applier is the tool's field manager, if it applies server-side. Wrote says that the tool alone owns the live value.
	Applier string
	Wrote   bool
	// Rendered is set where post-render replaced the manifest's own value, which State and Value then describe.
	Rendered *override.Note

	// applied is the time of the last server-side apply, if that left the field to another owner.
	applied time.Time
	// presumed marks a field that is Omitted only because nobody owns it.
	presumed bool
	// held marks a field that the tool ignores because of --hold, which hides what its source declares now.
	held bool
}

// Known says whether the manifest is known to have, or to lack, the field.
func (d Declaration) Known() bool { return d.State != Unknown && d.State != Defaulted }

// Doubtful says that the declaration is old or unknown, so that the tool's own status is better evidence.
func (d Declaration) Doubtful() bool { return d.Recalled || d.State == Unknown }

// Back ends a sentence such as "... sets the count back to 3".
func (d Declaration) Back() string {
	switch {
	case d.State == Cleared:
		return "back to its default"
	case d.State == Stripped:
		return "back to the declared value or its default"
	case d.Value == "":
		return "back to the declared value"
	}
	return "back to " + d.Value
}

func (d Declaration) count() *int32 {
	count, err := strconv.ParseInt(d.Value, 10, 32)
	if d.State != Declared || err != nil || count < 0 {
		return nil
	}
	return new(int32(count))
}

func (d Declaration) detail() string {
	switch {
	case d.State == Unknown || d.State == Stripped:
		return "may declare a count"
	case d.State == Defaulted:
		return "set the count, or left it to the default"
	case d.State != Declared:
		return "does not declare a count"
	case d.Value == "":
		return "declares a count"
	}
	return "declares " + d.Value
}

// accountsFor says whether the live count is the tool's doing, a default included.
func (d Declaration) accountsFor(f Field) bool {
	switch d.State {
	case Declared:
		return d.Value == f.Live
	case Omitted, Cleared:
		return !f.scaled() && (f.Live == "" || f.Live == serverDefault)
	default:
		return d.State == Defaulted
	}
}

// serverDefault is what the API server gives a count, or an autoscaler's minimum, that is left out.
const serverDefault = "1"

// FromManifest reads the declaration from the object as the tool applied it.
func FromManifest(manifest map[string]any, f Field, evidence string) Declaration {
	moved := slices.ContainsFunc(f.Guards, func(guard framework.Field) bool {
		value, found := framework.ValueAt(manifest, guard.Path...)
		_, isName := guard.Value.(string)
		return isName && (!found || text(value) != text(guard.Value))
	})
	if f.Path == nil || moved {
		return Declaration{}
	}
	d := Declaration{State: Omitted, Evidence: evidence}
	if value, found := framework.ValueAt(manifest, f.Path...); value != nil {
		d.State, d.Value = Declared, text(value)
	} else if found {
		d.State = Cleared
	}
	return d.beforePostRender(override.NoteIn(manifest, f.Path), d.Value)
}

// beforePostRender puts the chart's own value in place of one that post-render wrote.
func (d Declaration) beforePostRender(note *override.Note, deployed string) Declaration {
	if note == nil || countText(note.Wrote) != deployed {
		return d
	}
	d.State, d.Value, d.Rendered = Declared, countText(note.Chart), note
	if note.Chart == nil {
		d.State = Cleared
	}
	return d
}

// FromOwners infers the declaration from managed fields, given which managers are the tool's.
func FromOwners(f Field, isTool func(manager string) bool) Declaration {
	path, inList := OutsideLists(f.Path)
	owners := framework.Writers(f.Object, path...)
	own := slices.DeleteFunc(slices.Clone(owners), func(w api.Writer) bool { return w.Subresource != "" || !isTool(w.Manager) })
	last, serverSide := LastWrite(f.Object, isTool), AppliesServerSide(f.Object, isTool)
	d := Declaration{Evidence: "managed fields", LostOnWrite: true}
	switch {
	case f.Path == nil || inList && len(own) < len(owners):
		// The path is not known, or leads into a list that others own too.
	case f.Live == "" && last != nil:
		d.State = Omitted
	case slices.ContainsFunc(own, IsApply) || len(own) > 0 && f.Live != serverDefault:
		d.State, d.Value = Declared, f.Live
	case len(own) > 0:
		// A client-side write owns the defaults too.
		d.State = Defaulted
	case serverSide:
		d.applied = ptr.Deref(last.Time, metav1.Time{}).Time
		if d.presumed = len(owners) == 0 && !inList && f.mayBeDefault(); d.presumed {
			d.State = Omitted
		}
	}
	if d.State == Unknown {
		d.Evidence, d.LostOnWrite = "", false
	}
	d.Wrote = len(own) > 0 && len(own) == len(owners)
	if serverSide {
		d.Applier = last.Manager
	}
	// Restores and rollouts copy annotations, so the note counts only while the tool owns it.
	note := override.NoteOf(f.Object, f.Path)
	if note == nil || !slices.ContainsFunc(framework.Writers(f.Object, "metadata", "annotations", override.NoteAnnotation),
		func(w api.Writer) bool { return isTool(w.Manager) }) {
		return d
	}
	d.Evidence, d.presumed = "what post-render noted", false
	return d.beforePostRender(note, countText(note.Wrote))
}

// IsApply says whether a field manager wrote by server-side apply.
func IsApply(w api.Writer) bool { return w.Operation == string(metav1.ManagedFieldsOperationApply) }

// OutsideLists cuts a path at its first list index.
func OutsideLists(path []string) (prefix []string, cut bool) {
	for i, step := range path {
		if step != "" && strings.Trim(step, "0123456789") == "" {
			return path[:i], true
		}
	}
	return path, false
}

// LastWrite returns the tool's latest entry in managed fields, or nil.
func LastWrite(object framework.Object, isTool func(manager string) bool) *metav1.ManagedFieldsEntry {
	var last *metav1.ManagedFieldsEntry
	entries := object.GetManagedFields()
	for i, entry := range entries {
		if entry.Subresource == "" && isTool(entry.Manager) && (last == nil || last.Time.Before(entry.Time)) {
			last = &entries[i]
		}
	}
	return last
}

// AppliesServerSide says whether the tool's latest write was a server-side apply.
func AppliesServerSide(object framework.Object, isTool func(manager string) bool) bool {
	last := LastWrite(object, isTool)
	return last != nil && last.Operation == metav1.ManagedFieldsOperationApply
}
