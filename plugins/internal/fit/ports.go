package fit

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

// hostPorts returns the ports that a pod keeps on its node. An init container keeps one only as a sidecar.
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

// portUse is the filter for one host port.
type portUse struct {
	port  hostPort
	taken []bool
	stop  *Stop
}

func newPortUse(port hostPort, sim *simulation) *portUse {
	use := &portUse{
		port: port, taken: make([]bool, len(sim.hosts)),
		stop: &Stop{Reason: HostPort, Detail: fmt.Sprintf("%d/%s is taken", port.number, port.protocol)},
	}
	for i, h := range sim.hosts {
		use.taken[i] = slices.ContainsFunc(h.ports, port.collides)
	}
	for _, r := range sim.withPorts {
		use.note(r)
	}
	return use
}

func (u *portUse) stops(h *host) *Stop {
	if u.taken[h.index] {
		return u.stop
	}
	return nil
}

func (u *portUse) note(r *resident) {
	if slices.ContainsFunc(hostPorts(r.Pod), u.port.collides) {
		u.taken[r.host.index] = true
	}
}
