package room

import (
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// defaultPriorityClass returns the class that admission gives a pod which names none, and whether that is known.
func defaultPriorityClass(s *framework.Snapshot) (string, bool) {
	classes, read := framework.List[schedulingv1.PriorityClass](s, framework.Query{
		Kind: schema.GroupKind{Group: schedulingv1.GroupName, Kind: "PriorityClass"}, Optional: true,
	})
	for _, class := range classes {
		if class.GlobalDefault {
			return class.Name, true
		}
	}
	// Manifests prove nothing: the cluster may have a default class that they leave out.
	return "", read.Known() && (len(classes) == 0 || s.Origin(classes[0]) != framework.Manifest)
}

// defaultStorageClass returns the class that admission gives a claim which names none: the newest default, or "".
func defaultStorageClass(s *framework.Snapshot) string {
	classes, _ := framework.List[storagev1.StorageClass](s, framework.Query{
		Kind: schema.GroupKind{Group: storagev1.GroupName, Kind: "StorageClass"}, Optional: true,
	})
	newest := &storagev1.StorageClass{}
	for _, class := range classes {
		marked := class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
			class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
		if marked && (newest.Name == "" || newest.CreationTimestamp.Before(&class.CreationTimestamp)) {
			newest = class
		}
	}
	return newest.Name
}
