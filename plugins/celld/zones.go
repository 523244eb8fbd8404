package celld

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/fit"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// zone is what one of the listed zones holds under Strict placement, where each member has a host of its own.
type zone struct {
	name string
	// members run there today, and holds adds the hosts that would take one more.
	members, hosts int32
}

// zones are in the order of placement.zones.
type zones struct {
	all []zone
	// pinned says that member i belongs in zone i modulo their number. Otherwise the scheduler keeps them within 1 of each other.
	pinned bool
}

// maxMembers is the highest count at which every member has a host.
func (z zones) maxMembers() int32 {
	lowest := slices.MinFunc(z.all, func(a, b zone) int { return int(a.hosts - b.hosts) })
	if z.pinned {
		return lowest.hosts*z.size() + int32(slices.Index(z.all, lowest))
	}
	var total int32
	for _, zone := range z.all {
		total += max(zone.members, min(zone.hosts, lowest.hosts+1))
	}
	return total
}

func (z zones) size() int32 { return int32(len(z.all)) }

// needs returns the members of each zone at a count. Where it is free to choose, the rest goes to the zones with the most hosts.
func (z zones) needs(count int32) []int32 {
	order := make([]int, len(z.all))
	for i := range order {
		order[i] = i
	}
	if !z.pinned {
		slices.SortStableFunc(order, func(a, b int) int { return int(z.all[b].hosts - z.all[a].hosts) })
	}
	needs := make([]int32, len(z.all))
	for rank, i := range order {
		needs[i] = count / z.size()
		if int32(rank) < count%z.size() {
			needs[i]++
		}
	}
	return needs
}

// JudgesCapacity takes over for Strict placement, to speak of members and zones.
func (plugin) JudgesCapacity(s *framework.Snapshot, t *framework.Target) bool {
	return framework.As[fleet](s, t.Object).Spec.Placement.strict()
}

// zoneCapacity is nil unless the fleet is Strict, its room matters now, and the nodes could be read.
func (j judge) zoneCapacity() (*fit.Room, zones) {
	p := j.Spec.Placement
	if !p.strict() || len(p.Zones) == 0 || len(p.Zones) > maxZones || !fit.Matters(j.Snapshot, j.Target, j.Change) {
		return nil, zones{}
	}
	replica := fit.Admit(j.Snapshot, j.Target, j.Snapshot.Shape(j.Target), fit.Evidence{Own: fit.OwnPods(j.Snapshot, j.Target)})
	room, _ := fit.Estimate(j.Snapshot, fit.Load{Target: j.Target, Replica: replica, Count: fit.All})
	if room == nil {
		return nil, zones{}
	}
	found := zones{all: make([]zone, len(p.Zones)), pinned: j.ordered()}
	domains := room.Domains(corev1.LabelTopologyZone)
	for i, name := range p.Zones {
		found.all[i].name = name
		if at := slices.IndexFunc(domains, func(domain fit.Domain) bool { return domain.Name == name }); at >= 0 {
			found.all[i].members, found.all[i].hosts = int32(domains[at].Placed), int32(domains[at].Placed+domains[at].More)
		}
	}
	return room, found
}

func (j judge) checkCapacity() []api.Finding {
	room, zones := j.zoneCapacity()
	if room == nil || zones.maxMembers() >= j.wantedCount() {
		return nil
	}
	var short, add []string
	for i, needed := range zones.needs(j.wantedCount()) {
		if zone := zones.all[i]; zone.hosts < needed {
			short = append(short, fmt.Sprintf("%s is short, with a host for %d of %d", zone.name, zone.hosts, needed))
			add = append(add, fmt.Sprintf("%s in %s", phrase.Count(needed-zone.hosts, "node"), zone.name))
		}
	}
	remedy := "add " + strings.Join(add, " and ")
	if fits := zones.maxMembers(); fits >= j.Spec.Placement.AZCount && fits != j.Target.Desired() {
		remedy += "\n" + j.ScaleTo("or, for as many as fit", fits)
	}
	supply := fit.SupplyFor(j.Snapshot, []*fit.Room{room}, []int32{max(j.wantedCount(), room.Total+1)})
	return []api.Finding{supply.Weigh(fit.Rule.Raise(remedy, "%d of %d members fit in the listed zones, one to a host and spread evenly (Strict): %s; %s",
		zones.maxMembers(), j.wantedCount(), strings.Join(short, "; "), room.Why()))}
}
