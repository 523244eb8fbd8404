// Package deploytool is the logic that the Helm, Argo CD and Flux plugins share: forecasting what a deploy does to a field,
// and --hold.
//
// A forecast takes two answers: does the manifest declare the field, and what does the tool do when it drifts? A
// [Deployer] gives both, and [Tool] turns them into a plugin. For --hold, an [Exempter] offers the [Switch]es that make
// its tool ignore a field.
package deploytool

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/internal/verdict"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// RuleWillRevert is raised by both Argo CD and Flux.
var RuleWillRevert = framework.Rule{
	Code: override.CodeWillRevert, Severity: api.SeverityError,
	Meaning: "Argo CD or Flux declares another count, or another value for a setting that a floor, pin or pause changes, and will put it back. " +
		"It is an error where Argo CD would undo a write within seconds, and a warning where that waits for an interval, a sync or an upgrade.",
	Advice: "Add `--hold`, which has the tool leave the field alone until the change is undone. To keep the count for good, change the source.",
}

// Deployer is the Helm release, Application or Kustomization that deploys one object.
type Deployer interface {
	Identity() Identity
	// Declares says what the manifest has for the field.
	Declares(s *framework.Snapshot, f Field) Declaration
	// Acts says what becomes of the field, given that the manifest has another value for it.
	Acts(s *framework.Snapshot, f Field, d Declaration) Outcome
	// Describe returns lines for the explain page.
	Describe(s *framework.Snapshot) []string
}

// Identity names a deployer.
type Identity struct {
	Type api.SourceType
	// Name is used in sentences, such as "Helm release shop", and Cell in the REPLICAS column, such as "chart".
	Name, Cell string
}

// Tool gives a plugin its claims, checks, forecasts and explanations.
type Tool struct {
	// Plugin is the plugin's name, and Title that of its section on the explain page.
	Plugin, Title string
	// Find returns the deployer of an object, or nil.
	Find func(s *framework.Snapshot, object framework.Object) Deployer
	// Supersedes names the plugins whose claims this tool's claim replaces.
	Supersedes []string
	// Conflicts says that a server-side apply by the tool fails on a field that someone else owns.
	Conflicts bool
	// Switches are all that the tool's [Exempter]s use.
	Switches []*Switch
	// Generator returns the controller that generated one of the tool's objects, such as an ApplicationSet, or nil. It
	// is optional.
	Generator func(object framework.Object) Exempter
}

var (
	_ framework.Source     = Tool{}
	_ override.DeployTool  = Tool{}
	_ framework.Checker    = Tool{}
	_ framework.Forecaster = Tool{}
	_ framework.Explainer  = Tool{}
)

// Name implements [framework.Plugin].
func (tool Tool) Name() string { return tool.Plugin }

// deployerOf returns nil for an object with a controller, which only inherits the tool's labels and annotations.
func (tool Tool) deployerOf(s *framework.Snapshot, object framework.Object) Deployer {
	if object == nil || s.Origin(object) == framework.Manifest || metav1.GetControllerOfNoCopy(object) != nil {
		return nil
	}
	return tool.Find(s, object)
}

// Claims implements [framework.Source].
func (tool Tool) Claims(s *framework.Snapshot, t *framework.Target) []framework.Claim {
	deployer := tool.deployerOf(s, t.Count.Object)
	if deployer == nil {
		return nil
	}
	f := countField(s, t, nil)
	d, _ := tool.declaration(s, t, deployer, f)
	id := deployer.Identity()
	claim := framework.Claim{
		Type: id.Type, Name: id.Name, Display: fmt.Sprintf("%d (%s)", t.Desired(), id.Cell), Detail: d.detail(),
		InForce: d.accountsFor(f), Declares: d.State == Declared, Count: d.count(), Supersedes: tool.Supersedes,
	}
	switch scaler := t.Autoscaler(); {
	case !claim.Declares:
	case scaler != nil:
		// A tool that ignores the autoscaler's writes does not fight it for the count.
		f.Owners, f.Changed = writersNamed(scaler.Bounds.Managers), true
		if deployer.Acts(s, f, d).Verdict == api.VerdictHolds {
			claim.Declares, claim.Count, claim.Detail = false, nil, "leaves the count to "+scaler.Name
		}
	case (f.scaled() || d.held) && !d.replacedByHand(t) && deployer.Acts(s, f, d).Echoes:
		claim.InForce, claim.Declares, claim.Count, claim.Detail = false, false, nil, "ignores the count"
	}
	return []framework.Claim{claim}
}

// HasClaimOn spares the rules that run after the claims a second search for what most targets do not have.
func (tool Tool) HasClaimOn(t *framework.Target) bool {
	return slices.ContainsFunc(t.Claims, func(claim framework.Claim) bool { return claim.Plugin == tool.Plugin })
}

// replacedByHand says that the count from before a hold was not the declared one. The tool would undo a return to it.
func (d Declaration) replacedByHand(t *framework.Target) bool {
	ours := t.Claim(api.SourceOverride)
	return d.held && ours != nil && ours.Replaced != nil && text(ours.Replaced.Count) != d.Value
}

// Declared implements [override.DeployTool].
func (tool Tool) Declared(s *framework.Snapshot, t *framework.Target, field override.Field, c *framework.Change) *override.Declared {
	deployer := tool.deployerOf(s, field.Object)
	if deployer == nil {
		return nil
	}
	var f Field
	switch {
	case field.Setting == override.Count:
		f = countField(s, t, c)
	case c != nil:
		f = settingField(s, field.Object, field.Path, countText(field.To))
	default:
		f = settingField(s, field.Object, field.Path, countText(field.Live))
		f.Ours = countText(field.To)
	}
	d, _ := tool.declaration(s, t, deployer, f)
	declared := &override.Declared{
		Value: d.count(), Applier: d.Applier, Conflicts: tool.Conflicts, Wrote: d.Wrote,
		// A server-side apply removes only what it alone owns.
		Resets: d.State != Omitted && (d.Applier == "" || d.Wrote),
		// Even if the declaration is unknown, the note keeps the time of our write, to compare with the tool's status
		// later.
		Recall: !f.IsCount || d.LostOnWrite || !d.Known(),
	}
	if id := deployer.Identity(); id.Type == api.SourceChart && field.Object.GetAnnotations()["helm.sh/resource-policy"] != "keep" {
		declared.Release = id.Name
	}
	// A tool that ignores the field may have copied the live value into what it applied.
	mayBeCopied := d.State == Declared && d.Value == f.Live && !d.Wrote && !d.held
	if mayBeCopied && deployer.Acts(s, f, d).Echoes {
		declared.Value = nil
	}
	if d.LostOnWrite && (d.State == Omitted || d.State == Declared && d.Value != "") {
		declared.Evidence = &d.Value
	}
	return declared
}

// Preserves implements [override.Preserver].
func (tool Tool) Preserves(s *framework.Snapshot, t *framework.Target, field override.Field, value *int32) bool {
	deployer, f := tool.deployerOf(s, field.Object), settingField(s, field.Object, field.Path, countText(field.Live))
	if field.Setting == override.Count {
		f = countField(s, t, nil)
	}
	earlier, _ := tool.declaration(s, t, deployer, f)
	outcome := deployer.Acts(s, f, Declaration{State: Declared, Value: countText(value), Applier: earlier.Applier})
	// Helm 3 leaves a field of a custom resource alone only until the chart's value changes.
	_, custom := field.Object.(*unstructured.Unstructured)
	survivesNewValue := outcome.Echoes || !custom || earlier.Value == countText(value)
	return earlier.held || outcome.Verdict == api.VerdictHolds && survivesNewValue
}

// Check implements [framework.Checker].
func (tool Tool) Check(s *framework.Snapshot, t *framework.Target, c *framework.Change) []api.Finding {
	var findings []api.Finding
	for _, j := range tool.judgements(s, t, c) {
		// Without a new count, the HPA plugin reports this fight as HPA_REPLICAS_IN_MANIFEST.
		fought := j.field.IsCount && j.field.Autoscaled && !j.field.Changed
		if j.Rule == nil || fought {
			continue
		}
		finding := j.Rule.Raise(j.Remedy, "%s", j.Message)
		if !j.Imminent || !j.field.Changed {
			finding.Severity = api.SeverityWarning
		}
		findings = append(findings, finding)
	}
	return findings
}

// Forecast implements [framework.Forecaster].
func (tool Tool) Forecast(s *framework.Snapshot, t *framework.Target, c *framework.Change) *api.Forecast {
	var worst *judgement
	for _, j := range tool.judgements(s, t, c) {
		// Whatever the tool does, the autoscaler brings the count back inside its bounds.
		moot := j.field.IsCount && j.field.Autoscaled && j.Verdict != api.VerdictReverts && !j.untried
		if !moot && (worst == nil || verdict.Worse(j.Verdict, worst.Verdict)) {
			worst = &j
		}
	}
	if worst == nil {
		return nil
	}
	forecast := &api.Forecast{Verdict: worst.Verdict, Message: worst.Message, Remedy: worst.Remedy}
	if worst.Verdict != api.VerdictHolds {
		forecast.By = worst.by
		if worst.field.IsCount {
			forecast.Count = worst.declared.count()
		}
	}
	return forecast
}

// Explain implements [framework.Explainer].
func (tool Tool) Explain(s *framework.Snapshot, t *framework.Target, _ *framework.Change) []api.Section {
	deployer := tool.deployerOf(s, t.Count.Object)
	if deployer == nil {
		return nil
	}
	d, _ := tool.declaration(s, t, deployer, countField(s, t, nil))
	line := deployer.Identity().Name + " " + d.detail()
	if d.Evidence != "" {
		line += ", according to " + d.Evidence
	}
	return []api.Section{{Title: tool.Title, Lines: append([]string{line}, deployer.Describe(s)...)}}
}
