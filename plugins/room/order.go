package room

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deployed"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
)

func quotasOf(namespace string) framework.Query {
	return framework.Query{Kind: schema.GroupKind{Kind: "ResourceQuota"}, Namespace: namespace}
}

// order is what a target's further replicas will ask of admission.
type order struct {
	*fit.Replica
	// quotas are those of the namespace, less any of which it is not known whether they count these pods.
	quotas []*corev1.ResourceQuota
	// created counts the pods that exist and are charged already.
	created int64
	// inManifest says that the quotas come from manifests, so nothing is used yet, whatever status they carry.
	inManifest bool

	// ephemeral are the claims that the pods of a replica bring along.
	ephemeral []claimSet
	// next holds the claims that each of the next replicas lacks: one that returns
	// finds its old ones. All later replicas lack what the last of them does.
	next [][]*corev1.PersistentVolumeClaim
}

type claimSet struct {
	claim *corev1.PersistentVolumeClaim
	count int64
}

// newOrder returns nil for a shape with no pods. An eager order makes its reads
// without waiting to see whether a quota needs them, which saves a round trip.
func newOrder(s *framework.Snapshot, t *framework.Target, shape *framework.Shape, own []*corev1.Pod, eager bool) *order {
	o := &order{Replica: fit.Admit(s, t, shape, own)}
	if o.Size() == 0 {
		return nil
	}
	query := quotasOf(t.Ref.Namespace)
	query.Optional = true
	o.quotas, _ = deployed.List[corev1.ResourceQuota](s, query)
	o.inManifest = len(o.quotas) > 0 && s.Origin(o.quotas[0]) == framework.Manifest
	if !o.inManifest {
		o.created = o.Created(t)
	}
	if !o.DefaultsKnown {
		o.dropQuotas(corev1.ResourceQuotaScopeBestEffort)
	}
	if eager || slices.ContainsFunc(o.quotas, func(q *corev1.ResourceQuota) bool { return hasScope(q, corev1.ResourceQuotaScopePriorityClass) }) {
		o.defaultPriority(s)
	}
	o.findEphemeralClaims(s)
	if shape.Claims != nil && (eager || o.limitsClaims()) {
		o.findNextClaims(s, t.Ref.Namespace)
	}
	return o
}

// have returns the number of whole replicas that exist.
func (o *order) have() int64 { return o.created / o.Size() }

func (o *order) dropQuotas(scope corev1.ResourceQuotaScope) {
	o.quotas = slices.DeleteFunc(o.quotas, func(quota *corev1.ResourceQuota) bool { return hasScope(quota, scope) })
}

func (o *order) defaultPriority(s *framework.Snapshot) {
	for _, set := range o.Pods {
		if set.Pod.Spec.PriorityClassName != "" {
			continue
		}
		class, known := defaultPriorityClass(s)
		switch {
		case known:
			set.Pod.Spec.PriorityClassName = class
		case o.Sample != nil:
			set.Pod.Spec.PriorityClassName = o.Sample.Spec.PriorityClassName
		default:
			o.dropQuotas(corev1.ResourceQuotaScopePriorityClass)
		}
	}
}

func (o *order) findEphemeralClaims(s *framework.Snapshot) {
	for _, set := range o.Pods {
		for _, volume := range set.Pod.Spec.Volumes {
			if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
				claim := corev1.PersistentVolumeClaim{Spec: volume.Ephemeral.VolumeClaimTemplate.Spec}
				claim.Name = volume.Name
				o.ephemeral = append(o.ephemeral, claimSet{claim: withClass(s, claim), count: int64(set.Count)})
			}
		}
	}
}

func (o *order) limitsClaims() bool {
	for _, quota := range o.quotas {
		for name := range quota.Spec.Hard {
			if strings.HasSuffix(string(name), "persistentvolumeclaims") || strings.HasSuffix(string(name), "requests.storage") {
				return true
			}
		}
	}
	return slices.ContainsFunc(o.Ranges, func(r *corev1.LimitRange) bool {
		return slices.ContainsFunc(r.Spec.Limits, func(item corev1.LimitRangeItem) bool { return item.Type == corev1.LimitTypePersistentVolumeClaim })
	})
}

// claimGaps is how many replicas with no claims may come before the last one that has kept its own.
const claimGaps = 100

func (o *order) findNextClaims(s *framework.Snapshot, namespace string) {
	first := o.Shape.Claims(0)
	if len(first) == 0 {
		return
	}
	withClass(s, first[0])
	query := fit.ClaimsOf(namespace)
	query.MetadataOnly, query.Optional = true, !o.limitsClaims()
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
	for index, gaps := o.have(), 0; gaps < claimGaps && len(o.next) < len(existing)+claimGaps; index++ {
		var lacking []*corev1.PersistentVolumeClaim
		claims := o.Shape.Claims(fit.Clamp(index))
		for _, claim := range claims {
			if !exists[claim.Name] {
				lacking = append(lacking, withClass(s, claim))
			}
		}
		if len(lacking) == len(claims) {
			gaps++
		}
		o.next = append(o.next, lacking)
	}
}

func withClass(s *framework.Snapshot, claim corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if !volumehelper.PersistentVolumeClaimHasClass(&claim) {
		claim.Spec.StorageClassName = new(framework.Memo(s, "default storage class", func() string { return defaultStorageClass(s) }))
	}
	return &claim
}

// costs returns what a quota charges each of the next replicas. The last entry holds for all later ones.
func (o *order) costs(quota *corev1.ResourceQuota) []corev1.ResourceList {
	common := corev1.ResourceList{}
	for _, set := range o.Pods {
		if countsPod(quota, set.Pod) {
			charge(common, podUsage(set.Pod), int64(set.Count))
		}
	}
	for _, set := range o.ephemeral {
		if countsClaim(quota, set.claim) {
			charge(common, claimUsage(set.claim), set.count)
		}
	}
	if len(o.next) == 0 {
		return []corev1.ResourceList{common}
	}
	costs := make([]corev1.ResourceList, len(o.next))
	for i, claims := range o.next {
		costs[i] = common.DeepCopy()
		for _, claim := range claims {
			if countsClaim(quota, claim) {
				charge(costs[i], claimUsage(claim), 1)
			}
		}
	}
	return costs
}
