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

// booking is what several counts ask of one quota.
type booking struct {
	quota *corev1.ResourceQuota
	// extra is what they add to its usage, less what they free.
	extra corev1.ResourceList
	// growers holds the targets that add to each line, and last is the last that adds to any.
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
	// The pods that exist are charged as they are, and those that stay as they will be.
	change, old := corev1.ResourceList{}, e.demand
	if e.replaced != nil {
		old = e.replaced
	}
	charge(change, old.freed(b.quota), -e.have())
	charge(change, e.freed(b.quota), min(e.count, e.have()))
	for _, line := range e.headrooms(b.quota) {
		if e.count > e.have() {
			change[line.name] = plus(plus(change[line.name], line.needed(e.count), 1), line.used, -1)
		}
	}
	for name, quantity := range change {
		if b.extra[name] = plus(b.extra[name], quantity, 1); quantity.Sign() > 0 && has(b.quota.Spec.Hard, name) {
			b.growers[name], b.last = append(b.growers[name], e.t), e.quotaCheck
		}
	}
}

// freed returns what a quota stops charging when a replica goes. Its own claims may stay.
func (d *demand) freed(quota *corev1.ResourceQuota) corev1.ResourceList {
	claimless := *d
	claimless.next = nil
	return claimless.costs(quota)[0]
}

// findings reports the lines that are overdrawn by at least so many targets. Whose says what those are, such as "of this command".
func (b *booking) findings(least int, whose string) (findings []api.Finding) {
	quota, needed := b.quota, corev1.ResourceList{}
	for name, growers := range b.growers {
		extra := b.extra[name]
		if sum := plus(quota.Status.Used[name], extra, 1); len(growers) >= least && extra.Sign() > 0 && sum.Cmp(quota.Spec.Hard[name]) > 0 {
			needed[name] = sum
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		used, hard, growers := quota.Status.Used[name], quota.Spec.Hard[name], b.growers[name]
		who := fmt.Sprintf("%s %s together need", phrase.Count(len(growers), "target"), whose)
		if len(growers) == 1 {
			who = growers[0].String() + " needs"
		}
		finding := ruleQuota.Raise(b.last.raiseTo(quota, needed)+"\nor choose lower counts",
			"%s %s more of %s, and resourcequota/%s is at %s of %s", who, new(b.extra[name]), name, quota.Name, &used, &hard)
		if lasting, known := b.last.usedSoon(quota); known && hard.Cmp(plus(lasting[name], b.extra[name], 1)) >= 0 {
			finding = canFollow(finding)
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
