package gitops

import (
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// State says whether a manifest has a field.
type State int

// The states of a declaration.
const (
	// Unknown is a manifest of which nothing shows.
	Unknown State = iota
	// Defaulted is a value that the tool wrote, either from the manifest or as the API server's default.
	Defaulted
	// Omitted is a field that the manifest leaves out.
	Omitted
	// Cleared is a field that the manifest gives no value, and that applying it resets all the same.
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
	// Fleeting says that writing the field destroys the evidence.
	Fleeting bool
	// Recalled says that this was so before the field was written, and may have changed since.
	Recalled bool

	// applied is when a server-side apply last passed over a field that someone else owns.
	applied time.Time
	// presumed marks a field that is Omitted only because nobody owns it.
	presumed bool
}

// Known says whether the manifest is known to have, or to lack, the field.
func (d Declaration) Known() bool { return d.State != Unknown && d.State != Defaulted }

// Doubtful says that the tool's own status is better evidence than this.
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
		value, found := lookup(manifest, guard.Path)
		_, isName := guard.Value.(string)
		return isName && (!found || text(value) != text(guard.Value))
	})
	if f.Path == nil || moved {
		return Declaration{}
	}
	switch value, found := lookup(manifest, f.Path); {
	case !found:
		return Declaration{State: Omitted, Evidence: evidence}
	case value == nil:
		return Declaration{State: Cleared, Evidence: evidence}
	default:
		return Declaration{State: Declared, Value: text(value), Evidence: evidence}
	}
}

// FromOwners infers the declaration from managed fields, given which managers are the tool's.
func FromOwners(f Field, isTool func(manager string) bool) Declaration {
	known := func(state State, value string) Declaration {
		return Declaration{State: state, Value: value, Evidence: "managed fields", Fleeting: true}
	}
	path, inList := outsideLists(f.Path)
	owners := framework.Writers(f.Object, path...)
	own := slices.DeleteFunc(slices.Clone(owners), func(owner api.Writer) bool { return owner.Subresource != "" || !isTool(owner.Manager) })
	applied := slices.ContainsFunc(own, func(owner api.Writer) bool { return owner.Operation == string(metav1.ManagedFieldsOperationApply) })
	switch {
	case f.Path == nil || inList && len(own) < len(owners):
		return Declaration{}
	case f.Live == "" && LastWrite(f.Object, isTool) != nil:
		return known(Omitted, "")
	case applied || len(own) > 0 && f.Live != serverDefault:
		return known(Declared, f.Live)
	case len(own) > 0:
		// A client-side write owns the defaults too.
		return known(Defaulted, "")
	case !AppliesServerSide(f.Object, isTool):
		return Declaration{}
	}
	var d Declaration
	if len(owners) == 0 && f.mayBeDefault() {
		d = known(Omitted, "")
		d.presumed = true
	}
	if last := LastWrite(f.Object, isTool); last.Time != nil {
		d.applied = last.Time.Time
	}
	return d
}

// outsideLists cuts a path at its first list index.
func outsideLists(path []string) (prefix []string, cut bool) {
	for i, step := range path {
		if _, err := strconv.Atoi(step); err == nil {
			return path[:i], true
		}
	}
	return path, false
}

// LastWrite returns the tool's latest entry in managed fields, or nil.
func LastWrite(object framework.Object, isTool func(manager string) bool) *metav1.ManagedFieldsEntry {
	var last *metav1.ManagedFieldsEntry
	for _, entry := range object.GetManagedFields() {
		if entry.Subresource == "" && isTool(entry.Manager) && (last == nil || last.Time.Before(entry.Time)) {
			last = &entry
		}
	}
	return last
}

// AppliesServerSide says whether the tool's latest write was a server-side apply.
func AppliesServerSide(object framework.Object, isTool func(manager string) bool) bool {
	last := LastWrite(object, isTool)
	return last != nil && last.Operation == metav1.ManagedFieldsOperationApply
}
