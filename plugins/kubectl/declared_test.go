package kubectl

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
)

func TestALastAppliedManifestDeclaresAnyOfItsFields(t *testing.T) {
	object := &unstructured.Unstructured{}
	object.SetAnnotations(map[string]string{corev1.LastAppliedConfigAnnotation: `{
		"metadata": {"annotations": {"autoscaling.keda.sh/paused-replicas": "3"}},
		"spec": {"minReplicaCount": 2, "idleReplicaCount": null, "maxReplicaCount": "many", "sets": [{"size": 4}, {"size": 5}]}}`})
	const none = -100
	for path, want := range map[string]struct {
		value  int32
		resets bool
	}{
		"metadata annotations autoscaling.keda.sh/paused-replicas": {3, true},
		"metadata annotations other":                               {none, false},
		"spec minReplicaCount":                                     {2, true},
		"spec idleReplicaCount":                                    {none, true},
		"spec maxReplicaCount":                                     {none, true},
		"spec sets 1 size":                                         {5, true},
		"spec sets 2 size":                                         {none, false},
	} {
		got := plugin{}.Declared(nil, nil, override.Field{Object: object, Path: strings.Fields(path)}, nil)
		if value := ptr.Deref(got.Value, none); value != want.value || got.Resets != want.resets {
			t.Errorf("%s: got %d and %t, want %v", path, value, got.Resets, want)
		}
	}
}
