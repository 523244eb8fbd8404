// Package apps handles the built-in workloads: Deployments, StatefulSets, ReplicaSets and ReplicationControllers.
// For targets of every kind, it also reports stuck pods and counts that an owning controller would set back.
package apps

import (
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuckpods"
)

type plugin struct{}

var (
	_ framework.Kind       = plugin{}
	_ framework.Historian  = plugin{}
	_ framework.Shaper     = plugin{}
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

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if parent := controlled.OfController(s, t); parent != nil && t.Claim(api.SourceOwner) == nil {
		return []framework.Claim{parent.Claim(t)}
	}
	return nil
}

// claimedParent returns the target's controller if this plugin made the owner claim.
// Otherwise it returns nil, because an operator's plugin checks its own children.
func (p plugin) claimedParent(s *framework.Snapshot, t *framework.Target) *controlled.Parent {
	if claim := t.Claim(api.SourceOwner); claim == nil || claim.Plugin != p.Name() {
		return nil
	}
	return controlled.OfController(s, t)
}

func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if parent := p.claimedParent(s, t); parent != nil {
		_, forecast := parent.Judge(s, t, c)
		return forecast
	}
	return nil
}

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	var findings []api.Finding
	if parent := p.claimedParent(s, t); parent != nil {
		findings, _ = parent.Judge(s, t, c)
	}
	w := workloadOf(t.Object)
	stuckPods := stuckpods.Pods(s, t, w.orderBlocker)
	if w == nil {
		return append(findings, stuckpods.Check(s, t, stuckPods)...)
	}
	findings = slices.Concat(findings, checkDeletedVolumes(s, w, c), checkRollout(s, t, w, c, stuckPods),
		checkCreation(s, t, w), stuckpods.Check(s, t, stuckPods), checkAvailability(s, w))
	if w.isRevision() {
		// The remaining checks are about settings that come from the owner, so they run on the owner.
		return findings
	}
	return slices.Concat(findings, checkSharedVolumes(s, t, w, c), checkBudgets(s, t, w, c),
		checkOverlap(s, w, c), checkHistory(s, w), checkEmptyCount(s, w))
}

func (plugin) Explain(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Section {
	w := workloadOf(t.Object)
	sections := stuckpods.Explain(s, stuckpods.Pods(s, t, w.orderBlocker))
	if w != nil {
		sections = slices.Concat(sections, explainRollout(s, w), explainSplit(s, w, c), explainRemoval(w, c))
	}
	return sections
}
