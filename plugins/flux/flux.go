// Package flux forecasts what a Flux Kustomization or HelmRelease does to a count, and knows how to have it leave one alone.
package flux

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

var (
	kustomizationKind = schema.GroupKind{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	helmReleaseKind   = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
)

type plugin struct{ deploytool.Tool }

var _ framework.Plugin = plugin{}

// New returns the Flux plugin.
func New() framework.Plugin {
	return plugin{deploytool.Tool{
		Plugin: "flux", Title: "Flux", Find: find, Supersedes: []string{"helm"},
		Switches: []*deploytool.Switch{ignoreField, skipObject, ignoreDrift, skipAllDrift},
	}}
}

// Rules is empty because the plugin argocd lists GITOPS_WILL_REVERT.
func (plugin) Rules() []framework.Rule { return nil }

func find(_ *framework.Snapshot, object framework.Object) deploytool.Deployer {
	if r, found := labelledBy(object, helmReleaseKind); found {
		if release := newHelmRelease(r); release != nil {
			return release
		}
	}
	if r, found := labelledBy(object, kustomizationKind); found {
		return kustomization{r}
	}
	return nil
}

// reconciler is the Flux object that an object's labels name.
type reconciler struct {
	object          framework.Object
	kind            schema.GroupKind
	namespace, name string
}

func labelledBy(object framework.Object, kind schema.GroupKind) (r reconciler, found bool) {
	labels := object.GetLabels()
	r = reconciler{object: object, kind: kind, name: labels[kind.Group+"/name"]}
	if r.name != "" {
		r.namespace = labels[kind.Group+"/namespace"]
	}
	return r, r.namespace != ""
}

func (r reconciler) Identity() deploytool.Identity {
	return deploytool.Identity{Type: api.SourceGitOps, Name: fmt.Sprintf("Flux %s %s/%s", r.kind.Kind, r.namespace, r.name), Cell: "flux/" + r.name}
}

func (r reconciler) query(required bool) framework.Query {
	return framework.Query{Kind: r.kind, Namespace: r.namespace, Name: r.name, Optional: !required}
}

// marked says whether the object has one of Flux's options, as a label or an annotation. Flux ignores the value's case.
func (r reconciler) marked(name, value string) bool {
	key := r.kind.Group + "/" + name
	return strings.EqualFold(r.object.GetLabels()[key], value) || strings.EqualFold(r.object.GetAnnotations()[key], value)
}

func (r reconciler) unreadable(f deploytool.Field, d deploytool.Declaration, read framework.Read) deploytool.Outcome {
	why := "could not be read"
	if read.State == framework.Absent {
		why = "is not in this cluster"
	}
	return deploytool.Unsure(f.SetIn("its source"), "%s %s, and may set %s %s", r.Identity().Name, why, f, d.Back())
}

func (r reconciler) suspended(f deploytool.Field, d deploytool.Declaration, when string) deploytool.Outcome {
	message := fmt.Sprintf("%s is suspended, and will set %s %s %s", r.Identity().Name, f, d.Back(), when)
	return deploytool.Undoes(api.VerdictUntilNextDeploy, nil, message, f.SetIn("its source"))
}

func (r reconciler) suspendCommand(s *framework.Snapshot, f deploytool.Field) string {
	object := strings.ToLower(r.kind.String()) + "/" + r.name
	return framework.Remedy(f.Keep()+" for now, suspend it", deploytool.MergePatch(s, r.namespace, object, `{"spec":{"suspend":true}}`))
}

func describeSchedule(suspended bool, interval string) string {
	if suspended {
		return "it is suspended"
	}
	return "it reconciles every " + interval
}
