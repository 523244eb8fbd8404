package room

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// booking is what several targets together would add to the usage of one quota.
type booking struct {
	quota *corev1.ResourceQuota
	// extra is the usage that they add, less the usage that they free.
	extra corev1.ResourceList
	// growers holds, by resource, the targets that add to its usage.
	// last is the last target that adds to any, and gets the findings.
	growers map[corev1.ResourceName][]*framework.Target
	last    quotaCheck
}

// book adds the counts up by quota, in the order in which the quotas first appear.
func book(entries []entry) (bookings []*booking) {
	byName := map[[2]string]*booking{}
	for _, e := range entries {
		for _, quota := range e.quotas {
			name := [2]string{quota.Namespace, quota.Name}
			if byName[name] == nil {
				byName[name] = &booking{quota: quota, extra: corev1.ResourceList{}, growers: map[corev1.ResourceName][]*framework.Target{}}
				bookings = append(bookings, byName[name])
			}
			byName[name].add(e)
		}
	}
	return bookings
}

func (b *booking) add(e entry) {
	// Take off what the existing pods are charged now, and add what the remaining ones will be charged.
	change, old := corev1.ResourceList{}, e.demand
	if e.replaced != nil {
		old = e.replaced
	}
	charge(change, old.freed(b.quota), -e.existingReplicas())
	charge(change, e.freed(b.quota), min(e.count, e.existingReplicas()))
	for _, line := range e.headrooms(b.quota) {
		if e.count > e.existingReplicas() {
			change[line.name] = plus(plus(change[line.name], line.needed(e.count), 1), line.used, -1)
		}
	}
	for name, quantity := range change {
		b.extra[name] = plus(b.extra[name], quantity, 1)
		if quantity.Sign() > 0 && has(b.quota.Spec.Hard, name) {
			b.growers[name] = append(b.growers[name], e.t)
			b.last = e.quotaCheck
		}
	}
}

// freed returns what a quota stops charging when a replica is removed.
// The replica's volume claims may stay, so they do not count.
func (d *demand) freed(quota *corev1.ResourceQuota) corev1.ResourceList {
	claimless := *d
	claimless.newClaims = nil
	return claimless.costs(quota)[0]
}

// findings reports each resource that would exceed the quota, if at least minGrowers targets add to it.
// whose describes the targets in the message, such as "of this command".
func (b *booking) findings(minGrowers int, whose string) (findings []api.Finding) {
	quota, needed := b.quota, corev1.ResourceList{}
	for name, growers := range b.growers {
		extra := b.extra[name]
		sum := plus(quota.Status.Used[name], extra, 1)
		if len(growers) >= minGrowers && extra.Sign() > 0 && sum.Cmp(quota.Spec.Hard[name]) > 0 {
			needed[name] = sum
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		used, hard, growers := quota.Status.Used[name], quota.Spec.Hard[name], b.growers[name]
		who := fmt.Sprintf("%s %s together need", phrase.Count(len(growers), "target"), whose)
		if len(growers) == 1 {
			who = growers[0].String() + " needs"
		}
		finding := ruleQuota.Raise(b.last.raiseToRemedy(quota, needed)+"\nor choose lower counts",
			"%s %s more of %s, and resourcequota/%s is at %s of %s", who, new(b.extra[name]), name, quota.Name, &used, &hard)
		if lasting, known := b.last.usedSoon(quota); known && hard.Cmp(plus(lasting[name], b.extra[name], 1)) >= 0 {
			finding = asTemporary(finding)
		}
		findings = append(findings, finding)
	}
	return findings
}

func (b *booking) limits() (limits []limit) {
	for _, name := range slices.Sorted(maps.Keys(b.growers)) {
		limits = append(limits, limit{
			Limit: api.Limit{Type: api.LimitQuota, Namespace: b.quota.Namespace, Name: "resourcequota/" + b.quota.Name, Resource: string(name)},
			free:  plus(b.quota.Spec.Hard[name], b.quota.Status.Used[name], -1), needed: b.extra[name],
		})
	}
	return limits
}
