package apps

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

func (plugin) Redirects(kind schema.GroupKind) bool { return kind == pods.Kind }

// Redirect leads from a pod to the highest of its controllers that has a count.
func (plugin) Redirect(s *framework.Snapshot, object framework.Object) (*framework.Target, string, error) {
	pod := framework.As[corev1.Pod](s, object)
	chain := ancestors(s, object)
	if pod == nil || len(chain) == 0 {
		return nil, "", fmt.Errorf("pod/%s has no controller, so no replica count applies to it", object.GetName())
	}
	for _, owner := range slices.Backward(chain) {
		if t := targetRunning(s, owner.object, pod); t != nil {
			return t, fmt.Sprintf("pod/%s belongs to %s%s", pod.Name, t, revisionNote(s, chain, pod)), nil
		}
	}
	top := chain[len(chain)-1]
	switch {
	case top.read.Err != nil:
		return nil, "", fmt.Errorf("pod/%s belongs to %s, which could not be read: %w", pod.Name, top, top.read.Err)
	case top.object == nil:
		return nil, "", fmt.Errorf("pod/%s belongs to %s, which no longer exists", pod.Name, top)
	}
	return nil, "", fmt.Errorf("pod/%s belongs to %s, which has no replica count", pod.Name, top)
}

// targetRunning returns the object's one target, or that one of its components which has the pod.
func targetRunning(s *framework.Snapshot, object framework.Object, pod *corev1.Pod) *framework.Target {
	if object == nil {
		return nil
	}
	targets := s.Targets(object)
	if len(targets) == 1 {
		return targets[0]
	}
	for _, t := range targets {
		owned, _ := t.Kind.Pods(s, t)
		if slices.ContainsFunc(owned, func(other *corev1.Pod) bool { return other.UID == pod.UID }) {
			return t
		}
	}
	return nil
}

func revisionNote(s *framework.Snapshot, chain []ancestor, pod *corev1.Pod) string {
	for _, owner := range chain {
		w := workloadOf(owner.object)
		if w == nil {
			continue
		}
		for _, r := range historyOf(s, w) {
			if r.runs(pod) && r.IsCurrent {
				return fmt.Sprintf(" and runs %s (%s), the current one", r, r.Name)
			} else if r.runs(pod) {
				return fmt.Sprintf(" and runs %s (%s), an older one", r, r.Name)
			}
		}
	}
	if len(chain) > 1 {
		return ", through " + chain[0].String()
	}
	return ""
}
