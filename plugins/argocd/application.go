package argocd

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const (
	skipAnnotation  = "argocd.argoproj.io/skip-reconcile"
	pathsAnnotation = "argocd.argoproj.io/manifest-generate-paths"
)

var applicationKind = schema.GroupKind{Group: "argoproj.io", Kind: "Application"}

type application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Destination struct {
			Server string `json:"server"`
			Name   string `json:"name"`
		} `json:"destination"`
		SyncPolicy struct {
			Automated *struct {
				Enabled  *bool `json:"enabled"`
				SelfHeal bool  `json:"selfHeal"`
			} `json:"automated"`
			SyncOptions []string `json:"syncOptions"`
		} `json:"syncPolicy"`
		IgnoreDifferences []ignoreRule `json:"ignoreDifferences"`
	} `json:"spec"`
	Status struct {
		ControllerNamespace string           `json:"controllerNamespace"`
		Resources           []resourceStatus `json:"resources"`
		Sync                revisions        `json:"sync"`
		OperationState      struct {
			Phase      string     `json:"phase"`
			SyncResult *revisions `json:"syncResult"`
		} `json:"operationState"`
	} `json:"status"`

	// Object is the whole Application.
	Object framework.Object `json:"-"`
}

// revisions has one revision, or one for each of several sources.
type revisions struct {
	Revision  string   `json:"revision"`
	Revisions []string `json:"revisions"`
}

type resourceStatus struct {
	Group           string `json:"group"`
	Kind            string `json:"kind"`
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	Status          string `json:"status"`
	RequiresPruning bool   `json:"requiresPruning"`
}

func (a *application) statusOf(object framework.Object) (status resourceStatus, listed bool) {
	kind := framework.KindOf(object)
	i := slices.IndexFunc(a.Status.Resources, func(r resourceStatus) bool {
		return r.Name == object.GetName() && r.Namespace == object.GetNamespace() && r.Kind == kind.Kind && r.Group == kind.Group
	})
	if i < 0 {
		return resourceStatus{}, false
	}
	return a.Status.Resources[i], true
}

func (a *application) hasOption(option string) bool {
	return slices.Contains(a.Spec.SyncPolicy.SyncOptions, option)
}

func (a *application) automated() bool {
	policy := a.Spec.SyncPolicy.Automated
	return policy != nil && (policy.Enabled == nil || *policy.Enabled)
}

func (a *application) skipped() bool {
	skip, _ := strconv.ParseBool(a.Annotations[skipAnnotation])
	return skip
}

// lastSyncFailed matters because Argo CD does not retry that revision by itself.
func (a *application) lastSyncFailed() bool {
	return a.Status.OperationState.Phase == "Failed" || a.Status.OperationState.Phase == "Error"
}

// behind says that Argo CD has not tried to sync the present revision, as after a commit that changed nothing here.
// Automated sync then undoes any drift even without self-heal, which only governs repeated syncs of one revision.
func (a *application) behind() bool {
	now, last := a.Status.Sync, a.Status.OperationState.SyncResult
	switch {
	case a.Status.OperationState.Phase == "":
		return true
	case last == nil || a.Annotations[pathsAnnotation] != "":
		return false
	case len(now.Revisions) > 0:
		return !slices.Equal(now.Revisions, last.Revisions)
	}
	return now.Revision != last.Revision
}

// heals says that drift is undone with no human action.
func (a *application) heals() bool {
	return a.automated() && !a.skipped() && (a.selfHeals() || a.behind())
}

// selfHeals must only be called if sync is automated.
func (a *application) selfHeals() bool {
	return a.Spec.SyncPolicy.Automated.SelfHeal && !a.lastSyncFailed()
}

// when says at what moment drift is undone.
func (a *application) when(heals bool) string {
	switch {
	case heals:
		return "within seconds"
	case a.skipped():
		return "once its skip-reconcile annotation is removed and it syncs"
	case !a.automated():
		return "at its next manual sync"
	case a.lastSyncFailed():
		return "at its next sync, which waits for a new revision because the last one failed"
	case a.Annotations[pathsAnnotation] == "":
		return "at its next sync, after any commit to its repository"
	}
	return "at its next sync, when its source changes"
}

// underRollingSync says that the Application's ApplicationSet has turned automated sync off, and starts each sync
// itself.
func (a *application) underRollingSync(s *framework.Snapshot) bool {
	chain := owners.Chain(s, a.Object)
	if len(chain) == 0 || chain[0].Object == nil {
		return false
	}
	strategy, _ := framework.ValueAt(chain[0].Object, "spec", "strategy", "type")
	return strategy == "RollingSync"
}

// local says whether the Application deploys to the cluster that it is in.
func (a *application) local() bool {
	return a.Spec.Destination.Server == "https://kubernetes.default.svc" || a.Spec.Destination.Name == "in-cluster"
}
