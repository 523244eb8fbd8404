package fit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// mountedClaim is a volume claim that new pods mount.
type mountedClaim struct {
	name string
	// claim is nil when it does not exist, and volume when none is bound or it cannot be read.
	claim  *corev1.PersistentVolumeClaim
	volume *corev1.PersistentVolume
}

type volumes struct {
	claims []mountedClaim
	// kept holds the claims that new replicas find waiting for them, by their place among the new ones.
	kept       map[int64][]mountedClaim
	unmodelled []string
}

// ClaimsOf is the read of a namespace's volume claims.
func ClaimsOf(namespace string) framework.Query {
	return framework.Query{Kind: schema.GroupKind{Kind: "PersistentVolumeClaim"}, Namespace: namespace}
}

func readVolumes(s *framework.Snapshot, t *framework.Target, replica *Replica) *volumes {
	v := &volumes{}
	for _, set := range replica.Pods {
		for _, volume := range set.Pod.Spec.Volumes {
			switch {
			case volume.Ephemeral != nil:
				v.unmodelled = append(v.unmodelled, "where ephemeral volume "+volume.Name+" can be provisioned")
			case volume.PersistentVolumeClaim != nil && !ownedByReplica(volume, t, replica.Shape):
				v.read(s, t.Ref.Namespace, volume.PersistentVolumeClaim.ClaimName)
			}
		}
	}
	return v
}

// ownedByReplica says whether each replica mounts a claim of its own in place of the template's volume.
func ownedByReplica(volume corev1.Volume, t *framework.Target, shape *framework.Shape) bool {
	return shape.Claims != nil && slices.ContainsFunc(shape.Claims(0), func(claim corev1.PersistentVolumeClaim) bool {
		return claim.Name == volume.PersistentVolumeClaim.ClaimName || strings.HasPrefix(claim.Name, volume.Name+"-"+t.Ref.Name+"-")
	})
}

func (v *volumes) read(s *framework.Snapshot, namespace, name string) {
	query := ClaimsOf(namespace)
	query.Name = name
	claim, read := framework.Get[corev1.PersistentVolumeClaim](s, query)
	shared := mountedClaim{name: name, claim: claim, volume: volumeOf(s, claim)}
	if read.State != framework.Absent && shared.volume == nil {
		v.unmodelled = append(v.unmodelled, "which nodes can reach the volume of claim "+name)
	}
	if read.Known() {
		v.claims = append(v.claims, shared)
	}
}

// volumeOf is nil for a claim that is not bound, and where volumes may not be read.
func volumeOf(s *framework.Snapshot, claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolume {
	if claim == nil || claim.Spec.VolumeName == "" {
		return nil
	}
	volume, _ := framework.Get[corev1.PersistentVolume](s, framework.Query{
		Kind: schema.GroupKind{Kind: "PersistentVolume"}, Name: claim.Spec.VolumeName, Optional: true,
	})
	return volume
}

func (c mountedClaim) reaches(h *host) bool {
	return c.volume == nil || volumehelper.CheckNodeAffinity(c.volume, h.Labels) == nil
}

// need is where a new node has to be to reach the volume.
func (c mountedClaim) need() need {
	if c.volume == nil || c.volume.Spec.NodeAffinity == nil {
		return need{}
	}
	return need{about: "the volume of claim " + c.name, anyOf: alternativesOf(c.volume.Spec.NodeAffinity.Required)}
}

func (c mountedClaim) mountedBy(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == c.name
	})
}

// only says whether the claim has this access mode and no other. A bound volume may offer more than was asked for.
func (c mountedClaim) only(mode corev1.PersistentVolumeAccessMode) bool {
	if c.claim == nil {
		return false
	}
	modes := slices.Concat(c.claim.Spec.AccessModes, c.claim.Status.AccessModes)
	return len(modes) > 0 && !slices.ContainsFunc(modes, func(other corev1.PersistentVolumeAccessMode) bool { return other != mode })
}

// claimUse is the filter for one shared claim.
type claimUse struct {
	mountedClaim
	namespace       string
	onePod, oneNode bool
	// holder is the node on which the claim is in use.
	holder    *host
	reachable []bool

	missing, unreachable, taken *Stop
}

func newClaimUse(claim mountedClaim, namespace string, sim *simulation) *claimUse {
	stop := func(detail string) *Stop { return &Stop{Reason: Volume, Detail: "claim " + claim.name + " " + detail} }
	u := &claimUse{
		mountedClaim: claim, namespace: namespace, onePod: claim.only(corev1.ReadWriteOncePod), oneNode: claim.only(corev1.ReadWriteOnce),
		missing: stop("does not exist"), unreachable: stop("is bound to a volume elsewhere"),
		taken: stop("is ReadWriteOnce and in use on another node"),
	}
	if u.onePod {
		u.taken = stop("is ReadWriteOncePod and in use")
	}
	for _, h := range sim.hosts {
		u.reachable = append(u.reachable, claim.reaches(h))
	}
	u.findHolder(sim.residents[namespace])
	return u
}

// findHolder prefers a running pod, since one on another node may be waiting for the volume in vain.
func (u *claimUse) findHolder(residents []*resident) {
	for _, r := range residents {
		if r.Status.Phase == corev1.PodRunning && u.mountedBy(r.Pod) {
			if u.holder != nil && u.holder != r.host {
				// Pods run with it on two nodes, so this storage does not enforce the mode.
				u.oneNode = false
			}
			u.holder = r.host
		}
	}
	for _, r := range residents {
		u.note(r)
	}
}

func (u *claimUse) note(r *resident) {
	if u.holder == nil && r.Namespace == u.namespace && u.mountedBy(r.Pod) {
		u.holder = r.host
	}
}

func (u *claimUse) stops(h *host) *Stop {
	switch {
	case u.claim == nil:
		return u.missing
	case u.holder != nil && (u.onePod || u.oneNode && u.holder != h):
		return u.taken
	case !u.reachable[h.index]:
		return u.unreachable
	default:
		return nil
	}
}

func (u *claimUse) needs([]*host) need {
	if u.claim == nil || u.holder != nil && (u.onePod || u.oneNode) {
		return needOf("claim "+u.name, corev1.LabelHostname, corev1.NodeSelectorOpIn)
	}
	return u.need()
}
