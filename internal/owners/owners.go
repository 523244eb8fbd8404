// Package owners follows an object's controller references upward, as from a ReplicaSet to its Deployment.
package owners

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Owner is one step up a chain of controller references.
type Owner struct {
	Kind schema.GroupKind
	Name string
	// Object is nil where it has not been read, or could not be. Read then says why.
	Object framework.Object
	Read   framework.Read
}

func (o Owner) String() string { return framework.DisplayName(o.Kind, o.Name) }

// Targets returns the owner's targets, if it was read and has any.
func (o Owner) Targets(s *framework.Snapshot) []*framework.Target {
	if o.Object == nil {
		return nil
	}
	return s.Targets(o.Object)
}

// Controller returns an object's controller without reading it.
func Controller(object metav1.Object) (Owner, bool) {
	ref := metav1.GetControllerOfNoCopy(object)
	if ref == nil {
		return Owner{}, false
	}
	return Owner{Kind: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), Name: ref.Name}, true
}

// Chain reads the controllers of an object, nearest first. One that cannot be read ends it.
func Chain(s *framework.Snapshot, object framework.Object) []Owner {
	const deepest = 6 // References may form a cycle.
	var chain []Owner
	for object != nil && len(chain) < deepest {
		next, ok := Controller(object)
		if !ok {
			break
		}
		var found []framework.Object
		found, next.Read = s.Objects(framework.Query{
			Kind: next.Kind, Namespace: object.GetNamespace(), Name: next.Name, Optional: true,
		})
		if len(found) > 0 && metav1.IsControlledBy(object, found[0]) {
			next.Object = found[0]
		}
		chain, object = append(chain, next), next.Object
	}
	return chain
}
