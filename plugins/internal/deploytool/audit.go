package deploytool

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// usualNamespaces are searched for the tools' objects when the user may not list them in all namespaces.
var usualNamespaces = []string{"argocd", "flux-system"}

// Audit lists the holds that no command can release, because no workload leads to them.
func (holds) Audit(s *framework.Snapshot, namespace string) (found []framework.Audited) {
	if len(s.Documents) > 0 {
		return nil
	}
	var kinds []schema.GroupKind
	for _, w := range switches(s) {
		if w.Label == "" {
			kinds = appendUnique(kinds, w.Kind)
		}
	}
	for _, kind := range kinds {
		for _, object := range noted(s, kind, namespace) {
			if finding := orphans(s, object, namespace); finding != nil {
				found = append(found, framework.Audited{Ref: framework.RefOf(object), Object: object, Findings: []api.Finding{*finding}})
			}
		}
	}
	entries, _ := framework.AllStored[exemptEntry](s, namespace, exemptFamily)
	for _, stored := range entries {
		e := stored.Entry
		held := user{Kind: e.Kind, Namespace: stored.Namespace, Name: e.Name}
		if live, read := held.live(s); live == nil && read.State == framework.Absent {
			found = append(found, override.LeftOver(s, stored.Namespace, stored.Key, e.Stamp, held.ref())...)
		}
	}
	return found
}

// noted returns the objects of a kind that have the holds annotation. It lists only metadata, since there may be
// thousands.
func noted(s *framework.Snapshot, kind schema.GroupKind, namespace string) (objects []framework.Object) {
	q := framework.Query{Kind: kind, MetadataOnly: true, Optional: true}
	listed, read := s.Objects(q)
	if read.State == framework.Denied {
		listed = nil
		for _, q.Namespace = range appendUnique(slices.Clone(usualNamespaces), namespace) {
			more, _ := s.Objects(q)
			listed = append(listed, more...)
		}
	}
	for _, one := range listed {
		if hasNote(one) {
			whole, _ := s.Objects(framework.Query{Kind: kind, Namespace: one.GetNamespace(), Name: one.GetName(), Optional: true})
			objects = append(objects, whole...)
		}
	}
	return objects
}

// orphans reports the holds on an object whose workloads no longer lead to it, with the patch that removes them.
func orphans(s *framework.Snapshot, object framework.Object, namespace string) *api.Finding {
	e := editor{switches: switches(s)}
	n, _ := e.read(object)
	stranded, names := map[user]bool{}, []string{}
	for _, h := range n.Holds {
		if _, judged := stranded[h.For]; judged || namespace != "" && h.For.Namespace != namespace {
			continue
		}
		fate := h.For.whyOrphaned(s, object)
		stranded[h.For] = fate != ""
		if fate != "" {
			names = append(names, fmt.Sprintf("%s in namespace %s, which %s", h.For.ref(), h.For.Namespace, fate))
		}
	}
	before, after, err := edited(object, e.release(func(h hold) bool { return stranded[h.For] }))
	if err != nil || len(names) == 0 {
		return nil
	}
	patch, _ := json.Marshal(override.GuardedPatch(before, after)) //nolint:errchkjson // The values are decoded JSON.
	command := s.Kubectl(object.GetNamespace(), "patch", resourceOf(s, framework.KindOf(object))+"/"+object.GetName(),
		"--type=json", "--field-manager="+framework.FieldManager, "-p", string(patch))
	return new(ruleOrphaned.Raise(framework.Remedy("to take the edit away", command),
		"%s in namespace %s still has a hold for %s", display(s, object), object.GetNamespace(), strings.Join(names, ", and for ")))
}

// live reads the held object. It reads only workloads and batch kinds, so that a forged note cannot make us read
// others.
func (u user) live(s *framework.Snapshot) (framework.Object, framework.Read) {
	kind := schema.ParseGroupKind(u.Kind)
	_, served := s.APIKind(kind)
	neverHeld := served && s.KindFor(kind) == nil && kind.Group != "batch"
	if neverHeld || u.Name == "" {
		return nil, framework.Read{State: framework.Skipped}
	}
	objects, read := s.Objects(framework.Query{Kind: kind, Namespace: u.Namespace, Name: u.Name, Optional: true})
	if len(objects) == 0 {
		return nil, read
	}
	return objects[0], read
}

// whyOrphaned says why a release would no longer find the edited object from the held one. It is "" if it would, or
// might.
func (u user) whyOrphaned(s *framework.Snapshot, edited framework.Object) string {
	live, read := u.live(s)
	if live == nil {
		if read.State == framework.Absent {
			return "was deleted"
		}
		return ""
	}
	objects := []framework.Object{live}
	for _, t := range s.Targets(live) {
		if t.Count != nil {
			objects = append(objects, (&holding{Holding: override.HoldingOf(s, t)}).objects()...)
		}
	}
	if line, unread := withParents(s, objects...); unread == nil && !slices.ContainsFunc(line, sameObject(edited)) {
		return "it no longer deploys"
	}
	return ""
}
