package apps

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/stuckpods"
)

// Pods filters by owner reference as well as by selector, because selectors may overlap.
func (plugin) Pods(s *framework.Snapshot, t *framework.Target) ([]*corev1.Pod, framework.Read) {
	return ownedPods(s, workloadOf(t.Object), t.Selector)
}

func ownedPods(s *framework.Snapshot, w *workload, selector string) ([]*corev1.Pod, framework.Read) {
	if w == nil || !hasStatus(s, w.Object) {
		return nil, framework.Read{State: framework.Skipped}
	}
	selected, read := pods.Selected(s, w.GetNamespace(), selector)
	if w.deployment == nil {
		return slices.DeleteFunc(selected, func(pod *corev1.Pod) bool { return !metav1.IsControlledBy(pod, w) }), read
	}
	sets, _ := s.Objects(framework.Query{
		Kind: replicaSetKind, Namespace: w.GetNamespace(), Labels: selector,
		Optional: true, Detail: w.settled() && len(selected) <= int(w.current),
	})
	ours := map[types.UID]bool{}
	for _, set := range sets {
		ours[set.GetUID()] = metav1.IsControlledBy(set, w)
	}
	return slices.DeleteFunc(selected, func(pod *corev1.Pod) bool {
		owner := metav1.GetControllerOfNoCopy(pod)
		if owner == nil {
			return true
		}
		if isOurs, seen := ours[owner.UID]; seen {
			return !isOurs
		}
		// The ReplicaSet is gone, not seen yet or not readable, so match it by name.
		return owner.Name != w.GetName()+"-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	}), read
}

// checkAvailability reports ready pods that were still waiting out minReadySeconds when a wait timed out.
func checkAvailability(s *framework.Snapshot, w *workload) []api.Finding {
	due := s.Now.Add(time.Duration(w.minReadySeconds) * time.Second)
	if w.minReadySeconds <= 0 || w.available >= min(w.ready, w.desired()) || !s.Overdue(due) {
		return nil
	}
	return []api.Finding{stuckpods.RuleNotReady.Raise("give them more time, with a longer --timeout",
		"%d of %d ready pods are not available yet: minReadySeconds is %d", w.ready-w.available, w.ready, w.minReadySeconds)}
}
