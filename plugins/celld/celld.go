// Package celld knows the CelldFleet of the celld operator.
package celld

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

type plugin struct{}

var (
	_ framework.Kind       = plugin{}
	_ framework.Shaper     = plugin{}
	_ framework.Source     = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Forecaster = plugin{}
	_ framework.Explainer  = plugin{}
	_ fit.Judge            = plugin{}
)

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "celld" }

func (plugin) Handles(kind framework.APIKind) bool { return kind.GroupKind() == fleetKind }

func (plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	f := framework.As[fleet](s, object)
	if f == nil {
		return nil
	}
	t := operator.NewTarget(object, f.Spec.Replicas, defaultReplicas, "spec", "replicas")
	if operator.IsManifest(s, object) {
		return []*framework.Target{t}
	}
	t.Selector = fleetLabel + "=" + string(f.UID)
	t.Replicas.Ready = new(f.Status.ReadyReplicas)
	if f.Status.ReplicaObservationValid {
		t.Replicas.Current = new(f.Status.Replicas)
	}
	if f.managed() {
		t.Base = new(f.running())
	}
	return []*framework.Target{t}
}

func (plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	return pods.Selected(s, t.Ref.Namespace, t.Selector)
}
