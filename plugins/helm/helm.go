// Package helm forecasts what the next `helm upgrade` does to a count.
package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/helmrelease"
)

var (
	ruleConflict = framework.Rule{
		Code: "HELM_UPGRADE_CONFLICT", Severity: api.SeverityWarning,
		Meaning: "A release that Helm 4 applies server-side declares another value for the count, or for a setting that a floor or pin changes. " +
			"Its next upgrade or rollback fails with `Apply failed with 1 conflict`.",
		Advice: "Put the count into the chart's values, or upgrade through `post-render`. `--force-conflicts` lets the upgrade reset it.",
	}
	ruleResets = framework.Rule{
		Code: "HELM_UPGRADE_RESETS", Severity: api.SeverityWarning,
		Meaning: "A Helm release declares another value for the count, or for a setting that a floor or pin changes, and its next upgrade or rollback " +
			"puts that back without a word: the release is applied client-side, or the count is or was zero and so has no owner to conflict with.",
		Advice: "Put the count into the chart's values, or upgrade through `post-render`.",
	}
)

type plugin struct{ deploytool.Tool }

var _ framework.Plugin = plugin{}

// New returns the Helm plugin.
func New() framework.Plugin {
	return plugin{deploytool.Tool{Plugin: "helm", Title: "Helm", Find: find, Conflicts: true}}
}

func (plugin) Rules() []framework.Rule { return []framework.Rule{ruleConflict, ruleResets} }

func find(_ *framework.Snapshot, object framework.Object) deploytool.Deployer {
	member := helmrelease.Of(object)
	if member == nil || object.GetLabels()[helmrelease.FluxNameLabel] != "" {
		return nil
	}
	return release{member}
}

type release struct{ *helmrelease.Member }

func (r release) Identity() deploytool.Identity {
	return deploytool.Identity{Type: api.SourceChart, Name: "Helm release " + r.Name, Cell: "chart"}
}

func (r release) Acts(s *framework.Snapshot, f deploytool.Field, d deploytool.Declaration) deploytool.Outcome {
	name, method, remedies := r.Identity().Name, r.Method(s, d), r.remedies(s, f)
	owner := slices.IndexFunc(f.Owners, func(w api.Writer) bool { return w.Manager != d.Applier })
	upgrade := "the next upgrade of " + name
	if d.Rendered != nil {
		upgrade += " without the post-renderer"
	}
	// A chart's own empty value is applied, and can conflict. A field that post-render added is just left out again.
	applied := d.State != deploytool.Cleared || d.Rendered == nil
	switch {
	case method == helmrelease.UnknownMethod:
		return deploytool.Unsure(strings.Join(remedies, "\n"), "%s resets %s or fails on it", upgrade, f)
	case method == helmrelease.TwoWay && d.Rendered == nil:
		return deploytool.Holds("%s is applied client-side, which leaves %s of a custom resource alone until the chart's own value changes", name, f)
	case method == helmrelease.ServerSide && applied && owner >= 0:
		message := fmt.Sprintf("%s will fail on a conflict with %q, because it sets %s %s server-side",
			upgrade, f.Owners[owner].Manager, f, d.Back())
		remedies = append(remedies, "to let the upgrade reset it, add --force-conflicts")
		return deploytool.Undoes(api.VerdictUntilNextDeploy, &ruleConflict, message, remedies...)
	}
	message := fmt.Sprintf("%s will silently set %s %s", upgrade, f, d.Back())
	return deploytool.Undoes(api.VerdictUntilNextDeploy, &ruleResets, message, remedies...)
}

func (r release) remedies(s *framework.Snapshot, f deploytool.Field) []string {
	lasting := f.SetIn("the chart's values")
	if !f.Recorded {
		return []string{lasting}
	}
	upgrade := []string{"helm", "upgrade", r.Name, "...", "--post-renderer", "styrmin", "--post-renderer-args=--namespace=" + r.Namespace}
	for _, flag := range slices.Concat(s.Flags, s.PluginFlags) {
		upgrade = append(upgrade, "--post-renderer-args="+flag)
	}
	return []string{framework.Remedy(f.Keep()+", after one `kubectl styrmin post-render --install`", framework.ShellCommand(upgrade...)), lasting}
}
