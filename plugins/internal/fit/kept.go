package fit

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// ClaimGaps is how many replicas with no claims may come before the last one that has kept its own.
const ClaimGaps = 100

// Kept returns the claims that wait for the replicas up to a count which have no node yet. The key is
// the replica's place among those. A StatefulSet keeps the claims of the replicas that it removes.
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
	for index, place, gaps := first, int64(0), 0; index < count && gaps < ClaimGaps; index++ {
		claims := r.Shape.Claims(index)
		if len(claims) > 0 && mounted[claims[0].Name] {
			continue
		}
		for i := range claims {
			if claim := existing[claims[i].Name]; claim != nil && claim.Spec.VolumeName != "" && claim.DeletionTimestamp == nil {
				kept[place] = append(kept[place], claim)
			}
		}
		if kept[place] == nil {
			gaps++
		}
		place++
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

// readKept finds the volumes of the kept claims, of which the first so many replicas are wanted.
func (v *volumes) readKept(s *framework.Snapshot, l Load, wanted int64) {
	v.kept = map[int64][]mountedClaim{}
	var known int64
	for place, claims := range l.Replica.Kept(s, l.Target, l.Count) {
		located := len(claims) == len(l.Replica.Shape.Claims(0))
		for _, claim := range claims {
			volume := volumeOf(s, claim)
			v.kept[place], located = append(v.kept[place], mountedClaim{name: claim.Name, claim: claim, volume: volume}), located && volume != nil
		}
		if located {
			known++
		}
	}
	if shape := l.Replica.Shape; known < wanted && shape.Claims != nil && len(shape.Claims(0)) > 0 {
		v.unmodelled = append(v.unmodelled, "where each replica's own volumes can be provisioned and attached")
	}
}

// keptClaims is the filter for the claims of the very replica that is placed next.
type keptClaims struct{ claims []mountedClaim }

func (k *keptClaims) stops(h *host) *Stop {
	for _, kept := range k.claims {
		if !kept.reaches(h) {
			return &Stop{Reason: KeptVolume, Detail: "claim " + kept.name + " is reused, and is bound to a volume elsewhere"}
		}
	}
	return nil
}

func (*keptClaims) note(*resident) {}
