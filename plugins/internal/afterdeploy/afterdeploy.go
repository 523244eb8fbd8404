// Package afterdeploy shows live objects as they will be once the given manifests are deployed. `check -f --live` uses it
// to judge a count against the autoscalers and quotas in the same manifests.
package afterdeploy

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Replaces says whether a live object is being compared with a manifest of it.
func Replaces(s *framework.Snapshot, live framework.Object) bool {
	return s.Origin(live) == framework.LiveBeingReplaced
}

// Object returns a live object as it will be once the manifests are deployed: with their spec, if they have one for it.
func Object(s *framework.Snapshot, live framework.Object) framework.Object {
	if !Replaces(s, live) {
		return live
	}
	return framework.Memo(s, live, func() framework.Object {
		manifest := s.DocumentOf(live).Content
		spec, found, _ := unstructured.NestedMap(manifest.Object, "spec")
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
		if !found || err != nil {
			return live
		}
		if manifest.GroupVersionKind() != live.GetObjectKind().GroupVersionKind() {
			// The manifest has another API version. Lay its fields over the live spec, since some, such as an HPA's
			// bounds, match.
			own, _, _ := unstructured.NestedMap(content, "spec")
			maps.Copy(own, spec)
			spec = own
		}
		content = maps.Clone(content)
		content["spec"] = spec
		return &unstructured.Unstructured{Object: content}
	})
}

// List is [framework.List] of the objects as [Object] gives them.
func List[T any](s *framework.Snapshot, q framework.Query) ([]*T, framework.Read) {
	objects, read := s.Objects(q)
	typed := make([]*T, 0, len(objects))
	for _, object := range objects {
		if value := framework.As[T](s, Object(s, object)); value != nil {
			typed = append(typed, value)
		}
	}
	return typed, read
}
