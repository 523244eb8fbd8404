package engine

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/snapshot"
)

// Condenser returns what `check` does with each document as soon as it is decoded. A sound document of a built-in kind
// gets its type. Where no rule needs its untyped form, which is several times as large, that is dropped.
// A profile of the user's may read objects of any kind.
func (e *Engine) Condenser(withUsersProfiles bool) manifest.Condenser {
	// With a cluster, the rules lay a manifest's own spec over the live object.
	mayDrop := e.Client == nil && plan.OnlyOwn(e.Settings.Plugins)
	return func(content *unstructured.Unstructured) (typed func() framework.Object, needed bool) {
		if kind := content.GetKind(); kind == "Secret" || kind == "ConfigMap" {
			// No rule reads these.
			clear(content.Object)
			return nil, false
		}
		placed := e.placed(content)
		object, err := snapshot.Typed(placed)
		switch _, problem := manifest.Misfit(placed, err); {
		case problem != "" || object == framework.Object(placed):
			return nil, true
		case mayDrop && !withUsersProfiles && hasNoBearingOnCounts(framework.KindOf(object)):
			clear(content.Object)
			return nil, false
		case mayDrop && !saysMoreThanItsType(content):
			return pack(content, object), true
		}
		return func() framework.Object { return object }, true
	}
}

// hasNoBearingOnCounts is true of the common built-in kinds that no rule reads without a cluster. They are most of a chart.
func hasNoBearingOnCounts(kind schema.GroupKind) bool {
	switch kind.Group {
	case corev1.GroupName:
		return kind.Kind == "Service" || kind.Kind == "ServiceAccount"
	case networkingv1.GroupName, rbacv1.GroupName:
		return true
	}
	return false
}

// saysMoreThanItsType is true of the documents of which a rule reads more than the kind and the name.
func saysMoreThanItsType(content *unstructured.Unstructured) bool {
	count, present := framework.ValueAt(content.Object, "spec", "replicas")
	return (present && count == nil) || content.GetKind() == "Namespace"
}

// pack empties a document, and keeps its object as protobuf until all are read. The garbage collector then has little to
// trace while the parser runs. Unpacking gives the document back its kind and name. It is nil if nothing was packed.
func pack(content *unstructured.Unstructured, object framework.Object) (unpack func() framework.Object) {
	kind := content.GroupVersionKind()
	whole, isMessage := object.(interface{ Marshal() ([]byte, error) })
	if !isMessage {
		return nil
	}
	encoded, err := whole.Marshal()
	if err != nil {
		return nil
	}
	clear(content.Object)
	content.Object = nil
	return func() framework.Object {
		// The scheme has made this kind before, and the bytes are its own.
		object, _ := cluster.Unmarshal(kind, encoded)
		cluster.ShareMaps(object)
		content.SetGroupVersionKind(kind)
		content.SetNamespace(object.GetNamespace())
		content.SetName(object.GetName())
		return object
	}
}
