package cluster

import (
	"encoding/json"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Trim drops what no rule reads, as each page arrives, so that memory follows
// the number of objects and not their bulk. Lean also drops what only explain reads.
func Trim(object framework.Object, lean bool) {
	switch object := object.(type) {
	case *corev1.Node:
		object.ManagedFields, object.Status.Images = nil, nil
	case *corev1.Pod:
		object.ManagedFields = nil
		if lean {
			trimPodSpec(&object.Spec)
		}
	case *corev1.ConfigMap, *corev1.Event:
		object.SetManagedFields(nil)
	case *appsv1.Deployment:
		trimWorkload(object, &object.Spec.Template, lean)
	case *appsv1.StatefulSet:
		trimWorkload(object, &object.Spec.Template, lean)
	case *appsv1.ReplicaSet:
		// Most objects of a cluster are these, and their count is their owner's whoever wrote it.
		if lean && metav1.GetControllerOfNoCopy(object) != nil {
			object.ManagedFields = nil
		}
		trimWorkload(object, &object.Spec.Template, lean)
	}
}

// ownedFields are the parts of a manager's field set that rules ask about: its marks and the count.
type ownedFields struct {
	Metadata json.RawMessage `json:"f:metadata,omitempty"`
	Spec     *struct {
		Replicas json.RawMessage `json:"f:replicas,omitempty"`
	} `json:"f:spec,omitempty"`
}

func trimWorkload(object framework.Object, template *corev1.PodTemplateSpec, lean bool) {
	if !lean {
		return
	}
	for _, entry := range object.GetManagedFields() {
		var kept ownedFields
		if entry.FieldsV1 == nil || (entry.Subresource != "status" && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &kept) != nil) {
			continue
		}
		if compact, err := json.Marshal(kept); err == nil {
			entry.FieldsV1.SetRawBytes(compact)
		}
	}
	trimPodSpec(&template.Spec)
}

func trimPodSpec(spec *corev1.PodSpec) {
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			container := &containers[i]
			container.Env, container.EnvFrom, container.Command, container.Args, container.VolumeMounts = nil, nil, nil, nil, nil
			container.LivenessProbe, container.ReadinessProbe, container.StartupProbe = nil, nil, nil
		}
	}
}

// trimToFootprint keeps what decides where other pods can go. A cluster may have 150,000 of them.
func trimToFootprint(pod *corev1.Pod) {
	pod.Annotations, pod.OwnerReferences, pod.Spec.Tolerations, pod.Spec.SecurityContext = nil, nil, nil, nil
	pod.Spec.Volumes = slices.Clone(slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.PersistentVolumeClaim == nil }))
	trimPodSpec(&pod.Spec)
}
