package room

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// headroom is the room that one line of a quota, which is one resource in spec.hard, leaves for a target.
type headroom struct {
	demand     *demand
	name       corev1.ResourceName
	hard, used resource.Quantity
	// costs holds what each of the next replicas is charged. The last entry applies to all later ones, and is not zero.
	costs []resource.Quantity
	// total counts the replicas that the line allows, those that exist included.
	total int64
}

// used returns what a quota has been charged.
func (d *demand) used(quota *corev1.ResourceQuota) corev1.ResourceList {
	if d.inManifest {
		return nil
	}
	return quota.Status.Used
}

// headrooms returns the lines of a quota that charge the target, tightest first.
func (d *demand) headrooms(quota *corev1.ResourceQuota) []headroom {
	return d.headroomsAt(quota, d.used(quota))
}

func (d *demand) headroomsAt(quota *corev1.ResourceQuota, used corev1.ResourceList) []headroom {
	costs := d.costs(quota)
	var lines []headroom
	for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
		line := headroom{demand: d, name: name, hard: quota.Spec.Hard[name], used: used[name]}
		for _, cost := range costs {
			line.costs = append(line.costs, cost[name])
		}
		if line.perReplica().Sign() > 0 {
			line.total = d.existingReplicas() + line.further()
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b headroom) int { return cmp.Compare(a.total, b.total) })
	return lines
}

func (h headroom) perReplica() *resource.Quantity { return &h.costs[len(h.costs)-1] }

// further returns how many more replicas the line admits.
func (h headroom) further() int64 {
	left := new(big.Rat).Sub(exact(h.hard), exact(h.used))
	left.Add(left, h.prepaid())
	listed := h.costs[:len(h.costs)-1]
	for i, cost := range listed {
		left.Sub(left, exact(cost))
		if left.Sign() < 0 && cost.Sign() > 0 {
			return int64(i)
		}
	}
	left.Quo(left, exact(*h.perReplica()))
	later := new(big.Int).Quo(left.Num(), left.Denom())
	switch {
	case later.Sign() < 0:
		return int64(len(listed))
	case later.Cmp(big.NewInt(math.MaxInt32)) > 0:
		return math.MaxInt32
	default:
		return int64(len(listed)) + later.Int64()
	}
}

// prepaid returns the part of the next replica's cost that is already charged, because some of its pods exist.
func (h headroom) prepaid() *big.Rat {
	return new(big.Rat).Mul(exact(h.costs[0]), big.NewRat(h.demand.created%h.demand.Size(), h.demand.Size()))
}

func exact(quantity resource.Quantity) *big.Rat {
	value, _ := new(big.Rat).SetString(quantity.AsDec().String())
	return value
}

// needed returns the lowest hard limit that would admit a count.
func (h headroom) needed(count int64) resource.Quantity {
	sum, further := h.used, count-h.demand.existingReplicas()
	for _, cost := range h.costs[:min(max(further, 0), int64(len(h.costs)))] {
		sum = plus(sum, cost, 1)
		further--
	}
	sum = plus(sum, *h.perReplica(), max(further, 0))
	return plus(sum, resource.MustParse(h.prepaid().FloatString(3)), -1)
}

func (h headroom) String() string {
	if h.demand.inManifest {
		return fmt.Sprintf("%s is limited to %s, and a replica takes %s", h.name, &h.hard, h.perReplica())
	}
	return fmt.Sprintf("%s is at %s of %s, and a replica takes %s", h.name, &h.used, &h.hard, h.perReplica())
}
