package deploytool

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const exemptFamily = "exempt"

// exemptEntry is the ledger's record of a --hold. What to restore is in the annotations of the edited objects. The
// entry shows the hold to a user who cannot read those, and keeps what the source declared. docs/development/ledger.md describes
// it.
type exemptEntry struct {
	framework.Stamp
	Kind   string      `json:"kind"`
	Name   string      `json:"name"`
	Fields []heldField `json:"fields"`
	// Edits names the edited objects, such as "application/shop". They are only shown, never looked up.
	Edits []string `json:"edits"`
	// Ended says that a release was asked for.
	Ended bool `json:"ended,omitempty"`
}

type heldField struct {
	UID     types.UID `json:"uid"`
	Pointer string    `json:"pointer"`
	// Declared is "" where it is not known. Echoed is [Switch.Echoes].
	Declared string `json:"declared,omitempty"`
	Echoed   bool   `json:"echoed,omitempty"`
}

// Validate rejects an entry that names no object.
func (e *exemptEntry) Validate() error {
	if e.Kind == "" || e.Name == "" {
		return errors.New("it lacks a kind or a name")
	}
	return nil
}

func (u user) key() string {
	parts := []string{strings.ToLower(u.Kind), u.Name}
	if u.Component != "" {
		parts = append(parts, u.Component)
	}
	return framework.LedgerKey(exemptFamily, parts...)
}

func (u user) entry(s *framework.Snapshot) *exemptEntry {
	if override.Untouched(s, u.Namespace) {
		return nil
	}
	entry, _ := framework.Stored[exemptEntry](s, u.Namespace, u.key())
	return entry
}

func entryOf(s *framework.Snapshot, t *framework.Target) *exemptEntry {
	return userOf(override.Holding{Object: t.Count.Object, Target: t}).entry(s)
}

// field returns the record of a held field, or nil. The entry may be nil.
func (e *exemptEntry) field(object framework.Object, path []string) *heldField {
	if e == nil {
		return nil
	}
	pointer := override.Pointer(path...)
	if i := slices.IndexFunc(e.Fields, func(f heldField) bool { return f.UID == object.GetUID() && f.Pointer == pointer }); i >= 0 {
		return &e.Fields[i]
	}
	return nil
}

// PlacedBy says whether a change, which may be nil, holds the field.
func (f Field) PlacedBy(c *framework.Change) bool {
	return c != nil && slices.ContainsFunc(c.Save, func(write framework.Write) bool {
		stored, _ := write.(framework.LedgerWrite)
		entry, _ := stored.Entry.(*exemptEntry)
		return entry.field(f.Object, f.Path) != nil && !entry.Ended
	})
}

// beforeHold returns what the source declared when the hold began, if a deploy may have copied the live value into its
// manifest since. Otherwise it returns d and false.
func (d Declaration) beforeHold(f Field, held *heldField) (Declaration, bool) {
	owners := framework.Writers(f.Object, f.Path...)
	byHand := func(w api.Writer) bool {
		return w.Subresource != "" || w.Manager == f.Manager || w.Manager == framework.FieldManager
	}
	deployed := d.Value == f.Live && d.Value != f.Ours && len(owners) > 0 && !slices.ContainsFunc(owners, byHand)
	if held == nil || !held.Echoed || deployed {
		return d, false
	}
	earlier := Declaration{Applier: d.Applier, held: true}
	if held.Declared != "" {
		earlier.State, earlier.Value, earlier.Evidence = Declared, held.Declared, "what the ledger noted when the hold began"
		earlier.LostOnWrite, earlier.Recalled = d.Applier != "", true
	}
	return earlier, true
}
