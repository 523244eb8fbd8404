// Package apps knows the built-in workloads: Deployments, StatefulSets,
// ReplicaSets and ReplicationControllers. It also holds what is true of every
// kind: why pods are stuck, and what follows from having a controlling owner.
package apps

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

type plugin struct{}

var (
	_ framework.Kind       = plugin{}
	_ framework.Historian  = plugin{}
	_ framework.Shaper     = plugin{}
	_ framework.Redirector = plugin{}
	_ framework.Prefetcher = plugin{}
	_ framework.Source     = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Forecaster = plugin{}
	_ framework.Explainer  = plugin{}
)

// New returns the plugin for the built-in workloads.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "apps" }

func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return []framework.Query{budgetsQuery(namespace)}
}

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	findings := checkOwner(s, t, c)
	stuck := stuckPods(s, t)
	w := workloadOf(t.Object)
	if w == nil {
		return append(findings, checkPods(s, t, stuck)...)
	}
	findings = slices.Concat(findings, checkDeletedVolumes(s, w, c), checkRollout(s, t, w, c, stuck),
		checkCreation(s, t, w), checkPods(s, t, stuck), checkAvailability(s, w))
	if w.isRevision() {
		// Its settings are its owner's, and are judged there.
		return findings
	}
	return slices.Concat(findings, checkSharedVolumes(s, t, w, c), checkBudgets(s, t, w, c), checkOverlap(s, w, c), checkHistory(s, w))
}

func (plugin) Explain(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Section {
	sections := explainStuck(s, stuckPods(s, t))
	if w := workloadOf(t.Object); w != nil {
		sections = slices.Concat(sections, explainRollout(s, w), explainSplit(s, w, c), explainRemoval(w, c))
	}
	return sections
}
