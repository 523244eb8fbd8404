// Package celld is the plugin for the celld operator's CelldFleet. It checks a fleet's zones, sizing and capacity
// policy.
package celld

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

type plugin struct{ *operatorbase.Plugin }

func (plugin) Traits(*framework.Snapshot, *framework.Target) extension.Traits {
	return extension.Traits{HoldsData: true, Default: new(int32(defaultReplicas))}
}

var (
	_ framework.Kind   = plugin{}
	_ framework.Shaper = plugin{}
	_ scheduling.Judge = plugin{}
)

// New returns the plugin.
func New() framework.Plugin {
	return plugin{&operatorbase.Plugin{
		Folder: "celld", Kinds: []schema.GroupKind{fleetKind}, Judge: newJudge, Parent: parentOf,
	}}
}

func (plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	f := framework.As[fleet](s, object)
	if f == nil {
		return nil
	}
	t := operatorbase.NewTarget(object, f.Spec.Replicas, defaultReplicas, "spec", "replicas")
	if s.Origin(object) == framework.Manifest {
		return []*framework.Target{t}
	}
	t.Selector = fleetLabel + "=" + string(f.UID)
	t.Replicas.Ready = new(f.Status.ReadyReplicas)
	if f.Status.ReplicaObservationValid {
		t.Replicas.Current = new(f.Status.Replicas)
	}
	if f.keepsCount() {
		t.Base = new(f.runningCount())
	}
	return []*framework.Target{t}
}

// parentOf recognises a fleet's workload by its label. The workload has the fleet's name.
func parentOf(s *framework.Snapshot, t *framework.Target) *controlled.Parent {
	uid := t.Object.GetLabels()[fleetLabel]
	if uid == "" || (t.Ref.Kind != "Deployment" && t.Ref.Kind != "StatefulSet") {
		return nil
	}
	f, read := framework.Get[fleet](s, framework.Query{Kind: fleetKind, Namespace: t.Ref.Namespace, Name: t.Ref.Name})
	if read.State == framework.Absent || (f != nil && string(f.UID) != uid) {
		return nil
	}
	name, least := framework.DisplayName(fleetKind, t.Ref.Name), int32(1)
	if f != nil {
		least = max(least, f.Spec.Placement.AZCount)
	}
	parent := &controlled.Parent{Name: name, Listed: f != nil, Remedy: func(count int32) string {
		purpose := "to scale its fleet"
		if count < least {
			purpose, count = "to scale its fleet to the fewest that it can have", least
		}
		return framework.Remedy(purpose, s.Kubectl(t.Ref.Namespace, "styrmin", "scale", name, fmt.Sprintf("--replicas=%d", count)))
	}}
	parent.Leaves = func(count int32) *api.Forecast {
		switch {
		case f == nil:
		case f.Spec.Maintenance.Paused:
			return parent.WhilePaused("maintenance.paused is set", count)
		case f.policyScales() && count > 0:
			return &api.Forecast{
				Verdict: api.VerdictAutoscaled, By: name, Remedy: parent.Remedy(count),
				Message: name + " adopts this count, and its policy then " + f.policyEffect(),
			}
		case f.keepsCount() && count > 0:
			return &api.Forecast{
				Verdict: api.VerdictHolds, Remedy: parent.Remedy(count),
				Message: name + " adopts this count, until its spec.replicas gets a new value",
			}
		}
		return nil
	}
	return parent
}

// OwnsItsCount is true for the fleet of a CelldPreview, which creates the fleet and never updates it.
func (plugin) OwnsItsCount(t *framework.Target) bool { return previewOf(t.Object) != "" }

func previewOf(fleet framework.Object) string {
	if owner, _ := owners.Controller(fleet); owner.Kind == (schema.GroupKind{Group: fleetKind.Group, Kind: "CelldPreview"}) {
		return owner.String()
	}
	return ""
}
