// Package workload keeps the overrides and stops of plain workloads. Each is its own single component.
package workload

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const family = "workload"

// entry is what the ledger holds for one workload. docs/ledger.md describes it.
type entry struct {
	framework.Stamp
	// Kind is spelled with its group, such as "Deployment.apps".
	Kind      string    `json:"kind"`
	Name      string    `json:"name"`
	Component string    `json:"component,omitempty"`
	UID       types.UID `json:"uid"`

	Override *int32 `json:"override,omitempty"`
	// Replaced is the count before the first of a run of overrides.
	Replaced *int32 `json:"replaced,omitempty"`
	Stop     *stop  `json:"stop,omitempty"`
	// Writers owned the count before the first write of ours, which erased them from the managed fields.
	Writers []api.Writer `json:"writers,omitempty"`
	// From and To are the move that the entry was saved for.
	From int32 `json:"from"`
	To   int32 `json:"to"`
}

type stop struct {
	// Count is what a start returns to, and Source where that count came from.
	Count  int32          `json:"count"`
	Source api.SourceType `json:"source,omitempty"`
	// All marks a stop by --all, which is all that --start --all resumes.
	All bool `json:"all,omitempty"`
}

// Validate rejects an entry that is anything but counts for one named object.
func (e *entry) Validate() error {
	switch {
	case e.Kind == "" || e.Name == "" || e.UID == "":
		return errors.New("it lacks a kind, a name or a uid")
	case len(content.IsPathSegmentName(e.Name)) > 0 || len(content.IsDNS1123Subdomain(strings.ToLower(e.Kind))) > 0:
		return errors.New("its kind or name is not one that an object can have")
	case e.Override == nil && e.Stop == nil:
		return errors.New("it has neither an override nor a stop")
	case e.Override != nil && *e.Override < 1:
		return fmt.Errorf("its override is %d, below 1", *e.Override)
	case e.From < 0 || e.To < 0 || e.Replaced != nil && *e.Replaced < 0 || e.Stop != nil && e.Stop.Count < 0:
		return errors.New("it has a negative count")
	}
	return nil
}

func (e *entry) empty() bool { return e.Override == nil && e.Stop == nil }

// wanted is the count that an entry which is not empty asks for.
func (e *entry) wanted() int32 {
	if e.Stop != nil {
		return 0
	}
	return *e.Override
}

func (e *entry) key() string {
	parts := []string{strings.ToLower(e.Kind), e.Name}
	if e.Component != "" {
		parts = append(parts, e.Component)
	}
	return framework.LedgerKey(family, parts...)
}

func (e *entry) groupKind() schema.GroupKind { return schema.ParseGroupKind(e.Kind) }

// blank returns an empty entry for the object that holds the target's count,
// so that a component and the adapter which stands in for it share one.
func blank(t *framework.Target) entry {
	holder, component := t.Count.Object, t.Ref.Component
	if t.Object == nil || framework.KindOf(holder) != framework.KindOf(t.Object) {
		component = ""
	}
	return entry{Kind: framework.KindOf(holder).String(), Name: holder.GetName(), Component: component, UID: holder.GetUID()}
}

// record is a target's entry as the snapshot has it.
type record struct {
	// entry is empty where there is none, or only that of a deleted namesake.
	entry
	read      framework.Read
	namespace string
}

// writersOf returns as much of the count's owners as an entry has room for.
func writersOf(t *framework.Target) []api.Writer {
	const most = 3
	writers := t.Writers()
	writers = writers[:min(len(writers), most)]
	for i := range writers {
		writers[i].Time = nil
	}
	return writers
}

func load(s *framework.Snapshot, t *framework.Target) record {
	found := record{entry: blank(t), namespace: t.Ref.Namespace, read: framework.Read{State: framework.Absent}}
	if s.Offline {
		return found
	}
	var stored *entry
	stored, found.read = framework.Stored[entry](s, found.namespace, found.key())
	if stored != nil && stored.UID == found.UID && stored.key() == found.key() {
		found.entry = *stored
	}
	return found
}

// write stores an entry in place of the record's, or deletes that when the entry is empty.
func (r record) write(next entry, optional bool) []framework.Write {
	write := framework.LedgerWrite{Namespace: r.namespace, Key: r.key(), Optional: optional}
	if !next.empty() {
		write.Entry = &next
	}
	return []framework.Write{write}
}

// Surrender hands a workload's entry over to a component that has come to select it. It returns the
// count from before the entry, where that is known, and the write that deletes the entry, if there is one.
func Surrender(s *framework.Snapshot, t *framework.Target) (earlier *int32, forget []framework.Write) {
	r := load(s, t)
	switch {
	case r.empty():
		return nil, nil
	case r.Override != nil:
		return r.Replaced, r.write(entry{}, true)
	}
	return &r.Stop.Count, r.write(entry{}, true)
}
