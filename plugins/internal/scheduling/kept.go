package scheduling

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ClaimGaps ends the search for kept claims: it stops after this many replicas that have none.
const ClaimGaps = 100

// Kept returns the existing claims that the unscheduled replicas of a count would reuse, as a StatefulSet keeps the
// claims of the replicas that it removes. The key is the replica's position among the unscheduled ones.
func (r *Replica) Kept(s *framework.Snapshot, t *framework.Target, count int32) map[int64][]*corev1.PersistentVolumeClaim {
	if r.Shape.Claims == nil || r.Size() != 1 {
		return nil
	}
	existing, mounted := claimsByName(s, t.Ref.Namespace), map[string]bool{}
	for _, pod := range r.Own {
		for _, volume := range pod.Spec.Volumes {
			if source := volume.PersistentVolumeClaim; source != nil && holdsNode(pod) {
				mounted[source.ClaimName] = true
			}
		}
	}
	first := int32(0)
	if len(mounted) == 0 {
		first = Clamp(r.count(t.Replicas.Ready, holdsNode))
	}
	kept := map[int64][]*corev1.PersistentVolumeClaim{}
	for index, position, gaps := first, int64(0), 0; index < count && gaps < ClaimGaps; index++ {
		claims := r.Shape.Claims(index)
		if len(claims) > 0 && mounted[claims[0].Name] {
			continue
		}
		for i := range claims {
			if claim := existing[claims[i].Name]; claim != nil && claim.Spec.VolumeName != "" && claim.DeletionTimestamp == nil {
				kept[position] = append(kept[position], claim)
			}
		}
		if kept[position] == nil {
			gaps++
		}
		position++
	}
	return kept
}

func holdsNode(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil }

func claimsByName(s *framework.Snapshot, namespace string) map[string]*corev1.PersistentVolumeClaim {
	query := ClaimsOf(namespace)
	query.Optional = true
	return framework.Memo(s, query, func() map[string]*corev1.PersistentVolumeClaim {
		claims, _ := framework.List[corev1.PersistentVolumeClaim](s, query)
		byName := make(map[string]*corev1.PersistentVolumeClaim, len(claims))
		for _, claim := range claims {
			byName[claim.Name] = claim
		}
		return byName
	})
}

// readKept reads the volumes of the kept claims.
// It notes as unmodelled that some of the wanted replicas have no known volume.
func (v *volumes) readKept(s *framework.Snapshot, l Load, wanted int64) {
	v.kept = map[int64][]mountedClaim{}
	var known int64
	for position, claims := range l.Replica.Kept(s, l.Target, l.Count) {
		located := len(claims) == len(l.Replica.Shape.Claims(0))
		for _, claim := range claims {
			volume := volumeOf(s, claim)
			v.kept[position] = append(v.kept[position], mountedClaim{name: claim.Name, claim: claim, volume: volume})
			located = located && volume != nil
		}
		if located {
			known++
		}
	}
	if shape := l.Replica.Shape; known < wanted && shape.Claims != nil && len(shape.Claims(0)) > 0 {
		v.unmodelled = append(v.unmodelled, "where each replica's own volumes can be provisioned and attached")
	}
}

// keptClaimFilter is the filter for the kept claims of the replica that is placed next.
type keptClaimFilter struct{ claims []mountedClaim }

func (k *keptClaimFilter) rejects(n *nodeInfo) *Rejection {
	for _, kept := range k.claims {
		if !kept.reaches(n) {
			return &Rejection{Reason: KeptVolume, Detail: "claim " + kept.name + " is reused, and is bound to a volume elsewhere"}
		}
	}
	return nil
}

func (*keptClaimFilter) addPod(*podInfo) {}
