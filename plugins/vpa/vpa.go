// Package vpa accounts for the VerticalPodAutoscaler. A VPA never writes a count, but it changes what new pods request,
// and by default it evicts a pod only while at least two run.
package vpa

import (
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

var ruleCannotEvict = framework.Rule{
	Code: "VPA_CANNOT_EVICT", Severity: api.SeverityWarning,
	Meaning: "A VPA is meant to update running pods, but the target has fewer than its `minReplicas` (2 by default). " +
		"A pod gets new requests only when something else replaces it. " +
		"An updater that runs with `--in-place-skip-disruption-budget` resizes in place all the same.",
	Advice: "Run more pods, or set `updatePolicy.minReplicas` and accept the downtime of an eviction.",
}

type plugin struct{}

var (
	_ framework.Prefetcher = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Resizer    = plugin{}
	_ framework.Explainer  = plugin{}
	_ framework.Auditor    = plugin{}
)

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "vpa" }

func (plugin) Rules() []framework.Rule { return []framework.Rule{ruleCannotEvict} }

func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return []framework.Query{autoscaling.VPAs.Query(namespace)}
}

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	vpa := autoscaling.ActiveVPA(s, t)
	if vpa == nil || !vpa.Updates() {
		return nil
	}
	count, known := autoscaling.Count(s, t, c)
	if scaler := t.Autoscaler(); !known && scaler != nil {
		count = scaler.Bounds.Max
	}
	pods := int64(count) * int64(ptr.Deref(t.Replicas.PodsPerReplica, 1))
	if pods == 0 || pods >= int64(vpa.EvictionMinimum()) {
		return nil
	}
	remedy := "run more pods, or lower spec.updatePolicy.minReplicas of " + vpa.String()
	if s.Origin(vpa.Object) != framework.Manifest {
		remedy = framework.Remedy("to allow evictions, and the downtime that they bring",
			vpa.Patch(s, `{"spec":{"updatePolicy":{"minReplicas":1}}}`))
	}
	return []api.Finding{ruleCannotEvict.Raise(remedy,
		"%s (mode %s) updates a pod only while %d or more run, so with %d it resizes none until something else replaces it",
		vpa, vpa.Mode(), vpa.EvictionMinimum(), pods)}
}

func (plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	all, _ := autoscaling.VPAs.All(s, namespace)
	var audited []framework.Audited
	for _, vpa := range all {
		ref := autoscaling.TargetRef{Object: vpa.Object, Name: vpa.String(), Target: vpa.Target(), Field: "targetRef"}
		audited = append(audited, ref.Audit(s)...)
	}
	return audited
}
