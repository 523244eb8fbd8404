package kubectl

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// manifest is what can be told of the file that an object was made from.
type manifest struct {
	// by is how it reached the cluster, such as "kubectl apply".
	by string
	// count is nil where the manifest declares none, or where that is unsure.
	count *int32
	// unsure says that whether it declares a count can no longer be told.
	unsure bool
	// conflicts says that an apply fails on a count that another manager set, instead of resetting it.
	conflicts bool
	// once says that it was only used to create the object.
	once    bool
	inForce bool
}

// manifestOf returns nil where no manifest of the user's is behind the target.
func manifestOf(s *framework.Snapshot, t *framework.Target) *manifest {
	if s.Origin(t.Count.Object) == framework.Manifest {
		m := &manifest{by: "this manifest", inForce: true}
		if !t.Count.Unset {
			m.count = t.Replicas.Desired
		}
		return m
	}
	if profiled(t, api.SourceGitOps, api.SourceManifest) {
		return nil
	}
	found := tracesOf(s, t)
	writers := found.writers
	if owner := applier(writers); owner != nil {
		count := beforePostRender(t.Count.Object, t.Count.Path, t.Replicas.Desired)
		return &manifest{by: applyName(owner.Manager), count: count, conflicts: true, inForce: true}
	}
	// Deploy tools leave the last-applied annotation too. Under one, trust it only if kubectl apply owns the count now.
	deployed := hasClaim(t, api.SourceChart, api.SourceGitOps, api.SourceOwner)
	if found.lastApplied != nil && (!deployed || named(writers, clientSideApply) != nil) {
		return lastApplied(t, found)
	}
	if deployed {
		return nil
	}
	if m := formerlyApplied(s, t, writers); m != nil {
		return m
	}
	if creator := named(writers, "kubectl-create", "kubectl-replace"); creator != nil {
		return &manifest{by: strings.Replace(creator.Manager, "-", " ", 1), count: t.Replicas.Desired, once: true, inForce: true}
	}
	return nil
}

func applyName(manager string) string {
	if manager == "kubectl" {
		return "kubectl apply --server-side"
	}
	return "server-side apply by " + manager
}

// lastApplied describes the manifest of which a client-side apply has left a copy.
func lastApplied(t *framework.Target, found traces) *manifest {
	m := &manifest{by: "kubectl apply", count: found.lastApplied.count, unsure: t.Count.Path == nil}
	// kubectl keeps the copy up to date after a move to server-side apply.
	if entry := lastServerSideApply(t.Count.Object); entry != nil && entry.Manager == "kubectl" {
		m.by, m.conflicts = applyName(entry.Manager), true
	}
	if m.count != nil {
		m.inForce = *m.count == t.Desired()
	} else {
		m.inForce = named(found.writers, clientSideApply) != nil || isDefault(t, found.writers)
	}
	return m
}

// formerlyApplied describes a server-side apply that does not own the count: it declares none, or another writer took
// it.
func formerlyApplied(s *framework.Snapshot, t *framework.Target, writers []api.Writer) *manifest {
	entry := lastServerSideApply(t.Count.Object)
	if entry == nil {
		return nil
	}
	m := &manifest{by: applyName(entry.Manager), conflicts: true}
	before := replaced(t)
	switch noted := recalled(s, t, t.Count.Object, t.Count.Path); {
	case noted != nil:
		m.count = noted
	case before == nil && isDefault(t, writers):
		m.inForce = true
	case before == nil || !hasOwners(t):
		m.unsure = true
	case entry.Time != nil && entry.Time.After(before.At):
		// It has been applied since, and would own the count if it declared one.
	case applier(before.Writers) != nil:
		m.count = &before.Count
	default:
		m.unsure = len(before.Writers) > 0 || before.Count != 1
	}
	return m
}

func lastServerSideApply(object framework.Object) *metav1.ManagedFieldsEntry {
	entries := object.GetManagedFields()
	i := slices.IndexFunc(entries, func(e metav1.ManagedFieldsEntry) bool {
		return isServerSideApply(e.Manager, string(e.Operation), e.Subresource)
	})
	if i < 0 {
		return nil
	}
	return &entries[i]
}

// isDefault says whether nobody has set the count. That it has no owner is not enough: a scale to zero
// erases the owner, and a write to the scale subresource records none for a count that has none.
func isDefault(t *framework.Target, writers []api.Writer) bool {
	if t.Count.Unset {
		return true
	}
	// A custom resource's default may be any count, and is certain only until the object first changes.
	_, custom := t.Count.Object.(*unstructured.Unstructured)
	plausible := t.Desired() == 1 || custom && t.Desired() > 0 && t.Count.Object.GetGeneration() == 1
	return plausible && len(writers) == 0 && hasOwners(t)
}

// hasOwners says whether managed fields can tell who wrote the count. They do not reach into a list.
func hasOwners(t *framework.Target) bool {
	_, inList := deploytool.OutsideLists(t.Count.Path)
	return t.Count.Path != nil && !inList && len(t.Count.Object.GetManagedFields()) > 0
}

func (m *manifest) claim(t *framework.Target, inForce bool) framework.Claim {
	claim := framework.Claim{
		Type: api.SourceManifest, Name: m.by, Display: cell(t, "manifest"), InForce: inForce,
		Declares: m.count != nil && !m.once, Count: m.count,
	}
	switch {
	case m.once:
		claim.Detail = "set the count when it made the object"
	case m.count != nil:
		claim.Display, claim.Detail = fmt.Sprintf("%d (manifest)", *m.count), "declares this count"
	case m.unsure:
		claim.Detail = "may declare a count"
	default:
		claim.Display, claim.Detail = cell(t, "default"), "declares no count"
		if t.Replicas.Desired == nil {
			claim.Detail += ", so " + phrase.CountField(t) + " is not set"
		}
	}
	return claim
}

func (m *manifest) forecast(s *framework.Snapshot, t *framework.Target, count int32) *api.Forecast {
	remedy := fmt.Sprintf("set the count to %d in the manifest", count)
	effect := "sets it again"
	if m.conflicts {
		effect = "fails on a conflict, or with --force-conflicts sets it again"
	}
	switch {
	case m.unsure:
		return &api.Forecast{
			Verdict: api.VerdictUnknown, By: m.by,
			Message: fmt.Sprintf("the object no longer shows whether its manifest declares a count; if it does, the next %s %s", m.by, effect),
			Remedy:  framework.Remedy("to compare with the manifest", s.Kubectl(t.Ref.Namespace, "diff", "--server-side", "-f", "FILE")),
		}
	case m.once || m.count == nil || *m.count == count:
		return nil
	}
	return &api.Forecast{
		Verdict: api.VerdictUntilNextDeploy, By: m.by, Count: m.count, Remedy: remedy,
		Message: fmt.Sprintf("the applied manifest declares %d, so the next %s %s", *m.count, m.by, effect),
	}
}
