package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// cluster is today's nodes with the pods that were read. Targets share it, so a simulation changes only a fork.
type cluster struct {
	hosts []*host
	// residents are the pods that hold a place on a node, by namespace.
	residents map[string][]*resident
	// averse are those of them that have required anti-affinity.
	averse []*resident
}

// host is a node with what its pods leave of it.
type host struct {
	*corev1.Node
	index       int
	free        amounts
	ports       []hostPort
	terminating int
}

// resident is a pod on a host.
type resident struct {
	*corev1.Pod
	host      *host
	aversions []term
}

// amounts are resources in the scheduler's units: thousandths for cpu, else whole ones.
type amounts map[corev1.ResourceName]int64

func amount(name corev1.ResourceName, quantity resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

func newCluster(nodes []*corev1.Node, all []*corev1.Pod) *cluster {
	c := &cluster{residents: map[string][]*resident{}}
	byName := make(map[string]*host, len(nodes))
	for i, node := range nodes {
		h := &host{Node: node, index: i, free: amounts{}}
		for name, quantity := range node.Status.Allocatable {
			h.free[name] = amount(name, quantity)
		}
		c.hosts = append(c.hosts, h)
		byName[node.Name] = h
	}
	requests := corev1.ResourceList{}
	for _, pod := range all {
		h := byName[pod.Spec.NodeName]
		if h == nil || pods.Finished(pod) {
			continue
		}
		requests = resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{Reuse: requests, UseStatusResources: true})
		h.take(pod, requests)
		c.house(&resident{Pod: pod, host: h, aversions: aversions(pod)})
	}
	return c
}

func (c *cluster) house(r *resident) {
	c.residents[r.Namespace] = append(c.residents[r.Namespace], r)
	if len(r.aversions) > 0 {
		c.averse = append(c.averse, r)
	}
}

// fork returns a copy that may house further pods.
func (c *cluster) fork() *cluster {
	forked := &cluster{hosts: c.hosts, residents: make(map[string][]*resident, len(c.residents)), averse: slices.Clip(c.averse)}
	for namespace, residents := range c.residents {
		forked.residents[namespace] = slices.Clip(residents)
	}
	return forked
}

func (h *host) take(pod *corev1.Pod, requests corev1.ResourceList) {
	h.free[corev1.ResourcePods]--
	for name, quantity := range requests {
		h.free[name] -= amount(name, quantity)
	}
	h.ports = append(h.ports, hostPorts(pod)...)
	if pod.DeletionTimestamp != nil {
		h.terminating++
	}
}
