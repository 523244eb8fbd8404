package plan

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/owners"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

var podKind = schema.GroupKind{Kind: "Pod"}

// targetOfPod returns the highest of a pod's controllers that has a count, and a note on how the pod belongs to it.
func targetOfPod(s *framework.Snapshot, pod framework.Object) (*framework.Target, string, error) {
	name, chain := "pod/"+pod.GetName(), owners.Chain(s, pod)
	if len(chain) == 0 {
		return nil, "", fmt.Errorf("%s has no controller, so no replica count applies to it", name)
	}
	for _, owner := range slices.Backward(chain) {
		if t := targetWithPod(s, owner.Targets(s), pod); t != nil {
			return t, fmt.Sprintf("%s belongs to %s%s", name, t, revisionNote(s, chain, pod)), nil
		}
	}
	switch top := chain[len(chain)-1]; {
	case top.Read.Err != nil:
		return nil, "", fmt.Errorf("%s belongs to %s, which could not be read: %w", name, top, top.Read.Err)
	case top.Object == nil:
		return nil, "", fmt.Errorf("%s belongs to %s, which no longer exists", name, top)
	default:
		return nil, "", fmt.Errorf("%s belongs to %s, which has no replica count", name, top)
	}
}

// targetWithPod returns the only target, or among several components the one that owns the pod.
func targetWithPod(s *framework.Snapshot, targets []*framework.Target, pod framework.Object) *framework.Target {
	if len(targets) == 1 {
		return targets[0]
	}
	for _, t := range targets {
		owned, _ := t.Kind.Pods(s, t)
		if slices.ContainsFunc(owned, func(other *corev1.Pod) bool { return other.UID == pod.GetUID() }) {
			return t
		}
	}
	return nil
}

func revisionNote(s *framework.Snapshot, chain []owners.Owner, pod framework.Object) string {
	// A revision is the pod's ReplicaSet, or the ControllerRevision that its label names.
	name := cmp.Or(pod.GetLabels()[appsv1.ControllerRevisionHashLabelKey], chain[0].Name)
	for _, owner := range chain {
		for _, t := range owner.Targets(s) {
			all := revisions(s, t)
			if i := slices.IndexFunc(all, func(r api.Revision) bool { return r.Name == name }); i >= 0 {
				which := "an older one"
				if all[i].IsCurrent {
					which = "the current one"
				}
				return fmt.Sprintf(" and runs revision %d (%s), %s", all[i].Revision, name, which)
			}
		}
	}
	if len(chain) > 1 {
		return ", through " + chain[0].String()
	}
	return ""
}

func revisions(s *framework.Snapshot, t *framework.Target) []api.Revision {
	if historian, ok := t.Kind.(framework.Historian); ok {
		return historian.Revisions(s, t)
	}
	return nil
}
