package harness

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// PoolKey is the label and the NoSchedule taint of a test's own nodes. Its value is the test's namespace.
const PoolKey = "testbed/pool"

// AddNode adds a node that only pods with OnOwnNodes can use, and returns its name once it is ready.
// Mark the test LocalOnly.
func (h *H) AddNode(zone, cpu, memory string, edits ...func(*corev1.Node)) string {
	h.Helper()
	node := testbed.Node(h.Namespace+"-"+rand.String(4), zone, cpu, memory)
	node.Labels[PoolKey] = h.Namespace
	node.Spec.Taints = []corev1.Taint{{Key: PoolKey, Value: h.Namespace, Effect: corev1.TaintEffectNoSchedule}}
	for _, edit := range edits {
		edit(node)
	}
	nodes := h.Client.CoreV1().Nodes()
	_, err := nodes.Create(h.Context(), node, metav1.CreateOptions{})
	h.Must(err)
	h.deleteAtEnd(nodes.Delete, node.Name)
	if node.Labels[StateLabel] == "manual" {
		return node.Name
	}
	h.Eventually("node "+node.Name+" to be ready", func() bool {
		live, err := nodes.Get(h.Context(), node.Name, metav1.GetOptions{})
		return err == nil && testbed.TakesPods(live)
	})
	return node.Name
}

// OnOwnNodes is the PodOption that confines pods to the nodes of AddNode.
func (h *H) OnOwnNodes(pod *corev1.PodTemplateSpec) {
	pod.Spec.NodeSelector = map[string]string{PoolKey: h.Namespace}
	pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: PoolKey, Value: h.Namespace})
}
