package flux

import (
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

var (
	ignoreField = &deploytool.Switch{Name: "ignore", Kind: kustomizationKind, Entries: ruleIn("spec", "ignore"), Seen: hasObserved, Echoes: true}
	skipObject  = &deploytool.Switch{Name: "reconcile", Label: kustomizationKind.Group + "/reconcile"}
	ignoreDrift = &deploytool.Switch{
		Name: "driftDetection.ignore", Kind: helmReleaseKind, Entries: ruleIn("spec", "driftDetection", "ignore"), Seen: hasObserved,
	}
	skipAllDrift = &deploytool.Switch{Name: "driftDetection", Label: helmReleaseKind.Group + "/driftDetection"}
)

func ruleIn(list ...string) func(deploytool.Exempted) []deploytool.Entry {
	return func(field deploytool.Exempted) []deploytool.Entry {
		return []deploytool.Entry{{Path: list, Value: map[string]any{"paths": []any{field.Pointer}, "target": field.Selector(regexp.QuoteMeta)}}}
	}
}

// hasObserved says that the controller is not still about to apply an older spec.
func hasObserved(object map[string]any) bool {
	var stored struct {
		Metadata struct {
			Generation int64 `json:"generation"`
		} `json:"metadata"`
		Spec struct {
			Suspend bool `json:"suspend"`
		} `json:"spec"`
		Status struct {
			ObservedGeneration int64              `json:"observedGeneration"`
			Conditions         []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object, &stored) != nil {
		return false
	}
	generation, status := stored.Metadata.Generation, stored.Status
	if stored.Spec.Suspend || len(status.Conditions) == 0 || status.ObservedGeneration == generation {
		return true
	}
	// The status has a generation only once that has succeeded. But Flux stamps each condition with the newest
	// generation, even in a run that began before it. So only a condition that is set after the apply can count.
	return slices.ContainsFunc(status.Conditions, func(condition metav1.Condition) bool {
		afterApply := condition.Type == "Healthy" || condition.Type == "Ready" && condition.Status != metav1.ConditionUnknown
		return afterApply && condition.ObservedGeneration == generation
	})
}

func (r reconciler) Own(s *framework.Snapshot) (framework.Object, framework.Read) {
	objects, read := s.Objects(r.query(false))
	if len(objects) == 0 {
		return nil, read
	}
	return objects[0], read
}

func (reconciler) Overwrites(*framework.Snapshot) bool { return false }

func (r reconciler) way(s *framework.Snapshot, through *deploytool.Switch) deploytool.Way {
	own, read := r.Own(s)
	if own == nil {
		return deploytool.Way{Switch: through, Err: deploytool.Unreachable(r.Identity().Name, r.kind, read)}
	}
	return deploytool.Way{Switch: through, Object: own}
}

func (k kustomization) Ways(s *framework.Snapshot, path []string) []deploytool.Way {
	name, narrow := k.Identity().Name, k.way(s, ignoreField)
	if narrow.Err == nil && path != nil && !hasIgnore(s, narrow.Object) {
		narrow.Err = fmt.Errorf("%s has no spec.ignore, which came with kustomize-controller 1.9", name)
	}
	blocks := fmt.Sprintf("%s skips %s during the hold: no change from its source reaches it, a new image included, and it is not pruned",
		name, framework.RefOf(k.object).Display)
	return []deploytool.Way{narrow, {Switch: skipObject, Object: k.object, Blocks: blocks}}
}

// hasIgnore says whether this Flux supports spec.ignore. It asks the CRD, or else tries a dry-run patch, which drops an
// unknown field. If neither answers, it assumes so, and the write will tell.
func hasIgnore(s *framework.Snapshot, kustomization framework.Object) bool {
	if _, used := framework.ValueAt(kustomization, "spec", "ignore"); used {
		return true
	}
	definitions, read := s.Objects(framework.Query{
		Kind: schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"},
		Name: "kustomizations." + kustomizationKind.Group, Optional: true,
	})
	if len(definitions) > 0 {
		return definesIgnore(definitions[0], kustomization.GetObjectKind().GroupVersionKind().Version)
	}
	if read.State != framework.Denied && read.State != framework.Failed {
		return true
	}
	trial := framework.QueryFor(kustomization)
	trial.DryRunPatch, trial.Optional = `{"spec":{"ignore":[{"paths":["/spec/replicas"]}]}}`, true
	tried, _ := s.Objects(trial)
	return !slices.ContainsFunc(tried, func(stored framework.Object) bool {
		_, kept := framework.ValueAt(stored, "spec", "ignore")
		return !kept
	})
}

func definesIgnore(definition framework.Object, version string) bool {
	listed, _ := framework.ValueAt(definition, "spec", "versions")
	versions, _ := listed.([]any)
	return slices.ContainsFunc(versions, func(served any) bool {
		name, _ := framework.ValueAt(served, "name")
		_, defined := framework.ValueAt(served, "schema", "openAPIV3Schema", "properties", "spec", "properties", "ignore")
		return name == version && defined
	})
}

// Ways only stop drift correction. To outlast an upgrade the release would have to be suspended, which stops every
// deploy.
func (h *helmRelease) Ways(s *framework.Snapshot, _ []string) []deploytool.Way {
	if stored, _ := framework.Get[helmReleaseObject](s, h.query(false)); stored != nil && stored.Spec.DriftDetection.Mode != "enabled" {
		return nil
	}
	note := fmt.Sprintf("%s corrects no drift of %s during the hold", h.Identity().Name, framework.RefOf(h.object).Display)
	return []deploytool.Way{h.way(s, ignoreDrift), {Switch: skipAllDrift, Object: h.object, Note: note}}
}
