package apps

import (
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/pods"
)

// indexOf returns a pod's ordinal, counted from the StatefulSet's first.
// It is negative for a pod that is not one of the set's replicas.
func indexOf(set *appsv1.StatefulSet, pod string) int64 {
	ordinal, err := strconv.ParseInt(strings.TrimPrefix(pod, set.Name+"-"), 10, 64)
	if err != nil {
		return -1
	}
	return ordinal - firstOrdinal(set)
}

// orderBlocker returns the pod that an OrderedReady StatefulSet waits for: the unready one with the lowest ordinal
// within the count. It returns nil for any other workload, and w may be nil.
func (w *workload) orderBlocker(owned []*corev1.Pod) *corev1.Pod {
	if w == nil || w.statefulSet == nil || w.statefulSet.Spec.PodManagementPolicy == appsv1.ParallelPodManagement {
		return nil
	}
	var blocker *corev1.Pod
	lowest := int64(w.desired())
	for _, pod := range owned {
		if index := indexOf(w.statefulSet, pod.Name); index >= 0 && index < lowest && !pods.Ready(pod) {
			blocker, lowest = pod, index
		}
	}
	return blocker
}

func deletesClaims(set *appsv1.StatefulSet) bool {
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

// removedRange names the pods that a scale-down removes. With a claim template's prefix, it names their claims.
func removedRange(set *appsv1.StatefulSet, prefix string, c *framework.Change) string {
	first, last := prefix+podName(set, c.To), prefix+podName(set, c.From-1)
	switch c.From - c.To {
	case 1:
		return first
	case 2:
		return first + ", " + last
	}
	return first + " to " + last
}

func removedClaims(set *appsv1.StatefulSet, c *framework.Change) string {
	var spans []string
	for i := range set.Spec.VolumeClaimTemplates {
		spans = append(spans, removedRange(set, set.Spec.VolumeClaimTemplates[i].Name+"-", c))
	}
	return strings.Join(spans, ", ")
}

func checkDeletedVolumes(s *framework.Snapshot, w *workload, c *framework.Change) []api.Finding {
	set := w.statefulSet
	if set == nil || !c.Shrinks() || !deletesClaims(set) || len(set.Spec.VolumeClaimTemplates) == 0 {
		return nil
	}
	remedy := phrase.PatchOr(s, set, "to keep the claims",
		`{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenScaled":"Retain"}}}`, "set whenScaled: Retain first")
	finding := ruleDeletesVolumes.Raise(remedy, "%s has whenScaled: Delete, so going from %d to %d deletes the volume claims of the pods that go: %s",
		w, c.From, c.To, removedClaims(set, c))
	return []api.Finding{s.Place(set, finding, "spec", "persistentVolumeClaimRetentionPolicy", "whenScaled")}
}

func explainRemoval(w *workload, c *framework.Change) []api.Section {
	set := w.statefulSet
	if set == nil || !c.Shrinks() {
		return nil
	}
	lines := []string{"pods removed: " + removedRange(set, "", c)}
	if claims := removedClaims(set, c); claims != "" && deletesClaims(set) {
		lines = append(lines, "claims deleted: "+claims)
	} else if claims != "" {
		lines = append(lines, "claims kept, and used again by a later scale-up: "+claims)
	}
	return []api.Section{{Title: fmt.Sprintf("Going from %d to %d", c.From, c.To), Lines: lines}}
}
