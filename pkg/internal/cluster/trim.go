package cluster

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Trim drops what no rule reads, as each page arrives, so that memory follows
// the number of objects and not their bulk. Lean also drops what only explain reads.
func Trim(object framework.Object, lean bool) { (&trimmer{lean: lean}).trim(object) }

// trimmer trims the objects of one list. In a lean one, objects share the values that they have in common.
type trimmer struct {
	lean bool
	// fieldSets maps managed fields to their trimmed form. Workloads from one tool or chart have the same.
	fieldSets map[string]*metav1.FieldsV1
	// resources are the latest different requests and limits.
	resources []corev1.ResourceList
}

// mostShared bounds what a trimmer remembers.
const mostShared = 64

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
	case *appsv1.Deployment:
		t.trimWorkload(object, object.Spec.Selector, &object.Spec.Template)
	case *appsv1.StatefulSet:
		t.trimWorkload(object, object.Spec.Selector, &object.Spec.Template)
	case *appsv1.ReplicaSet:
		// Most objects of a cluster are these, and their count is their owner's whoever wrote it.
		if t.lean && metav1.GetControllerOfNoCopy(object) != nil {
			object.ManagedFields = nil
		}
		t.trimWorkload(object, object.Spec.Selector, &object.Spec.Template)
	}
}

// ownedFields are the parts of a manager's field set that rules ask about: its marks and the count.
type ownedFields struct {
	Metadata json.RawMessage `json:"f:metadata,omitempty"`
	Spec     *struct {
		Replicas json.RawMessage `json:"f:replicas,omitempty"`
	} `json:"f:spec,omitempty"`
}

func (t *trimmer) trimWorkload(object framework.Object, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	if !t.lean {
		return
	}
	entries := object.GetManagedFields()
	for i := range entries {
		entries[i].FieldsV1 = t.trimFieldSet(entries[i])
	}
	trimPodSpec(&template.Spec)
	t.shareMaps(object, selector, template)
}

var sharers = sync.Pool{New: func() any { return &trimmer{} }}

// ShareMaps saves memory as a lean [Trim] does, but drops nothing. It is safe for several goroutines.
func ShareMaps(object framework.Object) {
	t := sharers.Get().(*trimmer)
	defer sharers.Put(t)
	switch object := object.(type) {
	case *appsv1.Deployment:
		t.shareMaps(object, object.Spec.Selector, &object.Spec.Template)
	case *appsv1.StatefulSet:
		t.shareMaps(object, object.Spec.Selector, &object.Spec.Template)
	}
}

func (t *trimmer) shareMaps(object framework.Object, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec) {
	if len(template.Labels) > 0 && maps.Equal(template.Labels, object.GetLabels()) {
		template.Labels = object.GetLabels()
	}
	if selector != nil && len(template.Labels) > 0 && maps.Equal(selector.MatchLabels, template.Labels) {
		selector.MatchLabels = template.Labels
	}
	t.shareResources(&template.Spec)
}

func (t *trimmer) trimFieldSet(entry metav1.ManagedFieldsEntry) *metav1.FieldsV1 {
	if entry.FieldsV1 == nil || entry.Subresource == "status" {
		return nil
	}
	whole := entry.FieldsV1.GetRawBytes()
	if trimmed := t.fieldSets[string(whole)]; trimmed != nil {
		return trimmed
	}
	var kept ownedFields
	if json.Unmarshal(whole, &kept) != nil {
		return entry.FieldsV1
	}
	compact, err := json.Marshal(kept)
	if err != nil {
		return entry.FieldsV1
	}
	if t.fieldSets == nil || len(t.fieldSets) == mostShared {
		t.fieldSets = map[string]*metav1.FieldsV1{}
	}
	t.fieldSets[string(whole)] = metav1.NewFieldsV1(string(compact))
	return t.fieldSets[string(whole)]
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
