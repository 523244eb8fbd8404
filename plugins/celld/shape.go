package celld

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Shape has no topology spread constraint. [judge.checkCapacity] works out the spread of Strict placement zone by zone.
func (p plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	f := framework.As[fleet](s, t.Object)
	template := f.template()
	members, _ := p.Pods(s.ForDetail(), t)
	addEphemeralStorage(&template.Spec.Containers[0].Resources, pods.Newest(members))
	if s.Origin(t.Object) == framework.Manifest && !f.persistent() {
		template.Spec.Containers[0].Resources.Requests[corev1.ResourceEphemeralStorage] = f.diskSize()
	}
	shape := &framework.Shape{Pods: []framework.PodSet{{Template: template, Count: 1}}}
	if f.persistent() {
		shape.Claims = func(index int32) []corev1.PersistentVolumeClaim {
			return []corev1.PersistentVolumeClaim{f.claim(index)}
		}
	}
	return shape
}

func (f *fleet) template() *corev1.PodTemplateSpec {
	labels := map[string]string{fleetLabel: cmp.Or(string(f.UID), f.Name)}
	affinity := &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{
				{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: f.Spec.Placement.Zones},
				{Key: corev1.LabelOSStable, Operator: corev1.NodeSelectorOpNotIn, Values: []string{"windows"}},
			},
		}}},
	}}
	if f.Spec.Placement.strict() {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{LabelSelector: &metav1.LabelSelector{MatchLabels: labels}, TopologyKey: corev1.LabelHostname},
		}}
	}
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Labels: labels},
		Spec:       corev1.PodSpec{Affinity: affinity, Containers: []corev1.Container{{Name: "celld", Resources: f.resources()}}},
	}
}

func (f *fleet) resources() corev1.ResourceRequirements {
	resources := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for _, size := range f.Spec.Execution.sizes() {
		if amount, err := resource.ParseQuantity(size.request.value()); err == nil {
			resources.Requests[size.resource] = amount
		}
		if amount, err := resource.ParseQuantity(size.limit.value()); err == nil {
			resources.Limits[size.resource] = amount
		}
	}
	return resources
}

// addEphemeralStorage copies the ephemeral-storage request and limit from a live pod, since operator releases differ in
// them.
func addEphemeralStorage(resources *corev1.ResourceRequirements, member *corev1.Pod) {
	if member == nil || len(member.Spec.Containers) == 0 {
		return
	}
	const disk = corev1.ResourceEphemeralStorage
	live := member.Spec.Containers[0].Resources
	if amount, set := live.Requests[disk]; set {
		resources.Requests[disk] = amount
	}
	if amount, set := live.Limits[disk]; set {
		resources.Limits[disk] = amount
	}
}

func (f *fleet) diskSize() resource.Quantity {
	return *resource.NewQuantity(int64(cmp.Or(f.Spec.Storage.SizeGiB, 10))<<30, resource.BinarySI)
}

func (f *fleet) claim(index int32) corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: fmt.Sprintf("data-%s-%d", f.Name, index)},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: &f.Spec.Storage.StorageClassName,
			Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: f.diskSize()}},
		},
	}
}
