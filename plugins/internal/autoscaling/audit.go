package autoscaling

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var ruleTargetMissing = framework.Rule{
	Code: "AUTOSCALER_TARGET_MISSING", Severity: api.SeverityWarning,
	Meaning: "An HPA, VPA or ScaledObject acts on nothing: its target does not exist, is named with the wrong API group, " +
		"or has no scale subresource. In manifests, a target counts as missing only beside other objects of its kind.",
	Advice: "Correct the reference, or delete the autoscaler.",
}

// usualVersions has the apiVersion of the kinds that references often give with no group, or with
// the old group extensions.
var usualVersions = map[string]string{"Deployment": "apps/v1", "StatefulSet": "apps/v1", "ReplicaSet": "apps/v1", "DaemonSet": "apps/v1"}

// TargetRef is an autoscaler's reference to its target, to be audited.
type TargetRef struct {
	Object framework.Object
	// Name is the autoscaler's, as kubectl accepts it.
	Name   string
	Target Ref
	// Field is the field of the spec that holds the reference.
	Field string
	// Scales says that the target needs a scale subresource.
	Scales bool
}

// Audit reports the autoscaler if its target is missing or cannot be scaled.
func (r TargetRef) Audit(s *framework.Snapshot) []framework.Audited {
	finding := r.fault(s)
	if finding == nil {
		return nil
	}
	*finding = s.Place(r.Object, *finding, "spec", r.Field)
	ref := framework.RefOf(r.Object)
	ref.Display = r.Name
	return []framework.Audited{{Ref: ref, Object: r.Object, Findings: []api.Finding{*finding}}}
}

func (r TargetRef) inManifest(s *framework.Snapshot) bool {
	return s.Origin(r.Object) == framework.Manifest
}

func (r TargetRef) fault(s *framework.Snapshot) *api.Finding {
	kind, served := s.APIKind(r.Target.Kind)
	if !served {
		return r.wrongKind(s)
	}
	if r.Scales && !kind.Scalable && !r.inManifest(s) {
		return r.raise(s, "%s targets %s, which has no scale subresource", r.Name, r.Target)
	}
	if r.missing(s, kind) {
		where := "does not exist"
		if r.inManifest(s) {
			where = "is not among the manifests"
		}
		return r.raise(s, "%s targets %s, which %s", r.Name, r.Target, where)
	}
	return nil
}

func (r TargetRef) missing(s *framework.Snapshot, kind framework.APIKind) bool {
	query := framework.Query{Kind: r.Target.Kind, Name: r.Target.Name}
	if kind.Namespaced {
		query.Namespace = r.Object.GetNamespace()
	}
	found, read := s.Objects(query)
	if len(found) == 0 && r.inManifest(s) {
		query.Name = ""
		others, _ := s.Objects(query)
		return len(others) > 0
	}
	return len(found) == 0 && read.Known()
}

func (r TargetRef) wrongKind(s *framework.Snapshot) *api.Finding {
	group := fmt.Sprintf("the group %q", r.Target.Kind.Group)
	if r.Target.Kind.Group == "" {
		group = "the core group"
	}
	version := r.rightVersion(s)
	if version == "" {
		// Discovery may have failed for this group, and manifests may leave the target out.
		if _, read := s.Objects(framework.Query{Kind: r.Target.Kind, Namespace: r.Object.GetNamespace()}); !read.Known() {
			return nil
		}
		return r.raise(s, "%s targets the kind %q in %s, which this cluster does not have", r.Name, r.Target.Kind.Kind, group)
	}
	remedy := fmt.Sprintf("set spec.%s.apiVersion to %s", r.Field, version)
	if !r.inManifest(s) {
		patch := fmt.Sprintf(`{"spec":{%q:{"apiVersion":%q}}}`, r.Field, version)
		remedy = framework.Remedy("to correct it", s.Kubectl(r.Object.GetNamespace(), "patch", r.Name, "--type=merge", "-p", patch))
	}
	return new(ruleTargetMissing.Raise(remedy, "%s looks for %s %s in %s, so it never finds the one in %s",
		r.Name, r.Target.Kind.Kind, r.Target.Name, group, version))
}

// rightVersion returns the apiVersion that the autoscaler's author must have meant, or "".
func (r TargetRef) rightVersion(s *framework.Snapshot) string {
	type kindAndName struct{ kind, name string }
	target := r.Target.Kind
	version := framework.Memo(s, "document versions", func() map[kindAndName]string {
		versions := make(map[kindAndName]string, len(s.Documents))
		for _, document := range s.Documents {
			versions[kindAndName{document.Content.GetKind(), document.Content.GetName()}] = document.Content.GetAPIVersion()
		}
		return versions
	})[kindAndName{target.Kind, r.Target.Name}]
	if version == "" && (target.Group == "" || target.Group == "extensions") {
		version = usualVersions[target.Kind]
	}
	if schema.FromAPIVersionAndKind(version, target.Kind).GroupKind() == target {
		return ""
	}
	return version
}

func (r TargetRef) raise(s *framework.Snapshot, format string, args ...any) *api.Finding {
	remedy := "correct spec." + r.Field
	if !r.inManifest(s) {
		remedy = framework.Remedy("to "+remedy, s.Kubectl(r.Object.GetNamespace(), "edit", r.Name))
	}
	return new(ruleTargetMissing.Raise(remedy, format, args...))
}
