package writers

import (
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/helmrelease"
)

// deployer is a tool that applies manifests, together with one object that it deployed.
type deployer struct {
	*profile.WriterProfile
	object framework.Object
}

func (p *plugin) deployerOf(s *framework.Snapshot, object framework.Object) deploytool.Deployer {
	for _, prof := range p.profiles() {
		if prof.Source != api.SourceAutoscaler && recognises(s, prof, object, nil) {
			return deployer{prof, object}
		}
	}
	return nil
}

func (d deployer) Identity() deploytool.Identity {
	return deploytool.Identity{Type: d.Source, Name: d.Title, Cell: d.Name}
}

func (d deployer) Declares(s *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	if member := helmrelease.Of(d.object); d.Helm && member != nil {
		return member.Declares(s, f)
	}
	owned := deploytool.FromOwners(f, d.Manager.Matches)
	var manifest map[string]any
	if json.Unmarshal([]byte(d.object.GetAnnotations()[d.ManifestAnnotation]), &manifest) != nil || manifest == nil {
		return owned
	}
	applied := deploytool.FromManifest(manifest, f, "the manifest that it last applied")
	applied.Applier, applied.Wrote = owned.Applier, owned.Wrote
	return applied
}

func (d deployer) Acts(s *framework.Snapshot, f deploytool.Field, declared deploytool.Declaration) deploytool.Outcome {
	scope := d.Scope(s, d.object).With("field", f.String()).With("back", declared.Back()).With("value", f.Value)
	outcome := scope.Outcome(d.Outcomes)
	acts := deploytool.Outcome{
		Verdict: outcome.Verdict, Message: scope.Text(outcome.Message), Remedy: scope.Remedy(outcome.Remedy, nil),
		Imminent: outcome.Severity == api.SeverityError,
	}
	if outcome.Severity != "" {
		acts.Rule = &ruleWillRevert
	}
	return acts
}

func (d deployer) Describe(*framework.Snapshot) []string {
	return []string{"its rules are those of " + d.Upstream.Version}
}
