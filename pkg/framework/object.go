package framework

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is an API object: its k8s.io/api type where it is built in, else
// *unstructured.Unstructured. Its group, version and kind are always set.
// Objects are shared between rules, so never change one.
type Object interface {
	metav1.Object
	runtime.Object
}

// KindOf returns the group and kind of an object.
func KindOf(object Object) schema.GroupKind {
	return object.GetObjectKind().GroupVersionKind().GroupKind()
}

// QueryFor returns the read of one object, in the version that it has.
func QueryFor(object Object) Query {
	kind := object.GetObjectKind().GroupVersionKind()
	return Query{Kind: kind.GroupKind(), Version: kind.Version, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// ValueAt follows a path through decoded JSON or an [Object]. A list index is a decimal number. A null is found.
func ValueAt(node any, path ...string) (value any, found bool) {
	if object, ok := node.(Object); ok {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return nil, false
		}
		node = content
	}
	for _, step := range path {
		switch parent := node.(type) {
		case map[string]any:
			if node, found = parent[step]; !found {
				return nil, false
			}
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil, false
			}
			node = parent[i]
		default:
			return nil, false
		}
	}
	return node, true
}

// Origin says where an object came from.
type Origin int

// The origins of an object.
const (
	// Live is an object of the cluster.
	Live Origin = iota
	// Manifest was read from a file. It has no status, UID or defaults, and no command can change it.
	Manifest
	// LiveBeingReplaced is an object of the cluster whose manifest `check -f --live` was given.
	LiveBeingReplaced
)

// Origin says where an object came from. A nil object is a Manifest offline, and Live otherwise.
func (s *Snapshot) Origin(object Object) Origin {
	switch {
	case s.Offline || (object != nil && object.GetResourceVersion() == ""):
		return Manifest
	case s.Audit && s.DocumentOf(object) != nil:
		return LiveBeingReplaced
	}
	return Live
}
