package scheduling

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// cluster is today's nodes with the pods that were read. Targets share it, so a simulation changes only a fork.
type cluster struct {
	nodes []*nodeInfo
	// podsIn holds the pods that are bound to a node, by namespace.
	podsIn map[string][]*podInfo
	// withAntiAffinity holds the bound pods that have required anti-affinity.
	withAntiAffinity []*podInfo
}

// nodeInfo is a node with what its pods leave free. index is its position in the cluster's nodes.
type nodeInfo struct {
	*corev1.Node
	index       int
	free        amounts
	ports       []hostPort
	terminating int
}

// podInfo is a pod with its node and its parsed anti-affinity terms.
type podInfo struct {
	*corev1.Pod
	node              *nodeInfo
	antiAffinityTerms []term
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
	c := &cluster{podsIn: map[string][]*podInfo{}}
	byName := make(map[string]*nodeInfo, len(nodes))
	for i, node := range nodes {
		n := &nodeInfo{Node: node, index: i, free: amounts{}}
		for name, quantity := range node.Status.Allocatable {
			n.free[name] = amount(name, quantity)
		}
		c.nodes = append(c.nodes, n)
		byName[node.Name] = n
	}
	requests := corev1.ResourceList{}
	for _, pod := range all {
		n := byName[pod.Spec.NodeName]
		if n == nil || pods.Finished(pod) {
			continue
		}
		requests = resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{Reuse: requests, UseStatusResources: true})
		n.take(pod, requests)
		c.addPod(&podInfo{Pod: pod, node: n, antiAffinityTerms: antiAffinityTerms(pod)})
	}
	return c
}

func (c *cluster) addPod(placed *podInfo) {
	c.podsIn[placed.Namespace] = append(c.podsIn[placed.Namespace], placed)
	if len(placed.antiAffinityTerms) > 0 {
		c.withAntiAffinity = append(c.withAntiAffinity, placed)
	}
}

// fork returns a copy to which pods can be added without changing c.
func (c *cluster) fork() *cluster {
	forked := &cluster{nodes: c.nodes, podsIn: make(map[string][]*podInfo, len(c.podsIn)), withAntiAffinity: slices.Clip(c.withAntiAffinity)}
	for namespace, existing := range c.podsIn {
		forked.podsIn[namespace] = slices.Clip(existing)
	}
	return forked
}

func (n *nodeInfo) take(pod *corev1.Pod, requests corev1.ResourceList) {
	n.free[corev1.ResourcePods]--
	for name, quantity := range requests {
		n.free[name] -= amount(name, quantity)
	}
	n.ports = append(n.ports, hostPorts(pod)...)
	if pod.DeletionTimestamp != nil {
		n.terminating++
	}
}
