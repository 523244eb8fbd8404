package vpa

import (
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/autoscaling"
)

// Resize does what the VPA's admission controller does to a new pod.
func (plugin) Resize(s *framework.Snapshot, t *framework.Target, spec *corev1.PodSpec) {
	vpa := autoscaling.ActiveVPA(s, t)
	if vpa == nil {
		return
	}
	for _, recommendation := range vpa.Status.Recommendation.Containers {
		for i := range spec.Containers {
			if container := &spec.Containers[i]; container.Name == recommendation.ContainerName {
				resize(&container.Resources, vpa.Policy(container.Name), recommendation.Target)
			}
		}
	}
}

func resize(resources *corev1.ResourceRequirements, policy autoscaling.ContainerPolicy, recommended corev1.ResourceList) {
	for name, request := range recommended {
		if !policy.Controls(name) {
			continue
		}
		if least, set := policy.MinAllowed[name]; set && request.Cmp(least) < 0 {
			request = least
		}
		if most, set := policy.MaxAllowed[name]; set && request.Cmp(most) > 0 {
			request = most
		}
		switch limit, limited := resources.Limits[name]; {
		case limited && policy.ControlledValues != "RequestsOnly":
			resources.Limits[name] = proportional(limit, resources.Requests[name], request)
		case limited && request.Cmp(limit) > 0:
			request = limit
		}
		if resources.Requests == nil {
			resources.Requests = corev1.ResourceList{}
		}
		resources.Requests[name] = request
	}
}

// proportional returns the limit that keeps its ratio to the request. A missing request equals the limit.
func proportional(limit, oldRequest, newRequest resource.Quantity) resource.Quantity {
	if oldRequest.IsZero() {
		return newRequest
	}
	const largestMilli = 1 << 62
	milli := math.Round(limit.AsApproximateFloat64() / oldRequest.AsApproximateFloat64() * newRequest.AsApproximateFloat64() * 1000)
	return *resource.NewMilliQuantity(int64(min(milli, largestMilli)), limit.Format)
}
