package apps

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/kubectl/pkg/util/deployment"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func (plugin) Shape(s *framework.Snapshot, t *framework.Target) *framework.Shape {
	w := workloadOf(t.Object)
	shape := &framework.Shape{Pods: []framework.PodSet{{Template: nextTemplate(s, w), Count: 1}}}
	if d := w.deployment; d != nil && d.Spec.Strategy.Type != appsv1.RecreateDeploymentStrategyType {
		shape.Surge = func(count int32) int32 { return min(count, maxSurge(d, count)) }
	}
	if set := w.statefulSet; set != nil && len(set.Spec.VolumeClaimTemplates) > 0 {
		shape.Claims = func(index int32) []corev1.PersistentVolumeClaim { return claimsOf(set, index) }
	}
	return shape
}

// nextTemplate returns the template of new pods.
// A paused Deployment scales its active ReplicaSet, whose template may be older than the Deployment's.
func nextTemplate(s *framework.Snapshot, w *workload) *corev1.PodTemplateSpec {
	if w.paused() && w.hasOldPods() {
		if active := historyOf(s, w).active(); len(active) == 1 {
			return active[0].template
		}
	}
	return w.template
}

func claimsOf(set *appsv1.StatefulSet, index int32) []corev1.PersistentVolumeClaim {
	claims := make([]corev1.PersistentVolumeClaim, len(set.Spec.VolumeClaimTemplates))
	for i, template := range set.Spec.VolumeClaimTemplates {
		claims[i] = template
		claims[i].Namespace, claims[i].Name = set.Namespace, template.Name+"-"+podName(set, index)
	}
	return claims
}

// podName names the pod with the given index, counted from 0.
func podName(set *appsv1.StatefulSet, index int32) string {
	return fmt.Sprintf("%s-%d", set.Name, firstOrdinal(set)+int64(index))
}

func firstOrdinal(set *appsv1.StatefulSet) int64 {
	if set.Spec.Ordinals == nil {
		return 0
	}
	return int64(set.Spec.Ordinals.Start)
}

func maxSurge(d *appsv1.Deployment, count int32) int32 {
	surge, _ := rolloutLimits(d, count)
	return surge
}

// rolloutLimits resolves maxSurge and maxUnavailable for a count.
// It applies the API server's defaults, which a manifest lacks. An invalid value gives 0.
func rolloutLimits(d *appsv1.Deployment, count int32) (surge, unavailable int32) {
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType || count == 0 {
		return 0, 0
	}
	update := cmp.Or(d.Spec.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
	quarter := new(intstr.FromString("25%"))
	surge, unavailable, _ = deployment.ResolveFenceposts(
		cmp.Or(update.MaxSurge, quarter), cmp.Or(update.MaxUnavailable, quarter), count)
	return max(surge, 0), min(unavailable, count)
}
