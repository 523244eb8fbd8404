package scheduling

import (
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// resourceRequest is what one pod requests of one resource.
type resourceRequest struct {
	amount int64
	// left is the free amount on each node. All placers of a simulation share the slice.
	left      []int64
	rejection *Rejection
	// byDevices says that a node which lacks the resource may serve it through DRA.
	byDevices bool
}

func (r resourceRequest) appliesTo(n *nodeInfo) bool {
	return !r.byDevices || offers(n, corev1.ResourceName(r.rejection.Resource))
}

func offers(n *nodeInfo, name corev1.ResourceName) bool {
	quantity := n.Status.Allocatable[name]
	return !quantity.IsZero()
}

// resourceFilter is the filter for a node's allocatable resources and its limit on pods.
type resourceFilter struct {
	pod  *corev1.Pod
	list []resourceRequest
}

func newResourceFilter(pod *corev1.Pod, known *devices, sim *simulation) *resourceFilter {
	f := &resourceFilter{pod: pod}
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		if quantity := requests[name]; amount(name, quantity) > 0 {
			rejection := &Rejection{Reason: Resources, Resource: string(name), Detail: fmt.Sprintf("less than %s %s free", quantity.String(), name)}
			f.list = append(f.list, resourceRequest{
				amount: amount(name, quantity), left: sim.leftOf(name), rejection: rejection, byDevices: known.extended[name],
			})
		}
	}
	f.list = append(f.list, resourceRequest{amount: 1, left: sim.leftOf(corev1.ResourcePods), rejection: &Rejection{Reason: PodLimit}})
	return f
}

func (f *resourceFilter) rejects(n *nodeInfo) *Rejection {
	for _, request := range f.list {
		if request.left[n.index] < request.amount && request.appliesTo(n) {
			return request.rejection
		}
	}
	return nil
}

func (f *resourceFilter) addPod(placed *podInfo) {
	if placed.Pod == f.pod {
		for _, request := range f.list {
			request.left[placed.node.index] -= request.amount
		}
	}
}

// roomFor returns how many more such pods fit in the node's resources, and the rejection for the
// first resource to run out.
func (f *resourceFilter) roomFor(n *nodeInfo) (int64, *Rejection) {
	least, rejection := int64(math.MaxInt32), f.list[0].rejection
	for _, request := range f.list {
		if count := max(request.left[n.index]/request.amount, 0); count < least && request.appliesTo(n) {
			least, rejection = count, request.rejection
		}
	}
	return least, rejection
}
