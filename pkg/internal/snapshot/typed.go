package snapshot

import (
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Typed turns an object of a built-in kind into its k8s.io/api type, as a cluster would serve it.
func Typed(content *unstructured.Unstructured) (framework.Object, error) {
	kind := content.GroupVersionKind()
	blank, unknown := scheme.Scheme.New(kind)
	object, isObject := blank.(framework.Object)
	if unknown != nil || !isObject {
		return content, nil //nolint:nilerr // A kind that the scheme lacks is a custom one, which stays unstructured.
	}
	encoded, err := jsonv2.Marshal(content.Object)
	if err == nil && jsonv2.Unmarshal(encoded, object) == nil {
		return object, nil
	}
	// Version 2 is twice as fast, but stricter than the API server. So the server's own decoder has the last word.
	if encoded, err = json.Marshal(content.Object); err == nil {
		err = json.Unmarshal(encoded, object)
	}
	if err != nil {
		return nil, fmt.Errorf("not a valid %s: %w", kind.Kind, err)
	}
	return object, nil
}
