package scheduling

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
	// kept holds the existing claims that new replicas reuse, keyed as in [Replica.Kept].
	kept       map[int64][]mountedClaim
	unmodelled []string
}

// ClaimsOf returns the query for a namespace's PersistentVolumeClaims.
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

func (c mountedClaim) reaches(n *nodeInfo) bool {
	return c.volume == nil || volumehelper.CheckNodeAffinity(c.volume, n.Labels) == nil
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

// claimFilter is the filter for one shared claim.
type claimFilter struct {
	mountedClaim
	namespace       string
	onePod, oneNode bool
	// holder is the node on which the claim is in use.
	holder    *nodeInfo
	reachable []bool

	missing, unreachable, taken *Rejection
}

func newClaimFilter(claim mountedClaim, namespace string, sim *simulation) *claimFilter {
	rejection := func(detail string) *Rejection {
		return &Rejection{Reason: Volume, Detail: "claim " + claim.name + " " + detail}
	}
	f := &claimFilter{
		mountedClaim: claim, namespace: namespace, onePod: claim.only(corev1.ReadWriteOncePod), oneNode: claim.only(corev1.ReadWriteOnce),
		missing: rejection("does not exist"), unreachable: rejection("is bound to a volume elsewhere"),
		taken: rejection("is ReadWriteOnce and in use on another node"),
	}
	if f.onePod {
		f.taken = rejection("is ReadWriteOncePod and in use")
	}
	for _, n := range sim.nodes {
		f.reachable = append(f.reachable, claim.reaches(n))
	}
	f.findHolder(sim.podsIn[namespace])
	return f
}

// findHolder finds the node that has the volume.
// It prefers a running pod's node, because a pending pod on another node may never get the volume.
func (f *claimFilter) findHolder(existing []*podInfo) {
	for _, placed := range existing {
		if placed.Status.Phase == corev1.PodRunning && f.mountedBy(placed.Pod) {
			if f.holder != nil && f.holder != placed.node {
				// Running pods mount it on two nodes, so this storage does not enforce ReadWriteOnce.
				f.oneNode = false
			}
			f.holder = placed.node
		}
	}
	for _, placed := range existing {
		f.addPod(placed)
	}
}

func (f *claimFilter) addPod(placed *podInfo) {
	if f.holder == nil && placed.Namespace == f.namespace && f.mountedBy(placed.Pod) {
		f.holder = placed.node
	}
}

func (f *claimFilter) rejects(n *nodeInfo) *Rejection {
	switch {
	case f.claim == nil:
		return f.missing
	case f.holder != nil && f.onePod:
		return f.taken
	case f.holder != nil && f.oneNode && f.holder != n:
		return f.taken
	case !f.reachable[n.index]:
		return f.unreachable
	default:
		return nil
	}
}

func (f *claimFilter) needs([]*nodeInfo) need {
	taken := f.holder != nil && (f.onePod || f.oneNode)
	if f.claim == nil || taken {
		// No new node can help, and an empty In matches none.
		return needOf("claim "+f.name, corev1.LabelHostname, corev1.NodeSelectorOpIn)
	}
	return f.need()
}
