package cronjob

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

// renderedAnnotation marks a manifest in which post-render, and not the chart, suspends the CronJob.
const renderedAnnotation = "kubectl-styrmin/rendered-suspend"

// manifest is what the CronJob's source has for spec.suspend.
type manifest struct {
	deploytool.Declaration
	// by names the source. It is "" for a CronJob that nothing is known to deploy.
	by string
	// deployer is nil unless the source is Helm, Argo CD or Flux.
	deployer deploytool.Deployer
	field    deploytool.Field
}

func (j *cronJob) manifest(s *framework.Snapshot) (m manifest) {
	object := j.target.Object
	for _, tool := range framework.Implementing[deploytool.Asker](s) {
		if m.deployer, m.field = tool.Ask(s, object, suspendPath, "true"); m.deployer != nil {
			m.by, m.Declaration = m.deployer.Identity().Name, m.field.DeclaredBy(s, m.deployer)
			break
		}
	}
	if m.deployer == nil {
		m.by, m.Declaration = applied(object, m.field)
	}
	// Managed fields cannot tell a manifest's value from one that a client-side write found there, or left to the default.
	writers := framework.Writers(object, suspendPath...)
	if m.LostOnWrite && m.State == deploytool.Declared && !slices.ContainsFunc(writers, deploytool.IsApply) {
		m.Declaration = deploytool.Declaration{}
	}
	switch {
	case m.Value == "true" && object.GetAnnotations()[renderedAnnotation] != "":
		m.Value, m.Rendered = "false", &override.Note{}
	case m.Known() || j.entry == nil || j.entry.Declared == nil:
	case *j.entry.Declared:
		m.State, m.Value, m.Recalled = deploytool.Declared, "false", true
	default:
		m.State = deploytool.Omitted
	}
	return m
}

// applied reads the declaration of a CronJob that Helm, Argo CD and Flux do not deploy.
func applied(object framework.Object, f deploytool.Field) (by string, d deploytool.Declaration) {
	var content map[string]any
	if json.Unmarshal([]byte(object.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &content) == nil {
		return "its applied manifest", deploytool.FromManifest(content, f, "")
	}
	if slices.ContainsFunc(framework.Writers(object, suspendPath...), deploytool.IsApply) {
		return "its applied manifest", deploytool.Declaration{State: deploytool.Declared, Value: f.Live}
	}
	return "", d
}

// threat says what a deploy does to a present or requested suspension. It is nil if nothing is known to resume the
// CronJob.
func threat(s *framework.Snapshot, t *framework.Target, c *framework.Change) (outcome *deploytool.Outcome, by string) {
	j := load(s, t)
	if c != nil && c.Request.Action != framework.ActionStop {
		return nil, ""
	}
	if c == nil && !j.ours(s) {
		return nil, ""
	}
	m := j.manifest(s)
	if m.State == deploytool.Omitted || m.Value == "true" || m.deployer == nil && !m.Known() {
		return nil, ""
	}
	acts := deploytool.Undoes(api.VerdictUntilNextDeploy, nil, "its manifest has suspend: false, so the next apply resumes it or fails on a conflict")
	remedy := "to keep it suspended, leave suspend out of its manifest"
	if m.deployer != nil {
		m.field.Exempt = c != nil && m.field.PlacedBy(j.hold(s, c.Request, true))
		acts = m.deployer.Acts(s, m.field, m.Declaration)
		if m.deployer.Identity().Type == api.SourceChart {
			remedy += ", or upgrade through post-render"
		} else if c == nil || !c.Request.Lasting {
			remedy = framework.Remedy("to keep it suspended until it is undone", s.Styrmin("scale", t, "--stop", "--hold")) + "\n" + remedy
		}
	}
	if acts.Verdict == api.VerdictHolds {
		return nil, ""
	}
	if !m.Known() {
		acts = acts.IfDeclared(m.by, m.field)
	}
	acts.Remedy, acts.Imminent = remedy, acts.Imminent && !j.suspended
	return &acts, m.by
}

func (p plugin) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	if t.Kind != p {
		return nil
	}
	if outcome, by := threat(s, t, c); outcome != nil {
		return &api.Forecast{Verdict: outcome.Verdict, Message: outcome.Message, Remedy: outcome.Remedy, By: by}
	}
	return &api.Forecast{Verdict: api.VerdictHolds, Message: "nothing is known to suspend or resume it"}
}

func (p plugin) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	if t.Kind != p {
		return nil
	}
	outcome, _ := threat(s, t, c)
	if outcome == nil || outcome.Rule == nil {
		return nil
	}
	finding := outcome.Rule.Raise(outcome.Remedy, "%s", outcome.Message)
	if !outcome.Imminent {
		finding.Severity = api.SeverityWarning
	}
	return []api.Finding{finding}
}

func (p plugin) Render(s *framework.Snapshot, rendered override.Rendered) ([]override.Edit, error) {
	if framework.KindOf(rendered) != kind {
		return nil, nil
	}
	name := framework.RefOf(rendered).Display
	used, read := slotOf(rendered.GetNamespace(), rendered.GetName()).Used(s)
	if read.Err != nil {
		return nil, fmt.Errorf("read the ledger entry of %s: %w", name, read.Err)
	}
	if !used {
		return nil, nil
	}
	live, _ := s.Objects(framework.Query{Kind: kind, Namespace: rendered.GetNamespace(), Name: rendered.GetName()})
	if len(live) == 0 {
		return nil, nil
	}
	j := load(s, p.Targets(s, live[0])[0])
	chart, present := framework.ValueAt(rendered.Content, suspendPath...)
	if chart == true || !j.suspended || j.entry == nil {
		return nil, nil
	}
	if !present && j.manifest(s).State == deploytool.Omitted {
		// Neither the old manifest nor the new one has the field, so the deploy leaves it alone.
		return nil, nil
	}
	if !j.ours(s) && j.manifest(s).Value == "true" {
		// The chart has suspended it since, and now resumes it.
		return nil, nil
	}
	return []override.Edit{
		{Path: suspendPath, Value: true, Reason: "suspended"},
		{Path: []string{"metadata", "annotations", renderedAnnotation}, Value: "true"},
	}, nil
}
