package scheduling

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

const anyAddress = "0.0.0.0"

type hostPort struct {
	number   int32
	protocol corev1.Protocol
	address  string
}

func (p hostPort) collides(other hostPort) bool {
	return p.number == other.number && p.protocol == other.protocol &&
		(p.address == other.address || p.address == anyAddress || other.address == anyAddress)
}

// hostPorts returns the host ports that a pod uses while it runs. Of the init containers, only sidecars count.
func hostPorts(pod *corev1.Pod) []hostPort {
	var ports []hostPort
	add := func(container *corev1.Container) {
		for _, port := range container.Ports {
			number := port.HostPort
			if pod.Spec.HostNetwork {
				number = port.ContainerPort
			}
			if number > 0 {
				ports = append(ports, hostPort{number, cmp.Or(port.Protocol, corev1.ProtocolTCP), cmp.Or(port.HostIP, anyAddress)})
			}
		}
	}
	for i := range pod.Spec.InitContainers {
		if policy := pod.Spec.InitContainers[i].RestartPolicy; policy != nil && *policy == corev1.ContainerRestartPolicyAlways {
			add(&pod.Spec.InitContainers[i])
		}
	}
	for i := range pod.Spec.Containers {
		add(&pod.Spec.Containers[i])
	}
	return ports
}

// portFilter is the filter for one host port.
type portFilter struct {
	port      hostPort
	taken     []bool
	rejection *Rejection
}

func newPortFilter(port hostPort, sim *simulation) *portFilter {
	f := &portFilter{
		port: port, taken: make([]bool, len(sim.nodes)),
		rejection: &Rejection{Reason: HostPort, Detail: fmt.Sprintf("%d/%s is taken", port.number, port.protocol)},
	}
	for i, n := range sim.nodes {
		f.taken[i] = slices.ContainsFunc(n.ports, port.collides)
	}
	for _, placed := range sim.withPorts {
		f.addPod(placed)
	}
	return f
}

func (f *portFilter) rejects(n *nodeInfo) *Rejection {
	if f.taken[n.index] {
		return f.rejection
	}
	return nil
}

func (f *portFilter) addPod(placed *podInfo) {
	if slices.ContainsFunc(hostPorts(placed.Pod), f.port.collides) {
		f.taken[placed.node.index] = true
	}
}
