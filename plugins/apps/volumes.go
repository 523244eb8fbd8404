package apps

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func checkSharedVolumes(s *framework.Snapshot, t *framework.Target, w *workload, c *framework.Change) []api.Finding {
	count := countToCheck(t, c)
	if count < 2 {
		return nil
	}
	const remedy = "run one replica, use a ReadWriteMany claim, or give each pod its own with a StatefulSet's volumeClaimTemplates"
	var findings []api.Finding
	for _, name := range sharedClaims(w) {
		claim, _ := framework.Get[corev1.PersistentVolumeClaim](s, framework.Query{
			Kind: schema.GroupKind{Kind: "PersistentVolumeClaim"}, Namespace: w.GetNamespace(), Name: name,
		})
		switch {
		case claim == nil:
		case allowsOnly(claim, corev1.ReadWriteOncePod):
			findings = append(findings, ruleSharedVolume.Raise(remedy,
				"%d replicas share claim %s, which is ReadWriteOncePod: only one of them can run", count, name))
		case allowsOnly(claim, corev1.ReadWriteOnce) && !keptOnOneNode(&w.template.Spec):
			findings = append(findings, ruleSharedVolume.Raise(remedy,
				"%d replicas share claim %s, which is ReadWriteOnce: pods on a second node cannot attach it", count, name))
		}
	}
	return findings
}

func sharedClaims(w *workload) []string {
	var names []string
	for i := range w.template.Spec.Volumes {
		volume := &w.template.Spec.Volumes[i]
		// A StatefulSet's claim template replaces the volume of the same name.
		replaced := w.statefulSet != nil && slices.ContainsFunc(w.statefulSet.Spec.VolumeClaimTemplates,
			func(template corev1.PersistentVolumeClaim) bool { return template.Name == volume.Name })
		source := volume.PersistentVolumeClaim
		if source == nil || replaced {
			continue
		}
		if source.ClaimName != "" && !slices.Contains(names, source.ClaimName) {
			names = append(names, source.ClaimName)
		}
	}
	return names
}

// allowsOnly says whether mode is the claim's only access mode.
// It prefers the modes in the status, because a bound volume may offer more than the claim asked for.
func allowsOnly(claim *corev1.PersistentVolumeClaim, mode corev1.PersistentVolumeAccessMode) bool {
	modes := claim.Status.AccessModes
	if len(modes) == 0 {
		modes = claim.Spec.AccessModes
	}
	return len(modes) == 1 && modes[0] == mode
}

func keptOnOneNode(spec *corev1.PodSpec) bool {
	if spec.NodeName != "" || spec.NodeSelector[corev1.LabelHostname] != "" {
		return true
	}
	return spec.Affinity != nil && spec.Affinity.PodAffinity != nil &&
		slices.ContainsFunc(spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution,
			func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == corev1.LabelHostname })
}
