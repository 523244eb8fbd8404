package cluster

import (
	"maps"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/rawjson"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Trim drops what no rule reads, as each page arrives, so that memory follows
// the number of objects and not their bulk. Lean also drops what only explain reads.
func Trim(object framework.Object, lean bool) { (&trimmer{lean: lean}).trim(object) }

// trimmer trims the objects of one list. In a lean one, objects share the values that they have in common.
type trimmer struct {
	lean bool
	// fieldSets maps managed fields to their trimmed form. Workloads from one tool or chart have the same.
	fieldSets    decoded[*metav1.FieldsV1]
	requirements decoded[*corev1.ResourceRequirements]
	// resources are the latest different requests and limits.
	resources []corev1.ResourceList
}

// mostShared bounds what a trimmer remembers.
const mostShared = 64

// decoded remembers what the latest encodings were decoded to.
type decoded[T any] map[string]T

func (d *decoded[T]) of(encoded []byte, decode func([]byte) T) T {
	value, known := (*d)[string(encoded)]
	if !known {
		if *d == nil || len(*d) == mostShared {
			*d = decoded[T]{}
		}
		value = decode(encoded)
		(*d)[string(encoded)] = value
	}
	return value
}

func (t *trimmer) trim(object framework.Object) {
	switch object := object.(type) {
	case *corev1.Node:
		object.ManagedFields, object.Status.Images = nil, nil
	case *corev1.Pod:
		object.ManagedFields = nil
		if t.lean {
			trimPodSpec(&object.Spec)
			t.shareResources(&object.Spec)
		}
	case *corev1.ConfigMap, *corev1.Event:
		object.SetManagedFields(nil)
	case *appsv1.Deployment, *appsv1.StatefulSet:
		t.trimWorkload(object)
	case *appsv1.ReplicaSet:
		// Most objects of a cluster are these, and their count is their owner's whoever wrote it.
		if t.lean && metav1.GetControllerOfNoCopy(object) != nil {
			object.ManagedFields = nil
		}
		t.trimWorkload(object)
	}
}

func (t *trimmer) trimWorkload(object framework.Object) {
	if !t.lean {
		return
	}
	entries := object.GetManagedFields()
	for i := range entries {
		if whole := entries[i].FieldsV1; whole != nil {
			entries[i].FieldsV1 = t.trimFieldSet(entries[i].Subresource, whole.GetRawBytes())
		}
	}
	selector, template := podsOf(object)
	trimPodSpec(&template.Spec)
	shareLabels(object, selector, template)
	t.shareResources(&template.Spec)
}

var sharers = sync.Pool{New: func() any { return &trimmer{} }}

// ShareMaps saves memory as a lean [Trim] does, but drops nothing. It is safe for several goroutines.
func ShareMaps(object framework.Object) {
	if selector, template := podsOf(object); template != nil {
		t := sharers.Get().(*trimmer)
		defer sharers.Put(t)
		shareLabels(object, selector, template)
		t.shareResources(&template.Spec)
	}
}

func shareLabels(object framework.Object, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	if len(template.Labels) > 0 && maps.Equal(template.Labels, object.GetLabels()) {
		template.Labels = object.GetLabels()
	}
	if selector != nil && len(template.Labels) > 0 && maps.Equal(selector.MatchLabels, template.Labels) {
		selector.MatchLabels = template.Labels
	}
}

// podsOf returns a nil template unless the object is a Deployment, a StatefulSet or a ReplicaSet.
func podsOf(object framework.Object) (*metav1.LabelSelector, *corev1.PodTemplateSpec) {
	switch object := object.(type) {
	case *appsv1.Deployment:
		return object.Spec.Selector, &object.Spec.Template
	case *appsv1.StatefulSet:
		return object.Spec.Selector, &object.Spec.Template
	case *appsv1.ReplicaSet:
		return object.Spec.Selector, &object.Spec.Template
	}
	return nil, nil
}

func (t *trimmer) trimFieldSet(subresource string, whole []byte) *metav1.FieldsV1 {
	if len(whole) == 0 || subresource == "status" {
		return nil
	}
	return t.fieldSets.of(whole, marksAndCount)
}

// marksAndCount keeps the parts of a manager's field set that rules ask about.
func marksAndCount(whole []byte) *metav1.FieldsV1 {
	var kept []string
	if marks := rawjson.At(whole, "f:metadata"); marks != nil {
		kept = append(kept, `"f:metadata":`+string(marks))
	}
	if count := rawjson.At(whole, "f:spec", "f:replicas"); count != nil {
		kept = append(kept, `"f:spec":{"f:replicas":`+string(count)+`}`)
	} else if rawjson.At(whole, "f:spec") != nil {
		kept = append(kept, `"f:spec":{}`)
	}
	return metav1.NewFieldsV1("{" + strings.Join(kept, ",") + "}")
}

// shareResources saves much, because each such map takes some 700 bytes and few of them differ.
func (t *trimmer) shareResources(spec *corev1.PodSpec) {
	share := func(list corev1.ResourceList) corev1.ResourceList {
		if len(list) == 0 {
			return list
		}
		for _, known := range slices.Backward(t.resources) {
			if maps.Equal(known, list) {
				return known
			}
		}
		t.resources = append(t.resources[max(len(t.resources)-mostShared, 0):], list)
		return list
	}
	for i := range spec.Containers {
		resources := &spec.Containers[i].Resources
		resources.Requests, resources.Limits = share(resources.Requests), share(resources.Limits)
	}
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
