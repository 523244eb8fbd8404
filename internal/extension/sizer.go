package extension

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Load is a count that a workload is to run.
type Load struct {
	Target *framework.Target
	Count  int32
	// Replaces is the live workload, where Target is its manifest.
	Replaces *framework.Target
}

// Sizing is what some loads need together.
type Sizing struct {
	Limits []api.Limit
	// Findings holds the findings by target. One that concerns several targets is filed under the last of them.
	Findings map[api.Target][]api.Finding
	// Short says that the loads do not fit. Unjudged says that some pods, or the nodes, were left out.
	Short, Unjudged bool
	// Tight says that they fit only where the scheduler packs them well.
	Tight bool
	// Resized holds the manifests whose pods differ from the live ones in size or in where they may run.
	Resized map[api.Target]bool
}

// Sizer checks loads against quotas and nodes, for `capacity` and for a deploy.
type Sizer interface {
	framework.Plugin
	// Size computes Limits only if withLimits is set, because that reads every pod.
	Size(s *framework.Snapshot, loads []Load, withLimits bool) Sizing
}
