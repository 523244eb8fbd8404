package apps

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// Pods goes by owner, since selectors may overlap.
func (plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	return ownedPods(s, workloadOf(t.Object))
}

func ownedPods(s *framework.Snapshot, w *workload) ([]*corev1.Pod, framework.Read) {
	if w == nil || !hasStatus(s, w.Object) {
		return nil, framework.Read{State: framework.Skipped}
	}
	selected, read := pods.Selected(s, w.GetNamespace(), w.selectorText())
	if w.deployment == nil {
		return slices.DeleteFunc(selected, func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, w) }), read
	}
	ours := map[types.UID]bool{}
	if !s.Brief || !w.settled() || len(selected) > int(w.current) {
		sets, _ := selectedReplicaSets(s, w, true)
		for _, set := range sets {
			ours[set.UID] = metav1.IsControlledBy(set, w)
		}
	}
	return slices.DeleteFunc(selected, func(pod *corev1.Pod) bool {
		owner := metav1.GetControllerOfNoCopy(pod)
		if owner == nil {
			return true
		}
		if isOurs, seen := ours[owner.UID]; seen {
			return !isOurs
		}
		// The ReplicaSet is gone, not seen yet or not readable, which leaves its name to go by.
		return owner.Name != w.GetName()+"-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}), read
}

func selectedReplicaSets(s *framework.Snapshot, w *workload, optional bool) ([]*appsv1.ReplicaSet, framework.Read) {
	return framework.List[appsv1.ReplicaSet](s, framework.Query{
		Kind: replicaSetKind, Namespace: w.GetNamespace(), Labels: w.selectorText(), Optional: optional,
	})
}
