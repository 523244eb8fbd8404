package workload

import (
	"fmt"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Override returns the recorded counts of a rendered object, or nil where it has none.
func Override(s *framework.Snapshot, rendered framework.Object) (*framework.Override, error) {
	if s.Offline {
		return nil, nil
	}
	var overrides []framework.Override
	for _, t := range s.Targets(rendered) {
		if t.Count == nil || framework.KindOf(t.Count.Object) != framework.KindOf(rendered) {
			continue
		}
		e, err := boundEntry(s, t)
		if err != nil {
			return nil, err
		}
		if e == nil {
			continue
		}
		if t.Count.Path == nil {
			return nil, fmt.Errorf("%s has a recorded count, but the field that holds it is not known", t)
		}
		override := framework.Override{Count: e.wanted(), Path: t.Count.Path, Reason: "override"}
		if e.Stop != nil {
			override.Reason = "stopped"
		}
		overrides = append(overrides, override)
	}
	if len(overrides) == 0 {
		return nil, nil
	}
	overrides[0].Also = overrides[1:]
	return &overrides[0], nil
}

// boundEntry returns the entry of a rendered target, provided that its workload still exists.
func boundEntry(s *framework.Snapshot, t *framework.Target) (*entry, error) {
	name := blank(t)
	stored, read := framework.Stored[entry](s, t.Ref.Namespace, name.key())
	if !read.Known() {
		return nil, fmt.Errorf("read the ledger entry of %s: %w", t, read.Err)
	}
	if stored == nil {
		return nil, nil
	}
	live, read := liveObject(s, t.Ref.Namespace, &name)
	if !read.Known() {
		return nil, fmt.Errorf("read %s, which has a ledger entry: %w", t, read.Err)
	}
	if live == nil || live.GetUID() != stored.UID {
		return nil, nil
	}
	return stored, nil
}
