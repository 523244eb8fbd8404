package cluster

import (
	"bytes"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// trim drops what no rule reads, as each page arrives, so that memory follows
// the number of objects and not their bulk. Lean also drops what only explain reads.
func trim(object framework.Object, lean bool) {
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
		trimWorkload(&object.ObjectMeta, &object.Spec.Template, lean)
	case *appsv1.StatefulSet:
		trimWorkload(&object.ObjectMeta, &object.Spec.Template, lean)
	case *appsv1.ReplicaSet:
		trimWorkload(&object.ObjectMeta, &object.Spec.Template, lean)
	}
}

func trimWorkload(metadata *metav1.ObjectMeta, template *corev1.PodTemplateSpec, lean bool) {
	if !lean {
		return
	}
	for i, entry := range metadata.ManagedFields {
		if entry.FieldsV1 == nil {
			continue
		}
		ownsCount := entry.Subresource != "status" && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:replicas"`))
		if !ownsCount {
			metadata.ManagedFields[i].FieldsV1 = nil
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
