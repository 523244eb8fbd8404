package override

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Audit lists the entries of the ledger whose objects are gone.
func (Plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	if len(s.Documents) > 0 {
		return nil
	}
	a := &auditor{s: s}
	for _, stored := range EntriesOf[workloadEntry](s, namespace, workloadFamily) {
		e := stored.Entry
		a.workload(stored.Namespace, stored.Key, e.Stamp, Ref{schema.ParseGroupKind(e.Kind), e.Name}, e.UID, e)
	}
	notes, _ := framework.AllStored[declaredEntry](s, namespace, declaredFamily)
	for _, stored := range notes {
		if i := slices.IndexFunc(stored.Entry.Fields, func(n Recalled) bool { return !n.Hold }); i >= 0 {
			n := stored.Entry.Fields[i]
			a.workload(stored.Namespace, stored.Key, stored.Entry.Stamp, Ref{schema.ParseGroupKind(n.Kind), n.Name}, n.UID, nil)
		}
	}
	holds, _ := framework.AllStored[holdEntry](s, namespace, holdFamily)
	for _, stored := range holds {
		for _, system := range Systems(s) {
			a.hold(system, stored)
		}
	}
	return a.found
}

// EntriesOf returns the ledger entries of a family, including the pending ones (see [Slot]).
func EntriesOf[T any](s *framework.Snapshot, namespace, family string) []framework.StoredEntry[T] {
	entries, _ := framework.AllStored[T](s, namespace, family)
	entries = slices.Clone(entries)
	pending, _ := framework.AllStored[pendingEntry[T]](s, namespace, pendingPrefix+family)
	for _, stored := range pending {
		for _, entry := range stored.Entry.Entries {
			entries = append(entries, framework.StoredEntry[T]{Namespace: stored.Namespace, Key: stored.Key, Entry: entry})
		}
	}
	return entries
}

type auditor struct {
	s     *framework.Snapshot
	found []framework.Audited
}

func (a *auditor) add(ref api.Target, kind schema.GroupKind, finding api.Finding) {
	if served, ok := a.s.APIKind(kind); ok {
		ref.APIVersion = served.GroupVersion().String()
	}
	ref.Kind = kind.Kind
	a.found = append(a.found, framework.Audited{Ref: ref, Findings: []api.Finding{finding}})
}

// Removal returns the remedy that deletes a ledger entry, and its changes, with kubectl patch.
func Removal(s *framework.Snapshot, namespace, key string) string {
	patch := fmt.Sprintf(`{"data":{%q:null}}`, key)
	if changes, _ := framework.Stored[changesEntry](s, namespace, changesPrefix+key); changes != nil {
		patch = fmt.Sprintf(`{"data":{%q:null,%q:null}}`, key, changesPrefix+key)
	}
	command := s.Kubectl(namespace, "patch", "configmap", framework.LedgerPage(key), "--type=merge", "-p", patch)
	return framework.Remedy("to remove the entry", command)
}

// workload reports an entry whose workload was deleted. e is nil unless the entry is a workloadEntry, the only kind
// that can also apply to a new workload of the same name.
func (a *auditor) workload(namespace, key string, stamp framework.Stamp, ref Ref, uid types.UID, e *workloadEntry) {
	live, read := liveObject(a.s, namespace, ref)
	applies := func(t *framework.Target) bool { return e != nil && t.Count != nil && e.appliesTo(t) }
	if !read.Known() {
		return
	}
	if live != nil && (live.GetUID() == uid || slices.ContainsFunc(a.s.Targets(live), applies)) {
		return
	}
	fate, target := "was deleted", api.Target{Namespace: namespace, Name: ref.Name, Display: ref.String()}
	if live != nil {
		fate += ", and does not apply to the new one of that name"
	}
	if e != nil {
		target.Component = e.Component
	}
	a.add(target, ref.Kind, RuleLeftOver.Raise(Removal(a.s, namespace, key),
		"entry %s, written%s, is for a workload that %s", key, Authorship(a.s, stamp), fate))
}

// hold reports a hold whose autoscalers were all deleted, or scale something else now.
func (a *auditor) hold(sys *System, stored framework.StoredEntry[holdEntry]) {
	e := stored.Entry
	workload := Ref{schema.ParseGroupKind(e.Kind), e.Name}
	if stored.Key != sys.slot(stored.Namespace, workload).Key() {
		return
	}
	scalers, read := sys.Scalers(a.s, stored.Namespace, workload)
	o := (&scalerSet{System: sys, scalers: scalers}).decode(e)
	if !read.Known() || o.Hold != (Hold{}) {
		return
	}
	name := e.Autoscalers[0].Name
	a.add(api.Target{Namespace: stored.Namespace, Name: name, Display: sys.name(name)}, sys.Kind,
		ruleHoldLeftOver.Raise(Removal(a.s, stored.Namespace, stored.Key),
			"a %s was set%s, but %s was deleted or no longer scales %s; at first it had %s",
			e.hold(), Authorship(a.s, e.Stamp), sys.name(name), workload, sys.formatBefore(o.Fields)))
}

// liveObject reads the workload that a ledger entry names.
func liveObject(s *framework.Snapshot, namespace string, ref Ref) (framework.Object, framework.Read) {
	return findObject(s, framework.Query{Kind: ref.Kind, Namespace: namespace, Name: ref.Name})
}

// findObject reads only kinds that have a count, so that a forged ledger entry cannot make us read, say, a Secret.
func findObject(s *framework.Snapshot, q framework.Query) (framework.Object, framework.Read) {
	if s.KindFor(q.Kind) == nil {
		return nil, framework.Read{State: framework.Absent}
	}
	objects, read := s.Objects(q)
	if len(objects) == 0 {
		return nil, read
	}
	return objects[0], read
}
