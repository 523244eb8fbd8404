package gitops

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// memory is the ledger entry of family "declared", one for each tool and target.
//
// A server-side apply shows what it declares only by owning it, and a write takes that ownership away. So the
// declaration is noted first. A note outlives --clear, since a tool that sees no drift does not take the field back.
type memory struct {
	framework.Stamp
	Notes []note `json:"fields"`
}

// note is what was known about one field when it was written.
type note struct {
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
func (m *memory) Validate() error {
	if slices.ContainsFunc(m.Notes, func(n note) bool { return n.Kind == "" || n.Name == "" || n.UID == "" || len(n.Path) == 0 }) {
		return errors.New("one of its fields lacks a kind, a name, a uid or a path")
	}
	return nil
}

func (n note) isOn(f Field) bool { return n.UID == f.Object.GetUID() && slices.Equal(n.Path, f.Path) }

func (n note) declaration() Declaration {
	if n.Declared == nil {
		return Declaration{}
	}
	d := Declaration{State: Declared, Value: *n.Declared, Evidence: "what the ledger noted before the last write", Fleeting: true, Recalled: true}
	if d.Value == "" {
		d.State = Omitted
	}
	return d
}

func (m memory) noteOn(f Field) *note {
	if i := slices.IndexFunc(m.Notes, func(n note) bool { return n.isOn(f) }); i >= 0 {
		return &m.Notes[i]
	}
	return nil
}

func (tool Tool) key(t *framework.Target) string {
	parts := []string{tool.Plugin, strings.ToLower(framework.KindOf(t.Count.Object).String()), t.Count.Object.GetName()}
	if t.Count.Direct && t.Ref.Component != "" {
		parts = append(parts, t.Ref.Component)
	}
	return framework.LedgerKey("declared", parts...)
}

func (tool Tool) recall(s *framework.Snapshot, t *framework.Target) memory {
	if stored, _ := framework.Stored[memory](s, t.Ref.Namespace, tool.key(t)); stored != nil {
		return *stored
	}
	return memory{}
}

func releases(c *framework.Change) bool {
	return c != nil && (c.Request.Action == framework.ActionClear || c.Request.Action == framework.ActionStart)
}

// heldFields returns the settings of the target's autoscaler that a floor, pin or pause is about to change, or has changed.
func (tool Tool) heldFields(s *framework.Snapshot, t *framework.Target, c *framework.Change) []Field {
	switch {
	case s.Offline || releases(c):
		return nil
	case c != nil && len(c.Edits) > 0:
		return editedFields(c)
	case t.Claim(api.SourceAutoscaler) == nil:
		return nil
	}
	var fields []Field
	for _, n := range tool.recall(s, t).Notes {
		if !n.Hold {
			continue
		}
		objects, _ := s.Objects(framework.Query{Kind: schema.ParseGroupKind(n.Kind), Namespace: t.Ref.Namespace, Name: n.Name, Optional: true})
		for _, object := range objects {
			if f := setting(object, n.Path); n.isOn(f) && f.Live == n.Wrote {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// Hold implements [framework.Holder]. It holds nothing: it notes what the change is about to hide.
func (tool Tool) Hold(s *framework.Snapshot, t *framework.Target, c *framework.Change) {
	var fresh []note
	for _, f := range append(editedFields(c), countField(t, c)) {
		if n, needed := tool.noteFor(s, t, f); needed && (f.IsCount || !releases(c)) {
			fresh = append(fresh, n)
		}
	}
	if len(fresh) == 0 {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(tool.recall(s, t).Notes), func(old note) bool {
		return slices.ContainsFunc(fresh, func(n note) bool { return n.Kind == old.Kind && slices.Equal(n.Path, old.Path) })
	})
	entry := &memory{Notes: append(kept, fresh...)}
	c.Save = append(c.Save, framework.LedgerWrite{Namespace: t.Ref.Namespace, Key: tool.key(t), Entry: entry, Optional: true})
}

func (tool Tool) noteFor(s *framework.Snapshot, t *framework.Target, f Field) (n note, needed bool) {
	if !f.Changed || f.Path == nil {
		return note{}, false
	}
	deployer := tool.deployerOf(s, f.Object)
	if deployer == nil {
		return note{}, false
	}
	d, _ := tool.declaration(s, t, deployer, f)
	n = note{
		Kind: framework.KindOf(f.Object).String(), Name: f.Object.GetName(), UID: f.Object.GetUID(),
		Path: f.Path, Hold: !f.IsCount, Wrote: f.Value,
	}
	if d.Fleeting && (d.State == Omitted || d.State == Declared && d.Value != "") {
		n.Declared = &d.Value
	}
	// With nothing to note, the time of the write still lets the tool's status tell later.
	return n, n.Hold || d.Fleeting || !d.Known()
}
