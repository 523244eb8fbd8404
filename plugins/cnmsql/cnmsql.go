// Package cnmsql is the plugin for the Cluster of cnmsql, a MySQL operator. It refuses counts that would strand or
// restart the primary, or break quorum.
package cnmsql

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

type plugin struct{ *operatorbase.Plugin }

func (plugin) Traits(*framework.Snapshot, *framework.Target) extension.Traits {
	return extension.Traits{HoldsData: true, Default: new(int32(1))}
}

var (
	_ framework.Kind   = plugin{}
	_ framework.Shaper = plugin{}
)

// New returns the plugin.
func New() framework.Plugin {
	return plugin{&operatorbase.Plugin{
		Folder: "cnmsql", Kinds: []schema.GroupKind{clusterKind}, Judge: newJudge,
	}}
}

func (p plugin) Targets(s *framework.Snapshot, object framework.Object) []*framework.Target {
	m := framework.As[cluster](s, object)
	if m == nil {
		return nil
	}
	t := operatorbase.NewTarget(object, m.Spec.Instances, 1, "spec", "instances")
	t.Selector = m.selector()
	if s.Origin(object) == framework.Manifest {
		return []*framework.Target{t}
	}
	t.Replicas.Ready = new(m.Status.ReadyInstances)
	// status.instances only echoes the spec, so only the pods can say how many there are.
	if instances, read := p.Pods(s.ForDetail(), t); read.Known() {
		t.Replicas.Current = new(pods.Count(instances).Total)
	}
	return []*framework.Target{t}
}

// Pods returns the instances in the order of their ordinals.
func (plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	m := framework.As[cluster](s, t.Object)
	instances, read := pods.Selected(s, t.Ref.Namespace, t.Selector)
	slices.SortFunc(instances, func(a, b *corev1.Pod) int { return cmp.Compare(m.ordinal(a.Name), m.ordinal(b.Name)) })
	return instances, read
}
