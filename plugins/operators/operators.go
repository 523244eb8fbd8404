// Package operators handles the custom resources that have an operator profile: a built-in one from the folder
// profiles, or the user's own. The format is in docs/reference/profiles.md.
package operators

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
)

//go:embed profiles/*.yaml
var files embed.FS

// byKind holds profiles that are parsed on first use.
type byKind map[schema.GroupKind]func() *profile.OperatorProfile

// builtIn takes each kind from its file's name, so that a profile is parsed only when its kind is first met.
var builtIn = sync.OnceValue(func() byKind {
	profiles := byKind{}
	entries, _ := fs.ReadDir(files, "profiles")
	for _, entry := range entries {
		profiles[schema.ParseGroupKind(strings.TrimSuffix(entry.Name(), ".yaml"))] = sync.OnceValue(func() *profile.OperatorProfile {
			text, _ := files.ReadFile("profiles/" + entry.Name())
			return profile.MustParse[profile.OperatorProfile](text)
		})
	}
	return profiles
})

type plugin struct {
	name     string
	profiles byKind
}

var (
	_ framework.Kind       = &plugin{}
	_ framework.Shaper     = &plugin{}
	_ framework.Historian  = &plugin{}
	_ framework.Prefetcher = &plugin{}
	_ framework.Source     = &plugin{}
	_ framework.Checker    = &plugin{}
	_ framework.Forecaster = &plugin{}
	_ framework.Explainer  = &plugin{}
	_ extension.Describer  = &plugin{}
	_ extension.Countless  = &plugin{}
	_ controlled.Releaser  = &plugin{}
	_ profile.User         = &plugin{}
)

// New returns the plugin for every built-in profile.
func New() framework.Plugin { return &plugin{name: "operators", profiles: builtIn()} }

func (p *plugin) Name() string { return p.name }

func (p *plugin) With(users profile.Set) framework.Plugin {
	profiles := maps.Clone(p.profiles)
	for _, own := range users.Operators {
		profiles[own.GroupKind()] = func() *profile.OperatorProfile { return own }
	}
	return &plugin{name: p.name, profiles: profiles}
}

// Only returns a plugin with the given name that has only the profile of one kind.
func (p *plugin) Only(name string, kind schema.GroupKind) framework.Plugin {
	return &plugin{name: name, profiles: byKind{kind: p.profiles[kind]}}
}

// profileOf returns nil for a kind that has none.
func (p *plugin) profileOf(kind schema.GroupKind) *profile.OperatorProfile {
	if parse := p.profiles[kind]; parse != nil {
		return parse()
	}
	return nil
}

func (p *plugin) Handles(kind framework.APIKind) bool {
	prof := p.profileOf(kind.GroupKind())
	return prof != nil && len(prof.Counts) > 0
}

func (p *plugin) Instead(kind schema.GroupKind) string {
	if prof := p.profileOf(kind); prof != nil {
		return prof.Instead
	}
	return ""
}

func (p *plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	var claims []framework.Claim
	if w := p.workloadOf(s, t); w != nil {
		claims = w.claims()
	}
	if n := p.countOf(s, t); n != nil {
		claims = append(claims, n.claims()...)
	}
	return claims
}

func (p *plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	findings, _ := p.ownedAutoscalers(s, t, c)
	if w := p.workloadOf(s, t); w != nil {
		findings = append(findings, w.check(c)...)
	}
	if n := p.countOf(s, t); n != nil {
		findings = slices.Concat(findings, n.judge(t, c).check())
	}
	return findings
}

func (p *plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	_, forecast := p.ownedAutoscalers(s, t, c)
	if n := p.countOf(s, t); n != nil {
		forecast = verdict.Worst(forecast, n.judge(t, c).forecast())
	}
	if w := p.workloadOf(s, t); w != nil {
		forecast = verdict.Worst(forecast, w.forecast(c))
	}
	return forecast
}
