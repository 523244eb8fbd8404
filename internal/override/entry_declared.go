package override

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const declaredFamily = "declared"

// declaredEntry stores what one deploy tool declared for one target. docs/development/ledger.md describes it.
// A server-side apply shows what it declares only by owning it, and our write takes that ownership away.
type declaredEntry struct {
	framework.Stamp
	Fields []Recalled `json:"fields"`
}

// Recalled is a note on one field: what the manifest declared before we wrote the field, and what we wrote.
type Recalled struct {
	// Kind is spelled with its group, such as "Deployment.apps".
	Kind string    `json:"kind"`
	Name string    `json:"name"`
	UID  types.UID `json:"uid"`
	Path []string  `json:"path"`
	// Hold marks a setting of an autoscaler.
	Hold bool `json:"hold,omitempty"`
	// Declared is absent where the manifest was unknown, and "" where it left the field out.
	Declared *string `json:"declared,omitempty"`
	Wrote    string  `json:"wrote"`
}

// Validate rejects an entry that names no field.
func (e *declaredEntry) Validate() error {
	incomplete := func(n Recalled) bool { return n.Kind == "" || n.Name == "" || n.UID == "" || len(n.Path) == 0 }
	if slices.ContainsFunc(e.Fields, incomplete) {
		return errors.New("one of its fields lacks a kind, a name, a uid or a path")
	}
	return nil
}

// IsOn says whether the note is about a field of this very object, or of its copy from a backup.
func (n Recalled) IsOn(object framework.Object, path []string) bool {
	return slices.Equal(n.Path, path) && (n.UID == object.GetUID() || n.restoredAs(object))
}

// restoredAs says that an object of the same name still has the value that we wrote, under our field manager. A count
// of 0 has no field manager.
func (n Recalled) restoredAs(object framework.Object) bool {
	live, _ := framework.ValueAt(object, n.Path...)
	if n.Name != object.GetName() || n.Kind != framework.KindOf(object).String() || fmt.Sprint(live) != n.Wrote {
		return false
	}
	writers := framework.Writers(object, n.Path...)
	if len(writers) == 0 {
		return n.Wrote == "0"
	}
	return slices.ContainsFunc(writers, func(w api.Writer) bool { return w.Manager == framework.FieldManager })
}

func declaredKey(tool string, t *framework.Target) string {
	parts := []string{tool, strings.ToLower(framework.KindOf(t.Count.Object).String()), t.Count.Object.GetName()}
	if t.Count.Direct && t.Ref.Component != "" {
		parts = append(parts, t.Ref.Component)
	}
	return framework.LedgerKey(declaredFamily, parts...)
}

// Recall returns what was noted about a tool before our writes to a target, and when the last of those was.
func Recall(s *framework.Snapshot, t *framework.Target, tool string) ([]Recalled, time.Time) {
	if Untouched(s, t.Ref.Namespace) {
		return nil, time.Time{}
	}
	if stored, _ := framework.Stored[declaredEntry](s, t.Ref.Namespace, declaredKey(tool, t)); stored != nil {
		return stored.Fields, stored.At
	}
	return nil, time.Time{}
}

func storeRecalled(t *framework.Target, tool string, notes []Recalled) framework.Write {
	write := framework.LedgerWrite{Namespace: t.Ref.Namespace, Key: declaredKey(tool, t), Optional: true}
	if len(notes) > 0 {
		write.Entry = &declaredEntry{Fields: notes}
	}
	return write
}
