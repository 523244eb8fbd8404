package flux

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

type kustomizationObject struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Interval string       `json:"interval"`
		Suspend  bool         `json:"suspend"`
		Ignore   []ignoreRule `json:"ignore"`
	} `json:"spec"`
	Status struct {
		Inventory *struct {
			Entries []inventoryEntry `json:"entries"`
		} `json:"inventory"`
		History []reconciliation `json:"history"`
	} `json:"status"`
}

type inventoryEntry struct {
	ID string `json:"id"`
}

type reconciliation struct {
	At       metav1.Time     `json:"lastReconciled"`
	Duration metav1.Duration `json:"lastReconciledDuration"`
	Status   string          `json:"lastReconciledStatus"`
}

// disowns says whether the Kustomization has stopped applying the object, or never did and its labels were copied.
func (o *kustomizationObject) disowns(object framework.Object) bool {
	kind := framework.KindOf(object)
	entry := inventoryEntry{ID: strings.Join([]string{object.GetNamespace(), object.GetName(), kind.Group, kind.Kind}, "_")}
	return o.Status.Inventory != nil && !slices.Contains(o.Status.Inventory.Entries, entry)
}

// survivedReconcile says whether the field has kept its value through a whole successful reconciliation.
func (o *kustomizationObject) survivedReconcile(f deploytool.Field) bool {
	return slices.ContainsFunc(o.Status.History, func(run reconciliation) bool {
		return run.Status == "ReconciliationSucceeded" && f.WrittenBefore(run.At.Add(-run.Duration.Duration))
	})
}

type kustomization struct{ reconciler }

func isKustomizeController(manager string) bool { return manager == "kustomize-controller" }

func (k kustomization) Declares(_ *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	d := deploytool.FromOwners(f, isKustomizeController)
	// Flux takes over the fields that kubectl wrote, except through a subresource, and removes those that the manifest
	// lacks.
	edited := slices.ContainsFunc(f.Owners, func(owner api.Writer) bool {
		return strings.HasPrefix(owner.Manager, "kubectl") && owner.Subresource == ""
	})
	if d.State == deploytool.Unknown && edited && !k.marked("ssa", "merge") {
		return deploytool.Declaration{State: deploytool.Stripped, Evidence: "managed fields"}
	}
	return d
}

func (k kustomization) Acts(s *framework.Snapshot, f deploytool.Field, d deploytool.Declaration) deploytool.Outcome {
	name := k.Identity().Name
	if outcome, optedOut := k.optOut(f); optedOut {
		return outcome
	}
	if f.Exempt {
		return deploytool.Ignores("%s leaves %s alone during the hold", name, f)
	}
	stored, read := framework.Get[kustomizationObject](s, k.query(f.Required))
	switch {
	case stored == nil:
		return k.unreadable(f, d, read)
	case stored.disowns(k.object):
		return deploytool.Holds("%s does not have this object in its inventory", name)
	case ignores(stored.Spec.Ignore, f):
		return deploytool.Ignores("%s ignores %s", name, f.Pointer())
	case d.Doubtful() && stored.survivedReconcile(f):
		return deploytool.Holds("%s has reconciled since %s was set, and left it alone", name, f)
	case stored.Spec.Suspend:
		return k.suspended(f, d, "when it is resumed")
	}
	message := fmt.Sprintf("%s will set %s %s when it next reconciles, within %s", name, f, d.Back(), stored.Spec.Interval)
	outcome := deploytool.Undoes(api.VerdictReverts, &deploytool.RuleWillRevert, message, f.Hold(), f.SetIn("its source"))
	outcome.Period, _ = time.ParseDuration(stored.Spec.Interval)
	return outcome
}

func (k kustomization) optOut(f deploytool.Field) (outcome deploytool.Outcome, found bool) {
	const skips = "%s skips this object, which has %s/%s"
	name, group := k.Identity().Name, k.kind.Group
	switch {
	case k.marked("reconcile", "disabled"):
		return deploytool.Holds(skips, name, group, "reconcile: disabled"), true
	case k.marked("ssa", "ignore"):
		return deploytool.Holds(skips, name, group, "ssa: Ignore"), true
	case !k.marked("ssa", "IfNotPresent"):
		return deploytool.Outcome{}, false
	}
	// Flux reads IfNotPresent only from the source, so it matters who put it on the live object.
	writers := slices.Concat(
		framework.Writers(k.object, "metadata", "annotations", group+"/ssa"), framework.Writers(k.object, "metadata", "labels", group+"/ssa"))
	othersWrote := deploytool.LastWrite(k.object, func(manager string) bool { return !isKustomizeController(manager) }) != nil
	switch {
	case !othersWrote || slices.ContainsFunc(writers, func(writer api.Writer) bool { return isKustomizeController(writer.Manager) }):
		return deploytool.Holds(skips, name, group, "ssa: IfNotPresent"), true
	case len(writers) == 0:
		return deploytool.Unsure(f.SetIn("its source"), "%s skips this object only if %s/ssa: IfNotPresent is in its source", name, group), true
	}
	return deploytool.Outcome{}, false
}

func (k kustomization) Describe(s *framework.Snapshot) []string {
	stored, _ := framework.Get[kustomizationObject](s, k.query(false))
	if stored == nil {
		return []string{"the Kustomization is not in this cluster, or could not be read"}
	}
	return []string{describeSchedule(stored.Spec.Suspend, stored.Spec.Interval)}
}
