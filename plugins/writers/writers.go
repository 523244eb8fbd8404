// Package writers handles the tools that set the counts of objects which they do not own, such as Terraform or a
// downscaler. Each has a profile: a built-in one from the folder profiles, or the user's own.
package writers

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

//go:embed profiles/*.yaml
var files embed.FS

var builtIn = sync.OnceValue(func() (profiles []*profile.WriterProfile) {
	entries, _ := fs.ReadDir(files, "profiles")
	for _, entry := range entries {
		text, _ := files.ReadFile("profiles/" + entry.Name())
		profiles = append(profiles, profile.MustParse[profile.WriterProfile](text))
	}
	return profiles
})

var ruleWillRevert = framework.Rule{
	Code: "WRITER_WILL_REVERT", Severity: api.SeverityError,
	Meaning: "A tool such as an add-on manager, Config Sync, Terraform or a downscaler will put another count back, " +
		"or another value for a setting that a floor or pin changes. " +
		"It is an error where that happens by itself within a minute or so, " +
		"or where `--hold` asks for what cannot be had. Otherwise it is a warning.",
	Advice: "Set the count where the remedy says. `--hold` cannot exempt a count from these tools.",
}

// plugin leaves the tools that apply manifests to [deploytool.Tool], and handles those that compute counts itself.
type plugin struct {
	deploytool.Tool
	profiles func() []*profile.WriterProfile
}

var (
	_ framework.Source     = &plugin{}
	_ framework.Checker    = &plugin{}
	_ framework.Forecaster = &plugin{}
	_ extension.Preparer   = &plugin{}
	_ profile.User         = &plugin{}
)

// New returns the plugin for every built-in profile.
func New() framework.Plugin { return newPlugin(builtIn) }

func newPlugin(profiles func() []*profile.WriterProfile) *plugin {
	p := &plugin{profiles: profiles}
	// A tool that runs Helm leaves Helm's labels on its objects, but nobody runs helm upgrade on its releases.
	p.Tool = deploytool.Tool{Plugin: "writers", Title: "Deployed by", Find: p.deployerOf, Supersedes: []string{"helm"}}
	return p
}

func (*plugin) Rules() []framework.Rule { return []framework.Rule{ruleWillRevert} }

func (p *plugin) With(users profile.Set) framework.Plugin {
	return newPlugin(sync.OnceValue(func() []*profile.WriterProfile {
		return slices.Concat(users.Writers, slices.DeleteFunc(slices.Clone(p.profiles()), func(own *profile.WriterProfile) bool {
			return slices.ContainsFunc(users.Writers, func(other *profile.WriterProfile) bool { return other.Name == own.Name })
		}))
	}))
}

// Prepare parses the profiles.
func (p *plugin) Prepare() { p.profiles() }

func (p *plugin) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	claims := p.Tool.Claims(s, t)
	for _, one := range p.scalersOf(s, t) {
		claims = append(claims, one.claim())
	}
	return claims
}

func (p *plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	findings := p.Tool.Check(s, t, c)
	for _, one := range p.claimants(s, t) {
		findings = append(findings, one.check(c)...)
	}
	wantsHold := c != nil && c.Request.Lasting
	if wantsHold && len(findings) > 0 && p.Forecast(s, t, c).Verdict == api.VerdictReverts {
		findings[0].Severity = api.SeverityError
		findings[0].Message += ", and --hold cannot prevent that"
	}
	return findings
}

func (p *plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	worst := p.Tool.Forecast(s, t, c)
	for _, one := range p.claimants(s, t) {
		forecast, _ := one.forecast(c)
		worst = verdict.Worst(worst, forecast)
	}
	return worst
}

// recognises says whether an object shows one of the signs in a tool's profile.
// earlier holds the field managers that owned the count before an override.
func recognises(s *framework.Snapshot, prof *profile.WriterProfile, object framework.Object, earlier []api.Writer) bool {
	scope := prof.Scope(s, object)
	return slices.ContainsFunc(prof.Signs, func(sign profile.Sign) bool {
		if !matches(sign.Labels, object.GetLabels()) || !matches(sign.Annotations, object.GetAnnotations()) {
			return false
		}
		if sign.Manager && !managesSpec(prof, object) && !amongWriters(prof, earlier) {
			return false
		}
		return sign.Related == "" || len(scope.Related(sign.Related)) > 0
	}) && scope.Applies(prof.When)
}

func matches(patterns map[string]profile.Pattern, values map[string]string) bool {
	for key, pattern := range patterns {
		if value, present := values[key]; !present || !pattern.Matches(value) {
			return false
		}
	}
	return true
}

// managesSpec says whether the tool's field manager owns part of the spec.
// It checks the managers' names first, because parsing managed fields is slow.
func managesSpec(prof *profile.WriterProfile, object framework.Object) bool {
	for _, entry := range object.GetManagedFields() {
		if prof.Manager.Matches(entry.Manager) {
			return amongWriters(prof, framework.Writers(object, "spec"))
		}
	}
	return false
}

func amongWriters(prof *profile.WriterProfile, writers []api.Writer) bool {
	return slices.ContainsFunc(writers, func(writer api.Writer) bool { return prof.Manager.Matches(writer.Manager) })
}
