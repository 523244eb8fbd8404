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
	for _, stored := range entriesOf[workloadEntry](s, namespace, workloadFamily) {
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

// entriesOf returns the entries of a family, those that are set aside included.
func entriesOf[T any](s *framework.Snapshot, namespace, family string) []framework.StoredEntry[T] {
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

func (a *auditor) removal(namespace, key string) string {
	patch := fmt.Sprintf(`{"data":{%q:null}}`, key)
	if changes, _ := framework.Stored[changesEntry](a.s, namespace, changesPrefix+key); changes != nil {
		patch = fmt.Sprintf(`{"data":{%q:null,%q:null}}`, key, changesPrefix+key)
	}
	command := a.s.Kubectl(namespace, "patch", "configmap", framework.LedgerPage(key), "--type=merge", "-p", patch)
	return framework.Remedy("to remove the entry", command)
}

// workload reports an entry whose workload is gone. The entry is nil for a family that never applies to a namesake.
func (a *auditor) workload(namespace, key string, stamp framework.Stamp, ref Ref, uid types.UID, e *workloadEntry) {
	live, read := liveObject(a.s, namespace, ref)
	applies := func(t *framework.Target) bool { return e != nil && t.Count != nil && e.appliesTo(t) }
	if !read.Known() || live != nil && (live.GetUID() == uid || slices.ContainsFunc(a.s.Targets(live), applies)) {
		return
	}
	fate, target := "was deleted", api.Target{Namespace: namespace, Name: ref.Name, Display: ref.String()}
	if live != nil {
		fate += ", and does not apply to the new one of that name"
	}
	if e != nil {
		target.Component = e.Component
	}
	a.add(target, ref.Kind, ruleLeftOver.Raise(a.removal(namespace, key),
		"entry %s, written%s, is for a workload that %s", key, Authorship(a.s, stamp), fate))
}

func (a *auditor) hold(y *System, stored framework.StoredEntry[holdEntry]) {
	e := stored.Entry
	workload := Ref{schema.ParseGroupKind(e.Kind), e.Name}
	if stored.Key != y.slot(stored.Namespace, workload).Key() {
		return
	}
	scalers, read := y.Scalers(a.s, stored.Namespace, workload)
	o := (&held{System: y, scalers: scalers}).decode(e)
	if !read.Known() || o.Hold != (Hold{}) {
		return
	}
	name := e.Autoscalers[0].Name
	a.add(api.Target{Namespace: stored.Namespace, Name: name, Display: y.name(name)}, y.Kind,
		ruleHoldLeftOver.Raise(a.removal(stored.Namespace, stored.Key),
			"a %s was set%s, but %s was deleted or no longer scales %s; at first it had %s",
			e.hold(), Authorship(a.s, e.Stamp), y.name(name), workload, y.earlier(o.Fields)))
}

// liveObject reads the workload that an entry names. An entry cannot make us read a kind that has no count.
func liveObject(s *framework.Snapshot, namespace string, ref Ref) (framework.Object, framework.Read) {
	return findObject(s, framework.Query{Kind: ref.Kind, Namespace: namespace, Name: ref.Name})
}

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
