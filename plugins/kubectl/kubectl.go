// Package kubectl accounts for a count that no other system claims: one from
// a manifest, one set by hand, or one from a writer that we do not know.
package kubectl

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/controlled"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

type plugin struct{}

var (
	_ framework.Source     = plugin{}
	_ framework.Forecaster = plugin{}
	_ override.DeployTool  = plugin{}
)

// New returns the plugin for manifests, manual changes and unknown writers.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "kubectl" }

func (plugin) Rules() []framework.Rule { return nil }

func (plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	if t.Count == nil {
		return nil
	}
	var claims []framework.Claim
	decided := othersDecide(t)
	m := manifestOf(s, t)
	if m != nil {
		claims = append(claims, m.claim(t, m.inForce && !decided))
		decided = decided || m.inForce
	}
	if !decided {
		claims = append(claims, writerOf(s, t).claim(t, m))
	}
	return claims
}

func (plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if t.Count == nil || s.Origin(t.Count.Object) == framework.Manifest {
		return nil
	}
	if hasClaim(t, api.SourceOwner) || override.Autoscaler(t) != nil {
		return nil
	}
	explained := profiled(t, api.SourceGitOps, api.SourceManifest, api.SourceAutoscaler) || controlled.LeftAlone(s, t)
	if forecast := writerForecast(s, t); forecast != nil && !explained {
		return forecast
	}
	if m := manifestOf(s, t); m != nil {
		return m.forecast(s, t, c.Count(t))
	}
	return nil
}

func othersDecide(t *framework.Target) bool {
	for i := range t.Claims {
		if t.Claims[i].InForce && t.Claims[i].Plugin != (plugin{}).Name() {
			return true
		}
	}
	return false
}

// profiled says that a WriterProfile has a claim of one of these types on the target.
func profiled(t *framework.Target, types ...api.SourceType) bool {
	return slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool {
		return claim.Plugin == "writers" && slices.Contains(types, claim.Type)
	})
}

func hasClaim(t *framework.Target, types ...api.SourceType) bool {
	for _, source := range types {
		if t.Claim(source) != nil {
			return true
		}
	}
	return false
}

// replaced returns what an override took the place of, or nil.
func replaced(t *framework.Target) *framework.Replaced {
	if override := t.Claim(api.SourceOverride); override != nil {
		return override.Replaced
	}
	return nil
}

// traces are what those who wrote a count have left on its object.
type traces struct {
	writers []api.Writer
	// lastApplied is nil for an object that was not applied client-side.
	lastApplied *appliedField
}

// tracesOf is remembered, since both the claims and the forecast need it.
func tracesOf(s *framework.Snapshot, t *framework.Target) traces {
	count := t.Count
	return framework.Memo(s, count, func() traces {
		return traces{writersOf(count.Object, count.Path), lastAppliedTo(count.Object, count.Path)}
	})
}

// writersOf returns a field's managers. For a count inside a list, that is the list's only owner, unless it is us: we
// may own the list because of another entry.
func writersOf(object framework.Object, path []string) []api.Writer {
	path, inList := deploytool.OutsideLists(path)
	writers := framework.Writers(object, path...)
	if inList && (len(writers) != 1 || writers[0].Manager == framework.FieldManager) {
		return nil
	}
	return writers
}

func cell(t *framework.Target, source string) string {
	count := "not set"
	if t.Replicas.Desired != nil {
		count = strconv.Itoa(int(*t.Replicas.Desired))
	}
	return fmt.Sprintf("%s (%s)", count, source)
}
