package room

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// booking is what the moves of one command ask of one quota.
type booking struct {
	// extra is what they add to its usage, less what they free.
	extra corev1.ResourceList
	// growers counts the moves that add to each line, and last is the last that adds to any.
	growers map[corev1.ResourceName]int
	last    quotaCheck
}

// CheckTogether finds a quota that each target of a command fits, and all together do not.
func (plugin) CheckTogether(s *framework.Snapshot, r framework.Request, moves []framework.Move) map[*framework.Target][]api.Finding {
	growing := slices.DeleteFunc(slices.Clone(moves), func(move framework.Move) bool { return move.To <= move.Target.Desired() })
	if len(growing) < 2 {
		return nil
	}
	if r.Hold == framework.HoldFloor {
		// A floor lowers no count.
		moves = growing
	}
	quotas, bookings := book(s, r, moves)
	found := map[*framework.Target][]api.Finding{}
	for _, quota := range quotas {
		b := bookings[quota]
		for _, finding := range b.findings(quota) {
			// These counts ran together before the stop. A refusal would keep an arbitrary workload at 0.
			if r.All && r.Action == framework.ActionStart {
				finding.Severity = api.SeverityWarning
			}
			found[b.last.t] = append(found[b.last.t], finding)
		}
	}
	return found
}

func book(s *framework.Snapshot, r framework.Request, moves []framework.Move) ([]*corev1.ResourceQuota, map[*corev1.ResourceQuota]*booking) {
	var quotas []*corev1.ResourceQuota
	bookings := map[*corev1.ResourceQuota]*booking{}
	booked := map[api.Target]bool{}
	for _, move := range moves {
		t := move.Target
		// Each named workload of a component brings the moves of all its workloads.
		if booked[t.Ref] {
			continue
		}
		booked[t.Ref] = true
		if fenced, _ := s.Objects(quotasOf(t.Ref.Namespace)); len(fenced) == 0 || s.Shape(t) == nil {
			continue
		}
		// Injected containers are no ground for a refusal, so the template alone counts.
		d := newDemand(s, t, s.Shape(t), nil, false)
		if d == nil {
			continue
		}
		q := quotaCheck{demand: d, s: s, t: t, c: &framework.Change{Request: r, From: t.Desired(), To: move.To}, count: int64(move.To)}
		for _, quota := range d.quotas {
			if bookings[quota] == nil {
				quotas = append(quotas, quota)
				bookings[quota] = &booking{extra: corev1.ResourceList{}, growers: map[corev1.ResourceName]int{}}
			}
			bookings[quota].add(q, quota)
		}
	}
	return quotas, bookings
}

func (b *booking) add(q quotaCheck, quota *corev1.ResourceQuota) {
	for _, line := range q.headrooms(quota) {
		switch {
		case q.count < q.have():
			b.extra[line.name] = plus(b.extra[line.name], q.freed(quota)[line.name], q.count-q.have())
		case q.c.Grows() && q.count > q.have():
			b.extra[line.name] = plus(plus(b.extra[line.name], line.needed(q.count), 1), line.used, -1)
			b.growers[line.name]++
			b.last = q
		}
	}
}

// freed returns what a quota stops charging when a replica goes. Its own claims may stay.
func (d *demand) freed(quota *corev1.ResourceQuota) corev1.ResourceList {
	claimless := *d
	claimless.next = nil
	return claimless.costs(quota)[0]
}

func (b *booking) findings(quota *corev1.ResourceQuota) []api.Finding {
	needed := corev1.ResourceList{}
	for name, growers := range b.growers {
		if sum := plus(quota.Status.Used[name], b.extra[name], 1); growers > 1 && sum.Cmp(quota.Spec.Hard[name]) > 0 {
			needed[name] = sum
		}
	}
	var findings []api.Finding
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		used, hard := quota.Status.Used[name], quota.Spec.Hard[name]
		finding := ruleQuota.Raise(b.last.raiseTo(quota, needed)+"\nor choose lower counts",
			"%d targets of this command together need %s more of %s, and resourcequota/%s is at %s of %s",
			b.growers[name], new(b.extra[name]), name, quota.Name, &used, &hard)
		if lasting, known := b.last.usedSoon(quota); known && hard.Cmp(plus(lasting[name], b.extra[name], 1)) >= 0 {
			finding = canFollow(finding)
		}
		findings = append(findings, finding)
	}
	return findings
}
