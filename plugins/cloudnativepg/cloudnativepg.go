// Package cloudnativepg knows the Cluster of CloudNativePG, a PostgreSQL operator.
package cloudnativepg

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operator"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

var clusterKind = schema.GroupKind{Group: "postgresql.cnpg.io", Kind: "Cluster"}

const healthyPhase = "Cluster in healthy state"

// cluster is the part of a Cluster that bears on its count.
type cluster struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Instances       *int32 `json:"instances"`
		MaxSyncReplicas int32  `json:"maxSyncReplicas"`
		PostgreSQL      struct {
			Synchronous struct {
				Number           int32    `json:"number"`
				StandbyNamesPre  []string `json:"standbyNamesPre"`
				StandbyNamesPost []string `json:"standbyNamesPost"`
			} `json:"synchronous"`
		} `json:"postgresql"`
	} `json:"spec"`
	Status struct {
		// Instances counts those that have volumes, with or without a pod.
		Instances      int32  `json:"instances"`
		ReadyInstances int32  `json:"readyInstances"`
		Phase          string `json:"phase"`
	} `json:"status"`
}

type plugin struct{ *operator.Plugin }

// HoldsData keeps a --times for every kind away from it.
func (plugin) HoldsData() {}

var (
	_ framework.Kind   = plugin{}
	_ framework.Shaper = plugin{}
)

// New returns the plugin.
func New() framework.Plugin {
	return plugin{&operator.Plugin{
		Folder: "cloudnativepg", Kinds: []schema.GroupKind{clusterKind}, Judge: newJudge,
	}}
}

func (plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	pg := framework.As[cluster](s, object)
	if pg == nil {
		return nil
	}
	t := operator.NewTarget(object, pg.Spec.Instances, 1, "spec", "instances")
	// The pods of poolers and jobs carry the cluster's label too.
	t.Selector = "cnpg.io/cluster=" + pg.Name + ",cnpg.io/podRole=instance"
	if s.Origin(object) != framework.Manifest {
		t.Replicas.Current, t.Replicas.Ready = new(pg.Status.Instances), new(pg.Status.ReadyInstances)
	}
	return []*framework.Target{t}
}

// Progress cannot go by a generation, which the status lacks. A stale status shows the old counts, so it is never done.
func (p plugin) Progress(s *framework.Snapshot, t *framework.Target, goal framework.Goal) framework.Progress {
	status := framework.As[cluster](s, t.Object).Status
	progress := framework.Progress{Done: true, Status: pods.Tally{Ready: status.ReadyInstances, Available: status.ReadyInstances}.Status(goal.Count)}
	if instances, read := p.Pods(s, t); read.Known() {
		progress = pods.Progress(instances, goal)
	}
	if status.Phase != healthyPhase && status.Phase != "" {
		progress.Status += ", " + status.Phase
	}
	progress.Done = progress.Done && (status.Phase == healthyPhase || goal.AtLeast) &&
		goal.MetBy(status.Instances) && goal.MetBy(status.ReadyInstances)
	return progress
}

// Shape copies a live instance, without its volumes: the next one gets its own.
func (p plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	instances, _ := p.Pods(s, t)
	newest := pods.Newest(instances)
	if newest == nil {
		return nil
	}
	template := pods.Template(newest)
	template.Spec.Volumes = nil
	return &framework.Shape{Pods: []framework.PodSet{{Template: template, Count: 1}}}
}
