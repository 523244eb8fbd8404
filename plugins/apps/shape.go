package apps

import (
	"fmt"
	"math"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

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

// nextTemplate is what new pods are made from. A paused Deployment keeps to the revision that runs.
func nextTemplate(s *framework.Snapshot, w *workload) *corev1.PodTemplateSpec {
	if w.deployment != nil && w.deployment.Spec.Paused && w.mixed() {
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
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType || count == 0 {
		return 0
	}
	return share(rollingUpdate(d).MaxSurge, count, true)
}

func maxUnavailable(d *appsv1.Deployment, count int32) int32 {
	unavailable := share(rollingUpdate(d).MaxUnavailable, count, false)
	if unavailable == 0 && maxSurge(d, count) == 0 {
		unavailable = 1
	}
	return min(unavailable, count)
}

func rollingUpdate(d *appsv1.Deployment) appsv1.RollingUpdateDeployment {
	if d.Spec.Strategy.RollingUpdate == nil {
		return appsv1.RollingUpdateDeployment{}
	}
	return *d.Spec.Strategy.RollingUpdate
}

// share resolves a number or a percentage of the count, by default 25%. One that is invalid gives 0.
func share(value *intstr.IntOrString, count int32, roundUp bool) int32 {
	resolved, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(value, intstr.FromString("25%")), int(count), roundUp)
	return int32(max(0, min(resolved, math.MaxInt32)))
}
