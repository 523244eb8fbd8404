package celld

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// place puts members into zones one by one, as the scheduler or the zone gate would, until one finds no host.
func place(z zones) (placed int32) {
	members := make([]int32, len(z.all))
	for {
		next := int(placed % z.size())
		if !z.pinned {
			for i, zone := range z.all {
				if members[i] == slices.Min(members) && members[i] < zone.hosts {
					next = i
				}
			}
		}
		if members[next] >= z.all[next].hosts || (!z.pinned && members[next] > slices.Min(members)) {
			return placed
		}
		members[next]++
		placed++
	}
}

func TestZonesAgreeWithPlacingOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		z := zones{all: make([]zone, 1+random.IntN(maxZones)), pinned: random.IntN(2) == 0}
		for i := range z.all {
			z.all[i].hosts = random.Int32N(6)
		}
		short := func(count int32) bool {
			for i, needed := range z.needs(count) {
				if needed > z.all[i].hosts {
					return true
				}
			}
			return false
		}
		if want := place(z); z.maxMembers() != want || short(want) || !short(want+1) {
			t.Fatalf("%+v: %d fit, but fit() is %d, and a zone is short at that count: %t, and at one more: %t", z, want, z.maxMembers(), short(want), short(want+1))
		}
	}
}
