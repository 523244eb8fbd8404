// Package custom handles any resource with a scale subresource that no other plugin does.
// For targets of every kind, it also tries a new count against admission webhooks and policies.
package custom

import (
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/admission"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/operatorbase"
)

type plugin struct{}

var (
	_ framework.Kind    = plugin{}
	_ framework.Shaper  = plugin{}
	_ framework.Checker = plugin{}
)

// New returns the plugin for custom resources.
func New() framework.Plugin { return plugin{} }

func (plugin) Name() string { return "custom" }

func (plugin) Rules() []framework.Rule {
	return []framework.Rule{admission.Rule, operatorbase.RuleReports}
}

func (plugin) Handles(kind framework.APIKind) bool { return kind.Scalable }

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if c == nil && t.Kind == p {
		return operatorbase.Reports(s, t, c)
	}
	if c == nil || c.Delegated || t.Count == nil {
		return nil
	}
	if !c.Moves() && !t.Count.Unset {
		return nil
	}
	if t.Kind != p {
		return checkAdmission(s, t, c)
	}
	if findings := checkRange(s, t, c); len(findings) > 0 {
		return findings
	}
	findings := checkAdmission(s, t, c)
	if t.Selector == "" && t.Replicas.Ready == nil && s.Origin(t.Object) == framework.Live {
		finding := framework.RuleNotChecked.Raise("check its pods yourself",
			"%s reports neither a pod selector nor a ready count, so it is judged by the count in its status", t)
		finding.Severity = api.SeverityInfo
		findings = append(findings, finding)
	}
	return findings
}

func checkAdmission(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	switch {
	case admission.BuiltIn(t):
		return admission.CheckBuiltIn(s, t, c)
	case !admission.Applies(s, t):
		return nil
	case t.Count.Path == nil:
		// A dry run needs the count's path, which is in the CRD. This read reports NOT_CHECKED if that is denied.
		query := definitionQuery(s, t.Count.Object)
		query.Speculative = true
		s.Objects(query)
		return nil
	}
	return admission.Check(s, t, c)
}
