package override

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/extension"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var (
	ruleDeployUndoes = framework.Rule{
		Code: "DEPLOY_UNDOES_CHANGE", Severity: api.SeverityWarning,
		Meaning: "Deploying these manifests overwrites a count, a stop, a bound or a suspension that one of our changes has set, or fails on it.",
		Advice:  "Put the value into the manifest, or deploy and check through `post-render`. If the change has served, undo it first.",
	}
	ruleDeployDrops = framework.Rule{
		Code: "DEPLOY_DROPS_PODS", Severity: api.SeverityWarning,
		Meaning: "Deploying these manifests stops a running workload, or removes its count, which then falls to the default.",
		Advice:  "Keep the count in the manifest. To hand it to an autoscaler without a drop, follow the steps that `explain` gives.",
	}
)

// Preserver is a deploy tool that may leave a live value alone although its manifest differs.
type Preserver interface {
	// Preserves says that deploying a manifest with this value, or for nil without the field, keeps the live value.
	Preserves(s *framework.Snapshot, t *framework.Target, f Field, value *int32) bool
}

// deployResult is what a deploy does to one field.
type deployResult struct {
	// value is nil where the field is removed, or was never set.
	value *int32
	// conflicts says that the deploy fails unless it forces conflicts.
	conflicts bool
}

// predictDeploy says what becomes of a field when a manifest with this value is deployed. Nil is a manifest without the
// field.
func predictDeploy(s *framework.Snapshot, t *framework.Target, f Field, manifest *int32) deployResult {
	if same(manifest, f.Live) {
		return deployResult{value: f.Live}
	}
	earlier := declaredFor(s, t, f, nil)
	for _, tool := range framework.Implementing[DeployTool](s) {
		if sparer, ok := tool.(Preserver); ok && tool.Name() == earlier.tool && sparer.Preserves(s, t, f, manifest) {
			return deployResult{value: f.Live}
		}
	}
	if manifest == nil {
		// A deploy removes a field only if an earlier deploy set it.
		if earlier.Resets && (earlier.Value != nil || earlier.Wrote) {
			return deployResult{}
		}
		return deployResult{value: f.Live}
	}
	isOther := func(w api.Writer) bool { return w.Manager != earlier.Applier }
	ownedByOthers := slices.ContainsFunc(framework.Writers(f.Object, f.Path...), isOther)
	return deployResult{value: manifest, conflicts: earlier.Conflicts && earlier.Applier != "" && ownedByOthers}
}

// Deploy returns the count that a live workload has once its manifest is deployed, and what is lost by that.
// The count is nil where it falls to a default that is not known.
func Deploy(s *framework.Snapshot, live, manifest *framework.Target) (count *int32, findings []api.Finding) {
	if live.Count == nil || manifest.Count == nil || live.Count.Path == nil {
		return manifest.Replicas.Desired, nil
	}
	declared := manifest.Replicas.Desired
	if manifest.Count.Unset {
		declared = nil
	}
	result := predictDeploy(s, live, CountOf(live), declared)
	removed := result.value == nil && !live.Count.Unset
	if count = result.value; removed {
		count = cmp.Or(extension.TraitsOf(s, live).Default, manifest.Replicas.Desired)
	}
	if same(count, live.Replicas.Desired) {
		return count, nil
	}
	effect := result.effect(fmt.Sprintf("the count from %d to %s", live.Desired(), countText(count)))
	if removed {
		effect = fmt.Sprintf("the manifest no longer has %s, so the deploy takes the count from %d to %s",
			strings.Join(live.Count.Path, "."), live.Desired(), "its default"+prefixed(" of ", count))
	}
	if ours := live.Claim(api.SourceOverride); ours != nil && ours.InForce {
		findings = append(findings, undoneChange(s, live, effect, func(l layer) bool { return l.count() != nil }))
	}
	switch {
	case removed && ptr.Deref(count, 0) < live.Desired():
		remedy := "keep the count in the manifest\n" + framework.Remedy("for the safe steps to hand it to an autoscaler", s.Styrmin("explain", live))
		findings = append(findings, ruleDeployDrops.Raise(remedy, "%s", effect))
	case !removed && ptr.Deref(count, 1) == 0:
		findings = append(findings, ruleDeployDrops.Raise("if the stop is meant, pass --allow=DEPLOY_DROPS_PODS", "%s, which stops it", effect))
	}
	return count, findings
}

func prefixed(prefix string, count *int32) string {
	if count == nil {
		return ""
	}
	return prefix + fmt.Sprint(*count)
}

func (d deployResult) effect(what string) string {
	if d.conflicts {
		return "the deploy fails on a conflict, or with force sets " + what
	}
	return "the deploy sets " + what
}

// undoneChange builds the DEPLOY_UNDOES_CHANGE finding, naming the latest change that passes the test.
func undoneChange(s *framework.Snapshot, t *framework.Target, effect string, concerned func(layer) bool) api.Finding {
	subject, remedy := "what was set here", "put the live value into the manifest, or deploy through post-render"
	for _, l := range slices.Backward(StackOf(s, t).layers) {
		if l.shown() && concerned(l) {
			subject = l.title()
			remedy += "\n" + framework.Remedy("if the change has served", s.Kubectl(t.Ref.Namespace, "styrmin", "undo", l.Name))
			break
		}
	}
	return ruleDeployUndoes.Raise(remedy, "%s, which undoes %s", effect, subject)
}

// DeployBeside returns what is lost by deploying an object that has no count: a held autoscaler, or a suspended
// CronJob.
func DeployBeside(s *framework.Snapshot, manifest framework.Object) []api.Finding {
	kind := framework.KindOf(manifest)
	if sys := systemOf(s, kind); sys != nil {
		return sys.checkDeploy(s, manifest)
	}
	for _, suspender := range framework.Implementing[Suspender](s) {
		if suspender.Suspends() != kind || !slices.Contains(suspender.Suspended(s, manifest.GetNamespace()), manifest.GetName()) {
			continue
		}
		live, _ := s.Objects(framework.QueryFor(manifest))
		wanted, declared := framework.ValueAt(manifest, "spec", "suspend")
		if len(live) == 0 || !declared || wanted != false {
			continue
		}
		if now, _ := framework.ValueAt(live[0], "spec", "suspend"); now == true {
			finding := undoneChange(s, suspender.Targets(s, live[0])[0], "the deploy sets suspend to false", func(l layer) bool { return l.Stop })
			return []api.Finding{s.Place(manifest, finding, "spec", "suspend")}
		}
	}
	return nil
}

// checkDeploy reports the held settings that deploying an autoscaler's manifest would overwrite.
func (sys *System) checkDeploy(s *framework.Snapshot, manifest framework.Object) (findings []api.Finding) {
	namespace, workload := manifest.GetNamespace(), sys.Target(s, manifest)
	// Read the stored object directly. Under `check -f --live`, Find would return it with its manifest's spec.
	live, _ := s.Objects(framework.Query{Kind: sys.Kind, Namespace: namespace, Name: manifest.GetName()})
	if len(live) == 0 {
		return nil
	}
	valueIn := func(object framework.Object, setting Setting) *int32 {
		value, _ := framework.ValueAt(object, sys.Paths[setting]...)
		return ParseValue(value)
	}
	scaler := Scaler{Object: live[0], Values: Values{}}
	for setting := range sys.Paths {
		scaler.Values.Set(setting, valueIn(live[0], setting))
	}
	h := sys.load(s, namespace, workload, []Scaler{scaler})
	if h.Hold == (Hold{}) {
		return nil
	}
	t, _, _ := Scaled(s, live[0])
	if t == nil {
		return nil
	}
	for _, setting := range settings {
		f := sys.fieldOf(scaler, setting)
		if f.Path == nil {
			continue
		}
		result, after := predictDeploy(s, t, f, valueIn(manifest, setting)), maps.Clone(scaler.Values)
		after.Set(setting, result.value)
		// The new value may still satisfy the hold, as a higher minimum does a floor.
		if same(result.value, f.Live) || same(h.settingsFor(after, h.Hold, 0).get(setting), result.value) {
			continue
		}
		effect := result.effect(fmt.Sprintf("%s of %s from %s to %s",
			f.Path[len(f.Path)-1], sys.name(f.Name), countText(f.Live), countText(result.value)))
		finding := undoneChange(s, t, effect, func(l layer) bool { return l.Hold.hasBounds() || l.Stop })
		findings = append(findings, s.Place(manifest, finding, f.Path...))
	}
	return findings
}
