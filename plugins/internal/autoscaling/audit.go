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

// usualVersions are the kinds whose group is often left out or given as it was long ago.
var usualVersions = map[string]string{"Deployment": "apps/v1", "StatefulSet": "apps/v1", "ReplicaSet": "apps/v1", "DaemonSet": "apps/v1"}

// Aim is where an autoscaler points.
type Aim struct {
	Object framework.Object
	// Name is the autoscaler's, as kubectl accepts it.
	Name   string
	Target Ref
	// Field is the field of the spec that holds the reference.
	Field string
	// Scales says that the target needs a scale subresource.
	Scales bool
}

// Audit reports the autoscaler if it acts on nothing.
func (a Aim) Audit(s *framework.Snapshot) []framework.Audited {
	finding := a.fault(s)
	if finding == nil {
		return nil
	}
	*finding = s.Place(a.Object, *finding, "spec", a.Field)
	ref := framework.RefOf(a.Object)
	ref.Display = a.Name
	return []framework.Audited{{Ref: ref, Object: a.Object, Findings: []api.Finding{*finding}}}
}

func (a Aim) inManifest(s *framework.Snapshot) bool { return s.Origin(a.Object) == framework.Manifest }

func (a Aim) fault(s *framework.Snapshot) *api.Finding {
	kind, served := s.APIKind(a.Target.Kind)
	if !served {
		return a.wrongKind(s)
	}
	if a.Scales && !kind.Scalable && !a.inManifest(s) {
		return a.raise(s, "%s targets %s, which has no scale subresource", a.Name, a.Target)
	}
	if a.missing(s, kind) {
		where := "does not exist"
		if a.inManifest(s) {
			where = "is not among the manifests"
		}
		return a.raise(s, "%s targets %s, which %s", a.Name, a.Target, where)
	}
	return nil
}

func (a Aim) missing(s *framework.Snapshot, kind framework.APIKind) bool {
	query := framework.Query{Kind: a.Target.Kind, Name: a.Target.Name}
	if kind.Namespaced {
		query.Namespace = a.Object.GetNamespace()
	}
	found, read := s.Objects(query)
	if len(found) == 0 && a.inManifest(s) {
		query.Name = ""
		others, _ := s.Objects(query)
		return len(others) > 0
	}
	return len(found) == 0 && read.Known()
}

func (a Aim) wrongKind(s *framework.Snapshot) *api.Finding {
	group := fmt.Sprintf("the group %q", a.Target.Kind.Group)
	if a.Target.Kind.Group == "" {
		group = "the core group"
	}
	version := a.rightVersion(s)
	if version == "" {
		// Discovery may have failed for this group, and manifests may leave the target out.
		if _, read := s.Objects(framework.Query{Kind: a.Target.Kind, Namespace: a.Object.GetNamespace()}); !read.Known() {
			return nil
		}
		return a.raise(s, "%s targets the kind %q in %s, which this cluster does not have", a.Name, a.Target.Kind.Kind, group)
	}
	remedy := fmt.Sprintf("set spec.%s.apiVersion to %s", a.Field, version)
	if !a.inManifest(s) {
		patch := fmt.Sprintf(`{"spec":{%q:{"apiVersion":%q}}}`, a.Field, version)
		remedy = framework.Remedy("to correct it", s.Kubectl(a.Object.GetNamespace(), "patch", a.Name, "--type=merge", "-p", patch))
	}
	return new(ruleTargetMissing.Raise(remedy, "%s looks for %s %s in %s, so it never finds the one in %s",
		a.Name, a.Target.Kind.Kind, a.Target.Name, group, version))
}

// rightVersion returns the apiVersion that the autoscaler's author must have meant, or "".
func (a Aim) rightVersion(s *framework.Snapshot) string {
	type kindAndName struct{ kind, name string }
	target := a.Target.Kind
	version := framework.Memo(s, "document versions", func() map[kindAndName]string {
		versions := make(map[kindAndName]string, len(s.Documents))
		for _, document := range s.Documents {
			versions[kindAndName{document.Content.GetKind(), document.Content.GetName()}] = document.Content.GetAPIVersion()
		}
		return versions
	})[kindAndName{target.Kind, a.Target.Name}]
	if version == "" && (target.Group == "" || target.Group == "extensions") {
		version = usualVersions[target.Kind]
	}
	if schema.FromAPIVersionAndKind(version, target.Kind).GroupKind() == target {
		return ""
	}
	return version
}

func (a Aim) raise(s *framework.Snapshot, format string, args ...any) *api.Finding {
	remedy := "correct spec." + a.Field
	if !a.inManifest(s) {
		remedy = framework.Remedy("to "+remedy, s.Kubectl(a.Object.GetNamespace(), "edit", a.Name))
	}
	return new(ruleTargetMissing.Raise(remedy, format, args...))
}
