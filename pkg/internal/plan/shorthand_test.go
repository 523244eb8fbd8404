package plan_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// running is short for a settled workload of the file's first object, with its pods. A case's entry replaces the file's of its name.
type running struct {
	// Kind is StatefulSet unless it is given. With "Pod", the pods have no workload.
	Kind, Name string
	Replicas   int32
	// Ready is Replicas unless it is given.
	Ready               *int32
	Labels, Annotations map[string]string
	Unowned             bool
}

// expanded turns the keys runs and set into objects and patches.
func (f caseFile) expanded(t *testing.T) caseFile {
	t.Helper()
	if len(f.Objects) == 0 {
		return f
	}
	first := patched(t, f.Objects[:1], nil)[0]
	for i := range f.Cases {
		c := &f.Cases[i]
		var with []json.RawMessage
		seen := map[string]bool{}
		for _, r := range slices.Concat(c.Runs, f.Runs) {
			if !seen[r.Name] && !c.in("offline") {
				seen[r.Name], with = true, append(with, r.objects(first)...)
			}
		}
		if c.Set != nil {
			patch := patched(t, []json.RawMessage{c.Set}, nil)[0]
			patch.SetKind(first.GetKind())
			patch.SetName(first.GetName())
			with = append(with, json.RawMessage(asJSON(patch.Object)))
		}
		if c.With = append(with, c.With...); c.Target == "" && f.ofProfile() {
			c.Target = first.GetKind() + "/" + first.GetName()
		}
	}
	return f
}

// ofProfile says that the file has the cases of one profile, whose target is the first object unless one is given.
func (f caseFile) ofProfile() bool {
	return strings.HasPrefix(f.name, "operators/") || strings.HasPrefix(f.name, "writers/")
}

func (r running) objects(owner *unstructured.Unstructured) (objects []json.RawMessage) {
	kind, ready := cmp.Or(r.Kind, "StatefulSet"), ptr.Deref(r.Ready, r.Replicas)
	own := labels.Merge(r.Labels, labels.Set{"workload": r.Name})
	spec := corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "main:1"}}}
	controller := []metav1.OwnerReference{referenceTo(owner.GetAPIVersion(), owner.GetKind(), owner.GetName())}
	if r.Unowned {
		controller = nil
	}
	if kind != "Pod" {
		version, selector := "apps/v1", any(metav1.LabelSelector{MatchLabels: own})
		if kind == "ReplicationController" {
			version, selector = "v1", own
		}
		objects = append(objects, json.RawMessage(asJSON(map[string]any{
			"apiVersion": version, "kind": kind,
			"metadata": metav1.ObjectMeta{Name: r.Name, Labels: own, Annotations: r.Annotations, OwnerReferences: controller},
			"spec": map[string]any{
				"replicas": r.Replicas, "selector": selector, "template": corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: own}, Spec: spec},
			},
			"status": map[string]int32{
				"observedGeneration": 1, "replicas": r.Replicas, "updatedReplicas": r.Replicas, "readyReplicas": ready, "availableReplicas": ready,
			},
		})))
		controller = []metav1.OwnerReference{referenceTo(version, kind, r.Name)}
	}
	spec.NodeName = "node"
	for i := range r.Replicas {
		pod := corev1.Pod{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%d", r.Name, i), Labels: own, Annotations: r.Annotations, OwnerReferences: controller},
			Spec:       spec, Status: corev1.PodStatus{Phase: corev1.PodRunning},
		}
		if i < ready {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
		objects = append(objects, json.RawMessage(asJSON(pod)))
	}
	return append(objects, json.RawMessage(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"},
		"status": {"allocatable": {"cpu": "64", "memory": "1Ti", "pods": "110"}, "conditions": [{"type": "Ready", "status": "True"}]}}`))
}

func referenceTo(version, kind, name string) metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: version, Kind: kind, Name: name, UID: types.UID("uid-" + strings.ToLower(kind) + "-" + name), Controller: new(true)}
}
