// Package styrmin remembers counts by Styrmin's rules: an override beats a driver
// default, which beats the chart, and a stop keeps the count.
package styrmin

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/workload"
)

type plugin struct{}

var (
	_ framework.Prefetcher = plugin{}
	_ framework.Source     = plugin{}
	_ framework.Keeper     = plugin{}
	_ framework.Checker    = plugin{}
	_ framework.Auditor    = plugin{}
	_ framework.Overrider  = plugin{}
)

// New returns the plugin.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "styrmin" }

func (plugin) Rules() []framework.Rule { return rules.All() }

func (plugin) Prefetch(_ *framework.Snapshot, namespace string) []framework.Query {
	return framework.LedgerQueries(namespace)
}

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if t.Count == nil {
		return nil
	}
	return workload.Claims(s, t)
}

func (plugin) Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	if t.Count == nil {
		return nil
	}
	return workload.Decide(s, t, r)
}

func (plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if t.Count == nil {
		return nil
	}
	return workload.Check(s, t, c)
}

func (plugin) Audit(s *framework.Snapshot, namespace string) []framework.Audited {
	if s.Offline {
		return nil
	}
	return workload.Audit(s, namespace)
}

func (plugin) Override(s *framework.Snapshot, rendered framework.Object) (*framework.Override, error) {
	return workload.Override(s, rendered)
}
