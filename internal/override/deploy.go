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

// Sparer is a deploy tool that can be told to leave a field alone.
type Sparer interface {
	// Spares says that a deploy whose manifest has the value, or with nil none, leaves the live one.
	Spares(s *framework.Snapshot, t *framework.Target, f Field, value *int32) bool
}

// deployed is what a deploy does to one field.
type deployed struct {
	// value is nil where the field is removed, or was never set.
	value *int32
	// conflicts says that the deploy fails, unless it forces its way.
	conflicts bool
}

// deploy takes the value of the new manifest, which is nil where that has none.
func deploy(s *framework.Snapshot, t *framework.Target, f Field, manifest *int32) deployed {
	if same(manifest, f.Live) {
		return deployed{value: f.Live}
	}
	earlier := declaredFor(s, t, f, nil)
	for _, tool := range framework.Implementing[DeployTool](s) {
		if sparer, ok := tool.(Sparer); ok && tool.Name() == earlier.tool && sparer.Spares(s, t, f, manifest) {
			return deployed{value: f.Live}
		}
	}
	if manifest == nil && (!earlier.Resets || earlier.Value == nil && !earlier.Wrote) {
		return deployed{value: f.Live}
	}
	others := slices.ContainsFunc(framework.Writers(f.Object, f.Path...), func(w api.Writer) bool { return w.Manager != earlier.Applier })
	return deployed{value: manifest, conflicts: manifest != nil && earlier.Conflicts && earlier.Applier != "" && others}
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
	result := deploy(s, live, CountOf(live), declared)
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
		findings = append(findings, undoes(s, live, effect, func(l layer) bool { return l.count() != nil }))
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

func (d deployed) effect(what string) string {
	if d.conflicts {
		return "the deploy fails on a conflict, or with force sets " + what
	}
	return "the deploy sets " + what
}

// undoes names the latest change that passes a test.
func undoes(s *framework.Snapshot, t *framework.Target, effect string, concerned func(layer) bool) api.Finding {
	subject, remedy := "what was set here", "put the live value into the manifest, or deploy through post-render"
	for _, l := range slices.Backward(StackOf(s, t).layers) {
		if l.shown() && concerned(l) {
			if subject = "change " + l.Name; l.Reason != "" {
				subject += fmt.Sprintf(" (%s)", l.Reason)
			}
			remedy += "\n" + framework.Remedy("if the change has served", s.Kubectl(t.Ref.Namespace, "styrmin", "undo", l.Name))
			break
		}
	}
	return ruleDeployUndoes.Raise(remedy, "%s, which undoes %s", effect, subject)
}

// DeployBeside returns what is lost by deploying an object that has no count: an autoscaler that we hold, or what a stop has suspended.
func DeployBeside(s *framework.Snapshot, manifest framework.Object) []api.Finding {
	kind := framework.KindOf(manifest)
	if y := systemOf(s, kind); y != nil {
		return y.deploy(s, manifest)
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
			finding := undoes(s, suspender.Targets(s, live[0])[0], "the deploy sets suspend to false", func(l layer) bool { return l.Stop })
			return []api.Finding{s.Place(manifest, finding, "spec", "suspend")}
		}
	}
	return nil
}

func (y *System) deploy(s *framework.Snapshot, manifest framework.Object) (findings []api.Finding) {
	namespace, workload := manifest.GetNamespace(), y.Target(s, manifest)
	// Elsewhere under `check -f --live`, an autoscaler is seen with its manifest's spec.
	live, _ := s.Objects(framework.Query{Kind: y.Kind, Namespace: namespace, Name: manifest.GetName()})
	if len(live) == 0 {
		return nil
	}
	valueIn := func(object framework.Object, setting Setting) *int32 {
		value, _ := framework.ValueAt(object, y.Paths[setting]...)
		return ParseValue(value)
	}
	scaler := Scaler{Object: live[0], Values: Values{}}
	for setting := range y.Paths {
		scaler.Values.Set(setting, valueIn(live[0], setting))
	}
	h := y.load(s, namespace, workload, []Scaler{scaler})
	if h.Hold == (Hold{}) {
		return nil
	}
	t, _, _ := Scaled(s, live[0])
	if t == nil {
		return nil
	}
	for _, setting := range settings {
		f := y.fieldOf(scaler, setting)
		if f.Path == nil {
			continue
		}
		result, after := deploy(s, t, f, valueIn(manifest, setting)), maps.Clone(scaler.Values)
		// A higher minimum still carries a floor out.
		if after.Set(setting, result.value); !same(result.value, f.Live) && !same(h.want(after, h.Hold, 0).get(setting), result.value) {
			effect := result.effect(fmt.Sprintf("%s of %s from %s to %s", f.Path[len(f.Path)-1], y.name(f.Name), countText(f.Live), countText(result.value)))
			finding := undoes(s, t, effect, func(l layer) bool { return l.Hold.bounds() || l.Stop })
			findings = append(findings, s.Place(manifest, finding, f.Path...))
		}
	}
	return findings
}
