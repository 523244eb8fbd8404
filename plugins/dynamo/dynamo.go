// Package dynamo is the plugin for NVIDIA Dynamo. It scales the components of a DynamoGraphDeployment (a "graph"),
// directly or through their scaling adapters, in v1alpha1 and v1beta1.
package dynamo

import (
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
)

type plugin struct{ *operatorbase.Plugin }

var (
	_ framework.Kind           = plugin{}
	_ framework.Shaper         = plugin{}
	_ framework.ComponentJudge = plugin{}
	_ controlled.Independent   = plugin{}
)

// New returns the plugin.
func New() framework.Plugin {
	return plugin{&operatorbase.Plugin{
		Folder: "dynamo", Kinds: []schema.GroupKind{graphKind, adapterKind, standaloneKind}, Parent: parentOf,
		Judge: func(c operatorbase.Case) operatorbase.Judge { return newJudge(c) },
	}}
}

func (plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	if framework.KindOf(object) != graphKind {
		if found := locate(s, object, ""); found.owner != nil || found.adapter != nil {
			return []*framework.Target{found.target(s, object)}
		}
		return nil
	}
	g := framework.As[graph](s, object)
	if g == nil {
		return nil
	}
	var targets []*framework.Target
	for _, m := range g.components() {
		t := inGraph(s, object, m).target(s, object)
		t.Ref.Component = m.Name
		targets = append(targets, t)
	}
	return targets
}

func (p location) target(s *framework.Snapshot, named framework.Object) *framework.Target {
	var t *framework.Target
	if p.adapter != nil {
		t = operatorbase.NewTarget(p.adapter, framework.As[adapter](s, p.adapter).Spec.Replicas, 0, "spec", "replicas")
		t.Unlisted = named == p.adapter && p.component != nil && p.optsIn && s.Origin(named) != framework.Manifest
	} else {
		t = operatorbase.NewTarget(p.owner, p.Replicas, 1, p.field("replicas")...)
		t.Count.Direct = true
		if p.isListEntry {
			t.Count.Guards = []framework.Field{{Path: p.field("name"), Value: p.Name}}
		}
	}
	t.Ref, t.Object = framework.RefOf(named), named
	if p.component == nil {
		return t
	}
	t.Selector = labels.Set(p.labels).String()
	if p.hasOnlyNodePods() {
		t.Replicas.PodsPerReplica = new(p.nodeCount())
	}
	if status := p.status; status != nil {
		t.Replicas.Current, t.Replicas.Updated = new(status.Replicas), new(status.UpdatedReplicas)
		t.Replicas.Ready, t.Replicas.Available = new(status.ready()), status.AvailableReplicas
	}
	return t
}
