package workload

import (
	"fmt"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/entries"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
)

// Check compares a workload with its entry. A change that moves the count, or names it, settles both.
func Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	r := load(s, t)
	switch {
	case c != nil || r.empty():
		return nil
	case t.Desired() != r.wanted():
		return []api.Finding{drift(s, t, r.entry)}
	case !s.Audit:
		return nil
	case r.Stop != nil:
		return []api.Finding{rules.Stopped.Raise(
			framework.Remedy(fmt.Sprintf("to return to %d", r.Stop.Count), s.Styrmin("scale", t, "--start")),
			"stopped%s", entries.Authorship(s, r.Stamp))}
	}
	return []api.Finding{rules.OverrideSet.Raise(framework.Remedy("to undo it", s.Styrmin("scale", t, "--clear")),
		"an override of %d was set%s", *r.Override, entries.Authorship(s, r.Stamp))}
}

func drift(s *framework.Snapshot, t *framework.Target, e entry) api.Finding {
	scale := func(purpose, flag string) string { return framework.Remedy(purpose, s.Styrmin("scale", t, flag)) }
	subject, remedies := "a stop", []string{scale("to stop it", "--stop"), scale("to end the stop", "--start")}
	if e.Stop == nil {
		subject = fmt.Sprintf("an override of %d", *e.Override)
		remedies = []string{
			scale(fmt.Sprintf("to run %d", *e.Override), fmt.Sprintf("--replicas=%d", *e.Override)),
			scale("to drop the override", "--clear"),
		}
	}
	cause := LastWriter(t) + " has changed it since"
	if scaler := Autoscaler(t); scaler != nil && e.Stop == nil {
		cause, remedies = scaler.Name+" sets it now", remedies[1:]
	} else if t.Desired() == e.From && e.To == e.wanted() {
		cause = fmt.Sprintf("the command from %d to %d ended before its write, or %s set the count back", e.From, e.To, LastWriter(t))
	}
	return rules.Drift.Raise(strings.Join(remedies, "\n"), "%s was recorded%s, but the count is %d: %s",
		subject, entries.Authorship(s, e.Stamp), t.Desired(), cause)
}

// LastWriter names the field managers of a target's count, our own aside.
func LastWriter(t *framework.Target) string {
	var managers []string
	for _, writer := range t.Writers() {
		if writer.Manager != framework.FieldManager {
			managers = append(managers, writer.Manager)
		}
	}
	if len(managers) == 0 {
		return "something else"
	}
	return strings.Join(managers, " or ")
}

// Audit lists the entries whose workloads are gone.
func Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	all, _ := framework.AllStored[entry](s, namespace, family)
	var audited []framework.Audited
	for _, stored := range all {
		e := stored.Entry
		live, read := liveObject(s, stored.Namespace, e)
		if !read.Known() || live != nil && live.GetUID() == e.UID {
			continue
		}
		fate := "was deleted"
		if live != nil {
			fate = "was deleted, and does not apply to the new one of that name"
		}
		ref := api.Target{
			Kind: e.groupKind().Kind, Namespace: stored.Namespace, Name: e.Name, Component: e.Component,
			Display: framework.DisplayName(e.groupKind(), e.Name),
		}
		if served, ok := s.APIKind(e.groupKind()); ok {
			ref.APIVersion = served.GroupVersion().String()
		}
		finding := rules.LeftOver.Raise(framework.Remedy("to remove it", entries.Remove(s, stored.Namespace, stored.Key)),
			"an entry written%s is for a workload that %s", entries.Authorship(s, e.Stamp), fate)
		audited = append(audited, framework.Audited{Ref: ref, Findings: []api.Finding{finding}})
	}
	return audited
}

// liveObject reads the object that an entry names. An entry cannot make us read a kind that has no count.
func liveObject(s *framework.Snapshot, namespace string, e *entry) (framework.Object, framework.Read) {
	if s.KindFor(e.groupKind()) == nil {
		return nil, framework.Read{State: framework.Absent}
	}
	objects, read := s.Objects(framework.Query{Kind: e.groupKind(), Namespace: namespace, Name: e.Name})
	if len(objects) == 0 {
		return nil, read
	}
	return objects[0], read
}
