package operators

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Shape uses the first of these that exists: the profile's pod templates, a child workload's template, the newest pod,
// and the profile's resources.
func (p *plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	n := p.countOf(s, t)
	if n == nil {
		return nil
	}
	if !n.HasPods() {
		// A count of machines or tasks adds no pods.
		return &framework.Shape{}
	}
	replica := ptr.Deref(n.Replica, profile.Replica{})
	shape := &framework.Shape{Pods: n.declaredPods(replica), Claims: n.declaredClaims(replica)}
	if len(shape.Pods) > 0 {
		return shape
	}
	template := n.childTemplate(shape)
	if template == nil {
		template = n.likeNewestPod(replica)
	}
	if template == nil {
		return nil
	}
	shape.Pods = []framework.PodSet{{Template: template, Count: n.podsPerReplica()}}
	return shape
}

func (n *count) declaredPods(replica profile.Replica) (sets []framework.PodSet) {
	own, _ := labels.ConvertSelectorToLabelsMap(n.selector())
	for _, set := range replica.Pods {
		template, number := &corev1.PodTemplateSpec{}, ptr.Deref(n.scope.Number(set.Count), 1)
		if number > 0 && n.scope.Decode(set.Template, template) && len(template.Spec.Containers) > 0 {
			template.Namespace, template.Labels = n.object.GetNamespace(), labels.Merge(template.Labels, own)
			sets = append(sets, framework.PodSet{Template: template, Count: number})
		}
	}
	return sets
}

// declaredClaims returns the volume claims that the profile declares for a replica.
// Their names match no existing claim, because such an operator creates new claims for each new replica.
func (n *count) declaredClaims(replica profile.Replica) func(int32) []corev1.PersistentVolumeClaim {
	var specs []corev1.PersistentVolumeClaimSpec
	if !n.scope.Decode(replica.Claims, &specs) || len(specs) == 0 {
		return nil
	}
	return func(index int32) []corev1.PersistentVolumeClaim {
		claims := make([]corev1.PersistentVolumeClaim, len(specs))
		for i, spec := range specs {
			name := fmt.Sprintf("%s-new-%d-%d", n.object.GetName(), index, i)
			claims[i] = corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: n.object.GetNamespace(), Name: name}, Spec: spec}
		}
		return claims
	}
}

// childTemplate returns the pod template of the newest child workload.
// If one child runs the whole count, it also copies that child's claims and surge into shape.
func (n *count) childTemplate(shape *framework.Shape) *corev1.PodTemplateSpec {
	children, _ := n.children()
	if len(children) == 0 {
		return nil
	}
	newest := asTarget(n.s, slices.MaxFunc(children, func(a, b framework.Object) int {
		return a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time)
	}))
	if newest == nil || n.s.Shape(newest) == nil {
		return nil
	}
	own := n.s.Shape(newest)
	if !n.Children.Split && len(children) == 1 {
		shape.Claims, shape.Surge = own.Claims, own.Surge
		return own.Pods[0].Template
	}
	return withoutClaims(own.Pods[0].Template.DeepCopy())
}

func (n *count) likeNewestPod(replica profile.Replica) *corev1.PodTemplateSpec {
	own, read := n.pods()
	if newest := pods.Newest(own); newest != nil {
		return withoutClaims(pods.Template(newest))
	}
	container := corev1.Container{Name: "main"}
	if read.State == framework.Pending || !n.scope.Decode(replica.Resources, &container.Resources) {
		return nil
	}
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Namespace: n.object.GetNamespace()},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{container}},
	}
}

// withoutClaims drops another replica's claims, which would tie the new one to their zone.
func withoutClaims(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template.Spec.Volumes = slices.DeleteFunc(template.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil
	})
	return template
}
