package dynamo

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

const (
	leaderRole       = "leader"
	workerRole       = "worker"
	defaultNodeCount = 2
)

// component is one component, whichever version and kind it was read from.
type component struct {
	componentSpec
	// path leads to the component in its object.
	path []string
	// isListEntry says that the component is a list entry, as in v1beta1.
	isListEntry bool
	// optsIn says that the component enables scalingAdapter, so that an adapter owns its count.
	optsIn bool
	// labels select the component's pods.
	labels map[string]string
	// status is nil until the operator has reported on the component.
	status *componentStatus
	// unseen says that the status is older than the spec.
	unseen bool
}

func (m *component) field(path ...string) []string { return slices.Concat(m.path, path) }

func (m *component) replicas() int32 { return ptr.Deref(m.Replicas, 1) }

func (m *component) componentType() string { return cmp.Or(m.Type, m.ComponentType) }

func (m *component) mayBeMultinode() bool {
	return slices.Contains([]string{"worker", "prefill", "decode"}, m.componentType())
}

// nodeCount is the number of pods in one instance.
func (m *component) nodeCount() int32 {
	if m.Multinode == nil {
		return 1
	}
	return ptr.Deref(m.Multinode.NodeCount, defaultNodeCount)
}

// hasOnlyNodePods says whether an instance is exactly nodeCount pods. Other roles, an engine group and an InterPod GPU
// memory service each add more.
func (m *component) hasOnlyNodePods() bool {
	otherRoles := m.Multinode == nil && len(m.Roles) > 0
	return !otherRoles && m.EngineGroup == nil && m.Experimental.GPUMemoryService.Mode != "InterPod"
}

// minAvailable returns the lowest count above zero, and the field that sets it.
func (m *component) minAvailable() (int32, string) {
	switch override := m.ProviderOverride.Value; {
	case override.MinAvailable != nil:
		return *override.MinAvailable, "providerOverride.value.minAvailable"
	case override.Spec.MinAvailable != nil:
		return *override.Spec.MinAvailable, "providerOverride.value.spec.minAvailable"
	default:
		return ptr.Deref(m.MinAvailable, 1), "minAvailable"
	}
}

func (m *component) belowMinAvailable(count int32) bool {
	minimum, _ := m.minAvailable()
	return count > 0 && count < minimum
}

// isEndpointPicker says that the component is an endpoint picker, which runs exactly once.
func (m *component) isEndpointPicker() bool { return m.componentType() == "epp" && m.EPPConfig != nil }

// podsOfRole returns the pods that a role has in one instance of a multinode component.
func (m *component) podsOfRole(role string) (pods int32, known bool) {
	switch role {
	case leaderRole:
		return 1, true
	case workerRole:
		return m.nodeCount() - 1, true
	default:
		return 0, false
	}
}

func (m *component) roleNames() []string {
	if m.Multinode != nil {
		return []string{leaderRole, workerRole}
	}
	names := make([]string, len(m.Roles))
	for i, role := range m.Roles {
		names[i] = role.Name
	}
	return names
}

// layout formats a count of multinode instances, such as "2 × 8 = 16 pods (2 leaders, 14 workers)".
func (m *component) layout(count int32) string {
	instances, nodes := int64(count), int64(m.nodeCount())
	return fmt.Sprintf("%d × %d = %s (%s, %s)", instances, nodes, phrase.Count(instances*nodes, "pod"),
		phrase.Count(instances, leaderRole), phrase.Count(instances*(nodes-1), workerRole))
}

// ready returns readyReplicas, or else availableReplicas: which of them is set depends on the child workload's kind.
func (s *componentStatus) ready() int32 {
	return ptr.Deref(s.ReadyReplicas, ptr.Deref(s.AvailableReplicas, 0))
}
