// Package pods lists and counts the pods of a target, and reads their state and events.
package pods

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Kind is the API kind of a pod.
var Kind = schema.GroupKind{Kind: "Pod"}

// Selected returns the unfinished pods that match a label selector, terminating ones included.
// The caller may modify the slice. With no selector the read is Skipped.
func Selected(s *framework.Snapshot, namespace, selector string) ([]*corev1.Pod, framework.Read) {
	if selector == "" {
		return nil, framework.Read{State: framework.Skipped}
	}
	found, read := framework.List[corev1.Pod](s, framework.Query{Kind: Kind, Namespace: namespace, Labels: selector})
	return slices.DeleteFunc(found, Finished), read
}

// Finished says whether the pod has succeeded or failed.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Terminating says whether the pod is being deleted.
func Terminating(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil }

// Unscheduled says whether the pod still waits for a node.
func Unscheduled(pod *corev1.Pod) bool {
	return pod.Spec.NodeName == "" && !Terminating(pod) && !Finished(pod)
}

// Ready says whether the pod is ready and is not being deleted.
func Ready(pod *corev1.Pod) bool {
	return !Terminating(pod) && Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// Condition returns a condition of the pod, or the zero value.
func Condition(pod *corev1.Pod, name corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == name {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// Template returns a template for another pod like this one, without its node and identity.
// The pod has been through admission, so the template includes defaults and injected containers.
func Template(pod *corev1.Pod) *corev1.PodTemplateSpec {
	template := &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Labels: maps.Clone(pod.Labels), Annotations: maps.Clone(pod.Annotations)},
		Spec:       *pod.Spec.DeepCopy(),
	}
	delete(template.Labels, appsv1.StatefulSetPodNameLabel)
	delete(template.Labels, appsv1.PodIndexLabel)
	template.Spec.NodeName, template.Spec.Hostname, template.Spec.EphemeralContainers = "", "", nil
	return template
}

// Newest returns the youngest pod that is not being deleted, or nil.
func Newest(pods []*corev1.Pod) *corev1.Pod {
	var newest *corev1.Pod
	for _, pod := range pods {
		if !Terminating(pod) && (newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)) {
			newest = pod
		}
	}
	return newest
}
