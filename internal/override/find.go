package override

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Changed finds the targets that have changes. It starts from the ledger, so it reads no other workload.
type Changed struct {
	// Names, if set, are the changes asked for. It is then no error if a workload with none of them may not be read.
	Names []string
}

// Word implements [extension.Finder]. Users never type this word.
func (Changed) Word() string { return "changes" }

// Find returns the changed targets of a namespace, or with "" of all. A component is returned in place of its
// workloads.
func (c Changed) Find(s *framework.Snapshot, namespace, _ string) ([]*framework.Target, error) {
	stacks, read := changesEntries(s, namespace)
	if read.Err != nil {
		return nil, fmt.Errorf("read the ledger: %w", read.Err)
	}
	var named []namespacedRef
	unrelated := map[namespacedRef]bool{}
	add := func(namespace, kind, name string) {
		named = append(named, namespacedRef{namespace, Ref{schema.ParseGroupKind(kind), name}})
	}
	for _, stored := range stacks {
		if len(stored.Entry.Changes) > 0 && stored.Entry.Name != "" {
			add(stored.Namespace, stored.Entry.Kind, stored.Entry.Name)
			matters := func(l layer) bool { return slices.Contains(c.Names, l.Name) }
			unrelated[named[len(named)-1]] = len(c.Names) > 0 && !slices.ContainsFunc(stored.Entry.Changes, matters)
		}
	}
	for _, stored := range EntriesOf[workloadEntry](s, namespace, workloadFamily) {
		add(stored.Namespace, stored.Entry.Kind, stored.Entry.Name)
	}
	for _, stored := range EntriesOf[holdEntry](s, namespace, holdFamily) {
		add(stored.Namespace, stored.Entry.Kind, stored.Entry.Name)
	}
	var candidates []*framework.Target
	for _, steward := range framework.Implementing[Steward](s) {
		components, err := steward.Find(s, namespace, "")
		if candidates = append(candidates, components...); err != nil {
			return nil, err
		}
	}
	var failure error
	for _, recorder := range framework.Implementing[Suspender](s) {
		suspended, err := recorder.Recorded(s, namespace)
		candidates, failure = append(candidates, suspended...), cmp.Or(failure, err)
	}
	seen := map[namespacedRef]bool{}
	for _, name := range named {
		if seen[name] {
			continue
		}
		seen[name] = true
		// Go on after a failure, so that all workloads are fetched in the same round.
		object, read := findObject(s, framework.Query{Kind: name.Kind, Namespace: name.namespace, Name: name.Name, Optional: true})
		if object != nil {
			candidates = append(candidates, s.Targets(object)...)
			continue
		}
		harmless := read.State == framework.Denied && unrelated[name]
		if read.Err != nil && !harmless && failure == nil {
			failure = fmt.Errorf("read %s, which has a change: %w", name.Ref, read.Err)
		}
	}
	return withChanges(s, candidates), failure
}

func withChanges(s *framework.Snapshot, candidates []*framework.Target) (found []*framework.Target) {
	seen := map[[2]string]bool{}
	for _, t := range candidates {
		k := StackOf(s, t)
		if id := [2]string{t.Ref.Namespace, k.record.Key}; len(k.layers) > 0 && !seen[id] {
			seen[id], found = true, append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b *framework.Target) int {
		return cmp.Or(cmp.Compare(a.Ref.Namespace, b.Ref.Namespace), cmp.Compare(a.Ref.Display, b.Ref.Display))
	})
	return found
}

// IsAutoscaler says whether a kind is that of an autoscaler, whose name stands for its workload in a command.
func IsAutoscaler(s *framework.Snapshot, kind schema.GroupKind) bool { return systemOf(s, kind) != nil }

func systemOf(s *framework.Snapshot, kind schema.GroupKind) *System {
	systems := Systems(s)
	if i := slices.IndexFunc(systems, func(sys *System) bool { return sys.Kind == kind }); i >= 0 {
		return systems[i]
	}
	return nil
}

// Scaled returns the target that an autoscaler scales, with a note for the user that says so.
func Scaled(s *framework.Snapshot, autoscaler framework.Object) (*framework.Target, string, error) {
	sys := systemOf(s, framework.KindOf(autoscaler))
	name, workload := sys.name(autoscaler.GetName()), sys.Target(s, autoscaler)
	object, read := liveObject(s, autoscaler.GetNamespace(), workload)
	if read.Err != nil {
		return nil, "", fmt.Errorf("%s scales %s, which could not be read: %w", name, workload, read.Err)
	}
	if object != nil {
		for _, t := range s.Targets(object) {
			if own, scalable := RefOf(t); scalable && own == workload {
				return t, fmt.Sprintf("%s scales %s", name, t), nil
			}
		}
	}
	return nil, "", fmt.Errorf("%s scales %s, which does not exist or has no scale subresource", name, workload)
}
