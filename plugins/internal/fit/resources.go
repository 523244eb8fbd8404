package fit

import (
	"fmt"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
)

// demand is what one pod takes of one resource.
type demand struct {
	amount int64
	// left is what each host has left. The pod sets of a replica share it.
	left []int64
	stop *Stop
	// byDevices says that a node which lacks the resource may serve it through DRA.
	byDevices bool
}

func (d demand) appliesTo(h *host) bool {
	return !d.byDevices || offers(h, corev1.ResourceName(d.stop.Resource))
}

func offers(h *host, name corev1.ResourceName) bool {
	quantity := h.Status.Allocatable[name]
	return !quantity.IsZero()
}

// demands is the filter for a node's resources and its limit on pods.
type demands struct {
	pod  *corev1.Pod
	list []demand
}

func newDemands(pod *corev1.Pod, known *devices, sim *simulation) *demands {
	d := &demands{pod: pod}
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		if quantity := requests[name]; amount(name, quantity) > 0 {
			stop := &Stop{Reason: Resources, Resource: string(name), Detail: fmt.Sprintf("less than %s %s free", quantity.String(), name)}
			d.list = append(d.list, demand{amount: amount(name, quantity), left: sim.leftOf(name), stop: stop, byDevices: known.serve[name]})
		}
	}
	d.list = append(d.list, demand{amount: 1, left: sim.leftOf(corev1.ResourcePods), stop: &Stop{Reason: PodLimit}})
	return d
}

func (d *demands) stops(h *host) *Stop {
	for _, demand := range d.list {
		if demand.left[h.index] < demand.amount && demand.appliesTo(h) {
			return demand.stop
		}
	}
	return nil
}

func (d *demands) note(r *resident) {
	if r.Pod == d.pod {
		for _, demand := range d.list {
			demand.left[r.host.index] -= demand.amount
		}
	}
}

// holds returns how many more such pods the host's resources allow, and the first to run out.
func (d *demands) holds(h *host) (int64, *Stop) {
	least, stop := int64(math.MaxInt32), d.list[0].stop
	for _, demand := range d.list {
		if count := max(demand.left[h.index]/demand.amount, 0); count < least && demand.appliesTo(h) {
			least, stop = count, demand.stop
		}
	}
	return least, stop
}
