package main

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// These act on plain workloads, whose counts the product would otherwise decide and remember itself.
var (
	_ framework.Keeper    = roster{}
	_ framework.Holder    = roster{}
	_ framework.Overrider = roster{}

	// Write cannot be implemented outside its package.
	_ = []framework.Write{framework.FieldWrite{}, framework.LedgerWrite{}, framework.RemoteWrite{}}
)

// note is a ledger entry of these plugins' own families.
type note struct {
	framework.Stamp
	Count int32 `json:"count"`
}

// Decide rounds the count of a workload that runs in pairs up, and remembers the first count for --clear.
func (roster) Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	if annotation(t, "pairs") == "" {
		return nil
	}
	write := framework.LedgerWrite{Namespace: t.Ref.Namespace, Key: framework.LedgerKey("pairs", t.Ref.Name)}
	stored, _ := framework.Stored[note](s, write.Namespace, write.Key)
	switch {
	case r.Action == framework.ActionSet:
		if write.Entry = stored; stored == nil {
			write.Entry = &note{Count: t.Desired()}
		}
		return &framework.Decision{
			Moves: []framework.Move{{Target: t, To: r.Count + r.Count%2}}, Save: []framework.Write{write}, Notes: []string{"in pairs"},
		}
	case r.Action == framework.ActionClear && stored != nil:
		return &framework.Decision{Moves: []framework.Move{{Target: t, To: stored.Count}}, Restores: true, Forget: []framework.Write{write}}
	default:
		return &framework.Decision{Err: fmt.Errorf("pairs cannot %s", r.Action)}
	}
}

// Hold plays an autoscaler whose one setting is an annotation of the workload.
func (roster) Hold(_ *framework.Snapshot, t *framework.Target, c *framework.Change) {
	if annotation(t, "scaler") == "" {
		return
	}
	setting := framework.Field{Path: []string{"metadata", "annotations", "outside.example/held"}}
	entry := framework.LedgerWrite{Namespace: t.Ref.Namespace, Key: framework.LedgerKey("scaler", t.Ref.Name)}
	switch {
	case c.Request.Hold != "":
		setting.Value, entry.Entry = fmt.Sprint(c.Request.Hold, " ", c.To), &note{Count: c.To}
		c.Held, c.Save = true, append(c.Save, entry)
	case c.Request.Action == framework.ActionClear:
		c.Forget = append(c.Forget, entry)
	default:
		c.To = min(c.To, 5)
		return
	}
	c.Edits = append(c.Edits, framework.FieldWrite{Object: t.Object, Set: []framework.Field{setting}})
}

func (roster) Override(_ *framework.Snapshot, rendered framework.Object) (*framework.Override, error) {
	switch shift := rendered.GetAnnotations()["outside.example/roster"]; shift {
	case "":
		return nil, nil
	case "day":
		return &framework.Override{
			Count: 9, Path: []string{"spec", "replicas"}, Reason: "day shift",
			Also: []framework.Override{{Count: 4, Path: []string{"spec", "revisionHistoryLimit"}, Reason: "day shift"}},
		}, nil
	default:
		return nil, fmt.Errorf("the roster has no shift %q", shift)
	}
}
