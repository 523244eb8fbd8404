package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

var precedence = []api.SourceType{
	api.SourceOwner, api.SourceAutoscaler, api.SourceOverride, api.SourceDriverDefault,
	api.SourceGitOps, api.SourceChart, api.SourceManifest, api.SourceManual, api.SourceUnknown,
}

// pluginsFor returns the plugins whose rules run on a target. A target with no count field is shown only to the plugin
// that made it; the others see its members.
func (p *Planner) pluginsFor(t *framework.Target) []framework.Plugin {
	if t.Count != nil && !slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool { return len(claim.Supersedes) > 0 }) {
		return p.snapshot.Plugins
	}
	plugins := make([]framework.Plugin, 0, len(p.snapshot.Plugins))
	for _, plugin := range p.snapshot.Plugins {
		if (t.Count != nil || mayHaveMade(plugin, t)) && !override.Superseded(t, plugin.Name()) {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

func mayHaveMade(plugin framework.Plugin, t *framework.Target) bool {
	_, finder := plugin.(extension.Finder)
	kind, isPlugin := t.Kind.(framework.Plugin)
	return finder || (isPlugin && kind.Name() == plugin.Name())
}

// fillClaims fills in the claims of a target and of its members.
func (p *Planner) fillClaims(t *framework.Target) {
	t.Claims = nil
	gaps := map[string][]snapshot.Gap{}
	override.FillClaims(t, p.pluginsFor(t), func(plugin string, source framework.Source) (claims []framework.Claim) {
		if missed := p.store.Observe(func() { claims = source.Claims(p.snapshot, t) }).Gaps; len(missed) > 0 {
			gaps[plugin] = missed
		}
		return claims
	})
	for _, plugin := range p.pluginsFor(t) {
		p.store.Report(gaps[plugin.Name()])
	}
	for _, member := range t.Members {
		p.fillClaims(member)
	}
}

// listedUnderOwner says whether a listing shows the target's owner instead of the target. It asks only the plugins that
// implement Kind, since they know the owners, and so saves the other plugins' reads.
func (p *Planner) listedUnderOwner(t *framework.Target) bool {
	t.Claims = nil
	for _, plugin := range p.snapshot.Plugins {
		if _, isKind := plugin.(framework.Kind); !isKind || t.Count == nil {
			continue
		}
		source, isSource := plugin.(framework.Source)
		if _, isFinder := plugin.(extension.Finder); !isSource || isFinder {
			continue
		}
		p.store.Observe(func() { t.Claims = append(t.Claims, source.Claims(p.snapshot, t)...) })
		if slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool { return claim.Covers }) {
			return !p.ownerIsUnlistable(t)
		}
	}
	return false
}

// ownerIsUnlistable says whether the user is forbidden to list the target's controller. The target then keeps its own
// row.
func (p *Planner) ownerIsUnlistable(t *framework.Target) bool {
	owner, owned := owners.Controller(t.Object)
	if !owned || p.snapshot.KindFor(owner.Kind) == nil || owner.Kind.Group == "apps" {
		return false
	}
	_, read := p.snapshot.Objects(framework.Query{Kind: owner.Kind, Namespace: t.Ref.Namespace, Optional: true})
	return read.State == framework.Denied
}

// sources ranks the claims, and returns them with the one that decides.
func sources(t *framework.Target) ([]api.Source, *api.Source) {
	ranked := make([]api.Source, len(t.Claims))
	for i, claim := range t.Claims {
		ranked[i] = api.Source{
			Type: claim.Type, Display: claim.Display, Name: claim.Name,
			Count: claim.Count, Detail: claim.Detail, Decides: claim.InForce,
		}
	}
	slices.SortStableFunc(ranked, func(a, b api.Source) int {
		return cmp.Compare(slices.Index(precedence, a.Type), slices.Index(precedence, b.Type))
	})
	winner := slices.IndexFunc(ranked, func(source api.Source) bool { return source.Decides })
	if winner < 0 {
		winner = len(ranked)
		ranked = append(ranked, api.Source{Type: api.SourceUnknown, Display: countCell(t) + " (unknown)"})
	}
	for i := range ranked {
		ranked[i].Decides = i == winner
	}
	return ranked, &ranked[winner]
}

func countCell(t *framework.Target) string {
	if t.Replicas.Desired == nil {
		return "not set"
	}
	return strconv.Itoa(int(*t.Replicas.Desired))
}
