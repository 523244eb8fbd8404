package room

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/afterdeploy"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

func quotasOf(namespace string) framework.Query {
	return framework.Query{Kind: schema.GroupKind{Kind: "ResourceQuota"}, Namespace: namespace}
}

// demand is what a target's new replicas would be charged by the quotas of its namespace.
type demand struct {
	*scheduling.Replica
	// quotas are the namespace's, without any whose scope may or may not match these pods.
	quotas []*corev1.ResourceQuota
	// created counts the pods that exist and are charged already.
	created int64
	// inManifest says that the quotas come from manifests, so nothing is used yet, whatever status they carry.
	inManifest bool

	// ephemeral holds the claims of a replica's generic ephemeral volumes.
	ephemeral []claimSet
	// devices is what the resource claims of a replica are charged.
	devices corev1.ResourceList
	// newClaims holds, for each of the next replicas, the volume claims that do not exist yet.
	// The last entry applies to all later replicas.
	newClaims [][]*corev1.PersistentVolumeClaim
}

type claimSet struct {
	claim *corev1.PersistentVolumeClaim
	count int64
}

// newDemand returns nil for a shape with no pods.
// With eager, it reads classes and claims before it knows whether a quota needs them, which saves a round trip.
func newDemand(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, evidence scheduling.Evidence, eager bool) *demand {
	d := &demand{Replica: scheduling.Admit(s, t, shape, evidence)}
	if d.Size() == 0 {
		return nil
	}
	query := quotasOf(t.Ref.Namespace)
	query.Optional = true
	d.quotas, _ = afterdeploy.List[corev1.ResourceQuota](s, query)
	d.inManifest = len(d.quotas) > 0 && s.Origin(d.quotas[0]) == framework.Manifest
	if !d.inManifest {
		d.created = d.Created(t)
	}
	if !d.DefaultsKnown {
		d.dropQuotas(corev1.ResourceQuotaScopeBestEffort)
	}
	byPriority := func(q *corev1.ResourceQuota) bool { return hasScope(q, corev1.ResourceQuotaScopePriorityClass) }
	if eager || slices.ContainsFunc(d.quotas, byPriority) {
		d.defaultPriority(s)
	}
	d.findEphemeralClaims(s)
	d.devices = corev1.ResourceList{}
	for _, set := range d.Pods {
		specs, _ := scheduling.DeviceClaims(s, set.Pod)
		for _, spec := range specs {
			charge(d.devices, deviceUsage(spec), int64(set.Count))
		}
	}
	if shape.Claims != nil && (eager || d.limitsClaims()) {
		d.findNewClaims(s, t.Ref.Namespace)
	}
	return d
}

// existingReplicas returns the number of whole replicas that exist.
func (d *demand) existingReplicas() int64 { return d.created / d.Size() }

func (d *demand) dropQuotas(scope corev1.ResourceQuotaScope) {
	d.quotas = slices.DeleteFunc(d.quotas, func(quota *corev1.ResourceQuota) bool { return hasScope(quota, scope) })
}

func (d *demand) defaultPriority(s *framework.Snapshot) {
	for _, set := range d.Pods {
		if set.Pod.Spec.PriorityClassName != "" || set.Pod.Spec.Priority != nil {
			continue
		}
		class, known := defaultPriorityClass(s)
		switch {
		case known:
			set.Pod.Spec.PriorityClassName = class
		case d.Sample != nil:
			set.Pod.Spec.PriorityClassName = d.Sample.Spec.PriorityClassName
		default:
			d.dropQuotas(corev1.ResourceQuotaScopePriorityClass)
		}
	}
}

func (d *demand) findEphemeralClaims(s *framework.Snapshot) {
	for _, set := range d.Pods {
		for _, volume := range set.Pod.Spec.Volumes {
			if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
				claim := corev1.PersistentVolumeClaim{Spec: volume.Ephemeral.VolumeClaimTemplate.Spec}
				claim.Name = volume.Name
				d.ephemeral = append(d.ephemeral, claimSet{claim: withStorageClass(s, claim), count: int64(set.Count)})
			}
		}
	}
}

// limitsClaims says whether a quota or a LimitRange restricts volume claims.
func (d *demand) limitsClaims() bool {
	for _, quota := range d.quotas {
		for name := range quota.Spec.Hard {
			if strings.HasSuffix(string(name), "persistentvolumeclaims") || strings.HasSuffix(string(name), "requests.storage") {
				return true
			}
		}
	}
	return slices.ContainsFunc(d.Ranges, func(r *corev1.LimitRange) bool {
		return slices.ContainsFunc(r.Spec.Limits, func(item corev1.LimitRangeItem) bool {
			return item.Type == corev1.LimitTypePersistentVolumeClaim
		})
	})
}

func (d *demand) findNewClaims(s *framework.Snapshot, namespace string) {
	first := d.Shape.Claims(0)
	if len(first) == 0 {
		return
	}
	// This only asks for the default StorageClass, so that it is fetched in the same round as the claims.
	withStorageClass(s, first[0])
	query := scheduling.ClaimsOf(namespace)
	query.MetadataOnly, query.Optional = true, !d.limitsClaims()
	existing, read := s.Objects(query)
	if !read.Known() && read.State != framework.Skipped {
		// The claims may all exist, so charging for them could refuse a count that fits.
		return
	}
	exists := framework.Memo(s, query, func() map[string]bool {
		names := map[string]bool{}
		objects, _ := s.Objects(query)
		for _, claim := range objects {
			names[claim.GetName()] = true
		}
		return names
	})
	for index, gaps := d.existingReplicas(), 0; gaps < scheduling.ClaimGaps && len(d.newClaims) < len(existing)+scheduling.ClaimGaps; index++ {
		var lacking []*corev1.PersistentVolumeClaim
		claims := d.Shape.Claims(scheduling.Clamp(index))
		for _, claim := range claims {
			if !exists[claim.Name] {
				lacking = append(lacking, withStorageClass(s, claim))
			}
		}
		if len(lacking) == len(claims) {
			gaps++
		}
		d.newClaims = append(d.newClaims, lacking)
	}
}

func withStorageClass(s *framework.Snapshot, claim corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if !volumehelper.PersistentVolumeClaimHasClass(&claim) {
		claim.Spec.StorageClassName = new(framework.Memo(s, "default storage class", func() string { return defaultStorageClass(s) }))
	}
	return &claim
}

// costs returns what a quota charges each of the next replicas. The last entry applies to all later ones.
func (d *demand) costs(quota *corev1.ResourceQuota) []corev1.ResourceList {
	common := corev1.ResourceList{}
	for _, set := range d.Pods {
		if countsPod(quota, set.Pod) {
			charge(common, podUsage(set.Pod), int64(set.Count))
		}
	}
	if len(scopesOf(quota)) == 0 {
		charge(common, d.devices, 1)
	}
	for _, set := range d.ephemeral {
		if countsClaim(quota, set.claim) {
			charge(common, claimUsage(set.claim), set.count)
		}
	}
	if len(d.newClaims) == 0 {
		return []corev1.ResourceList{common}
	}
	costs := make([]corev1.ResourceList, len(d.newClaims))
	for i, claims := range d.newClaims {
		costs[i] = common.DeepCopy()
		for _, claim := range claims {
			if countsClaim(quota, claim) {
				charge(costs[i], claimUsage(claim), 1)
			}
		}
	}
	return costs
}
