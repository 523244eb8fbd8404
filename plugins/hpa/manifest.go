package hpa

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

var ruleInManifest = framework.Rule{
	Code: "HPA_REPLICAS_IN_MANIFEST", Severity: api.SeverityWarning,
	Meaning: "A manifest, chart or GitOps source declares the count of a target that an HPA or a ScaledObject scales. " +
		"Every deploy sets the declared count again, or fails on it.",
	Advice: "Stop declaring the count, in the order that the remedy gives: a plain removal drops the workload to one pod. " +
		"The manifest of a database keeps its count.",
}

// handoverManager is a field manager that co-owns the count, so that the field survives when the manifest stops
// declaring it. An apply by this manager is not treated as a manifest.
const handoverManager = "handover-to-autoscaler"

// checkDeclared reports a manifest, chart or GitOps source that declares the count of an autoscaled target.
func checkDeclared(s *framework.Snapshot, t *framework.Target, autoscaler string) []api.Finding {
	source := declaringSource(s, t)
	if source == nil {
		return nil
	}
	declared := "the count"
	if source.Count != nil {
		declared = phrase.Count(*source.Count, "replica")
	}
	return []api.Finding{ruleInManifest.Raise(safeRemoval(s, t, source),
		"%s declares %s while %s scales it, so each deploy undoes the autoscaler's count or fails on it", source.Name, declared, autoscaler)}
}

func declaringSource(s *framework.Snapshot, t *framework.Target) *framework.Claim {
	if s.Origin(t.Object) == framework.Manifest {
		if _, known := autoscaling.Count(s, t, nil); known {
			return &framework.Claim{Name: "the manifest", Count: t.Replicas.Desired}
		}
		return nil
	}
	for _, source := range []api.SourceType{api.SourceGitOps, api.SourceChart, api.SourceManifest} {
		if i := slices.IndexFunc(t.Claims, func(claim framework.Claim) bool { return claim.Type == source && claim.Declares }); i >= 0 {
			return &t.Claims[i]
		}
	}
	return nil
}

// safeRemoval returns the steps to stop declaring the count without losing pods. A plain removal deletes the field, and
// the count falls to its default. How to avoid that depends on how the object is applied.
func safeRemoval(s *framework.Snapshot, t *framework.Target, source *framework.Claim) string {
	object, field := t.Count.Object, "the count"
	if t.Count.Path != nil {
		field = strings.Join(t.Count.Path, ".")
	}
	// A component's count is declared in its parent, although an adapter holds it.
	if kind, ok := t.Kind.(framework.Plugin); ok && source.Plugin == kind.Name() && t.Ref.Component != "" {
		object, field = t.Object, "the count of "+t.Ref.Component
	}
	traits := extension.TraitsOf(s, t)
	fallback := ptr.Deref(traits.Default, 1)
	if traits.HoldsData {
		return fmt.Sprintf("keep %s in the manifest: without it the count falls to %d, and replicas that hold data go\n", field, fallback) +
			"have the deploy tool leave the field alone, as Argo CD's ignoreDifferences does, or remove the autoscaler"
	}
	annotations := object.GetAnnotations()
	editApplied := s.Kubectl(object.GetNamespace(), "apply", "edit-last-applied", autoscaling.RefTo(object).String())
	why := fmt.Sprintf("so that it does not drop to %d", fallback)
	_, appliedByClient := annotations[corev1.LastAppliedConfigAnnotation]
	switch {
	case source.Plugin == "writers":
		return fmt.Sprintf("remove %s from what %s applies, or have it ignore the field; a plain removal may drop the count to %d once",
			field, source.Name, fallback)
	case s.Origin(t.Object) == framework.Manifest:
		return fmt.Sprintf("remove %s from the manifest\n", field) +
			framework.Remedy("where kubectl has applied it, first delete it from the last applied state, "+why, editApplied) + "\n" +
			framework.Remedy("for the safe steps with any other tool", s.Styrmin("explain", t))
	case annotations["meta.helm.sh/release-name"] != "":
		return framework.Remedy("first give the count a second owner, "+why, handover(s, t)) + "\n" +
			fmt.Sprintf("then remove %s from the chart, and upgrade with Helm 4 and --server-side=true; ", field) +
			"a client-side upgrade, as in Helm 3, drops it all the same, so there render the live count with lookup"
	case appliedByClient && !appliedByServer(object):
		return framework.Remedy(fmt.Sprintf("first delete %s from the last applied state, %s", field, why), editApplied) + "\n" +
			"then remove it from the manifest"
	}
	return framework.Remedy("first give the count a second owner, "+why, handover(s, t)) + "\n" +
		fmt.Sprintf("then remove %s from the manifest", field)
}

func appliedByServer(object framework.Object) bool {
	for _, entry := range object.GetManagedFields() {
		if entry.Operation == "Apply" && entry.Subresource == "" && entry.Manager != handoverManager {
			return true
		}
	}
	return false
}

// handover returns a command that applies only the present count, server-side.
// If the count has changed since, it fails with a conflict.
func handover(s *framework.Snapshot, t *framework.Target) string {
	ref, path := framework.RefOf(t.Count.Object), t.Count.Path
	if path == nil {
		path = []string{"spec", "replicas"}
	}
	var partial unstructured.Unstructured
	partial.SetAPIVersion(ref.APIVersion)
	partial.SetKind(ref.Kind)
	partial.SetName(ref.Name)
	// Neither can fail on an object that holds only strings and a number.
	_ = unstructured.SetNestedField(partial.Object, int64(t.Desired()), path...)
	manifest, _ := json.Marshal(partial.Object)
	return framework.ShellCommand("echo", string(manifest)) + " | " +
		s.Kubectl(ref.Namespace, "apply", "--server-side", "--field-manager="+handoverManager, "-f", "-")
}
