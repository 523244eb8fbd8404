// Package styrmin shows and scales the components of Styrmin deployments, whether a Styrmin server or the ledger stores
// them. A component's count is its override, else its driver's default, else the chart's.
package styrmin

import (
	"os"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/component"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/embedded"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/rules"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/styrmin/internal/server"
)

// plugin finds the component that a target belongs to, and passes each call on to it.
type plugin struct {
	embedded embedded.Backend
	server   server.Backend
	// backends are asked in order whether a workload is theirs.
	backends []component.Backend
}

var (
	_ framework.Prefetcher = (*plugin)(nil)
	_ framework.Source     = (*plugin)(nil)
	_ framework.Checker    = (*plugin)(nil)
	_ framework.Forecaster = (*plugin)(nil)
	_ framework.Explainer  = (*plugin)(nil)
	_ framework.Auditor    = (*plugin)(nil)
	_ override.Steward     = (*plugin)(nil)
)

// New returns the plugin.
func New() framework.Plugin {
	p := &plugin{embedded: embedded.Backend{Getenv: os.Getenv}, server: server.New(os.Getenv)}
	p.backends = []component.Backend{p.server, p.embedded}
	return p
}

func (*plugin) Name() string { return "styrmin" }

func (*plugin) Rules() []framework.Rule { return rules.All() }

func (p *plugin) Prefetch(s *framework.Snapshot, namespace string) []framework.Query {
	return p.server.Prefetch(s, namespace)
}

func (p *plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if subject, ok := p.subject(s, t); ok {
		return subject.Claims(s)
	}
	return nil
}

func (p *plugin) Decide(s *framework.Snapshot, t *framework.Target, r framework.Request) *framework.Decision {
	if subject, ok := p.subject(s, t); ok {
		return subject.Backend.Decide(s, subject, r)
	}
	return nil
}

func (p *plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if subject, ok := p.subject(s, t); ok {
		return subject.Check(s, c)
	}
	return nil
}

func (p *plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if subject, ok := p.subject(s, t); ok {
		return server.Forecast(s, subject, c)
	}
	return nil
}

func (p *plugin) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	if subject, ok := p.subject(s, t); ok {
		return subject.Explain()
	}
	return nil
}

func (p *plugin) Audit(s *framework.Snapshot, _ string) []framework.Audited {
	return p.embedded.Audit(s)
}

func (p *plugin) Apply(s *framework.Snapshot, r framework.Request) (*framework.Application, error) {
	return p.embedded.Apply(s, r, p.server.Veto)
}

func (p *plugin) Keeps(s *framework.Snapshot, t *framework.Target) bool {
	_, selected := p.subject(s, t)
	return selected
}

func (p *plugin) Record(s *framework.Snapshot, t *framework.Target) (override.Record, bool) {
	subject, selected := p.subject(s, t)
	switch {
	case !selected:
		return override.Record{}, false
	case subject.ServerManaged:
		return override.Record{Workloads: subject.Siblings(s)}, true
	}
	return p.embedded.Record(s, subject), true
}

func (p *plugin) Configured(s *framework.Snapshot, rendered framework.Object) (*override.Override, string, error) {
	if err := p.embedded.Validate(s, rendered.GetNamespace()); err != nil {
		return nil, "", err
	}
	if key, ok := p.embedded.Locate(s, rendered); ok && component.Scales(rendered) {
		return p.embedded.Configured(s, key)
	}
	return nil, "", nil
}
