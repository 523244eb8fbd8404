package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// clusterScoped are the kinds without a namespace that a rule reads. With no cluster there is no discovery to ask.
var clusterScoped = []string{
	"Node", "Namespace", "PersistentVolume", "StorageClass", "RuntimeClass", "PriorityClass", "CustomResourceDefinition",
}

// InNamespace returns a copy that has the namespace, if it needs one and names none.
// Only the fields of its metadata may be set: the rest is shared with the original, which may be large.
func InNamespace(content *unstructured.Unstructured, namespace string) *unstructured.Unstructured {
	placed := &unstructured.Unstructured{Object: maps.Clone(content.Object)}
	if metadata, ok := content.Object["metadata"].(map[string]any); ok {
		placed.Object["metadata"] = maps.Clone(metadata)
	}
	if placed.GetNamespace() == "" && !slices.Contains(clusterScoped, placed.GetKind()) {
		placed.SetNamespace(namespace)
	}
	return placed
}

// builtIn are the built-in kinds that the rules are about, with the versions that every supported cluster serves.
var builtIn = map[string][]string{
	"Deployment": {"apps/v1"}, "StatefulSet": {"apps/v1"}, "ReplicaSet": {"apps/v1"},
	"HorizontalPodAutoscaler": {"autoscaling/v2", "autoscaling/v1"},
}

// Misfit names the field that the API server would reject, and not its value.
// decoding is the error of decoding the object into its type.
func Misfit(content *unstructured.Unstructured, decoding error) (path []string, problem string) {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decoding); ok {
		// The decoder's path also has the Go names of embedded structs.
		path = slices.DeleteFunc(strings.Split(wrong.Field, "."), func(name string) bool { return name == "" || name[0] < 'a' })
		return path, fmt.Sprintf("%s must be %s", strings.Join(path, "."), describeType(wrong.Type))
	}
	if decoding != nil {
		return nil, decoding.Error()
	}
	// Passing over a misspelt Deployment as an unknown kind would pass the gate.
	for kind, versions := range builtIn {
		switch {
		case !strings.EqualFold(kind, content.GetKind()) || !scheme.Scheme.IsGroupRegistered(framework.KindOf(content).Group):
		case kind != content.GetKind():
			return []string{"kind"}, "kind must be spelt " + kind
		case !slices.Contains(versions, content.GetAPIVersion()):
			return []string{"apiVersion"}, fmt.Sprintf("the apiVersion of a %s must be %s", kind, versions[0])
		case content.GetName() == "" && content.GetGenerateName() == "":
			return []string{"metadata", "name"}, "metadata.name is missing"
		case misspeltCount(content) != "":
			return []string{"spec", misspeltCount(content)}, fmt.Sprintf("a %s has no field spec.%.40s", kind, misspeltCount(content))
		}
	}
	return nil, ""
}

// misspeltCount returns a key of the spec that is meant for a count, such as "replica". Any other unknown key may be a newer cluster's.
func misspeltCount(content *unstructured.Unstructured) string {
	counts := []string{"replicas"}
	if content.GetKind() == "HorizontalPodAutoscaler" {
		counts = []string{"minReplicas", "maxReplicas"}
	}
	spec, _ := content.Object["spec"].(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(spec)) {
		if countLike.MatchString(key) && !slices.Contains(counts, key) {
			return key
		}
	}
	return ""
}

var countLike = regexp.MustCompile(`(?i)^(min|max)?replicas?(count)?$`)

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int32:
		return "a whole number up to 2147483647, without quotes"
	case reflect.Int64:
		return "a whole number, without quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.String:
		return "a string: put a number or a word such as yes in quotes"
	case reflect.Slice:
		return "a list"
	default:
		return "a mapping"
	}
}
