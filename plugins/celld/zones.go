package celld

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// zone is the capacity of one listed zone under Strict placement, where each member needs a node of its own.
type zone struct {
	name string
	// members is how many run there now. hosts is members plus the nodes that have room for one.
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

// needs returns how many members each zone gets at a count. Unless pinned, the remainder goes to the zones with the
// most hosts.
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

// JudgesCapacity replaces the general capacity check under Strict placement, so that findings name members and zones.
func (plugin) JudgesCapacity(s *framework.Snapshot, t *framework.Target) bool {
	return framework.As[fleet](s, t.Object).Spec.Placement.strict()
}

// zoneCapacity estimates how many members each zone can hold. The Room is nil unless placement is Strict, capacity
// matters to the request, and the nodes could be read.
func (j judge) zoneCapacity() (*scheduling.Room, zones) {
	p := j.Spec.Placement
	validZones := len(p.Zones) > 0 && len(p.Zones) <= maxZones
	if !p.strict() || !validZones || !scheduling.Matters(j.Snapshot, j.Target, j.Change) {
		return nil, zones{}
	}
	replica := scheduling.Admit(j.Snapshot, j.Target, j.Snapshot.Shape(j.Target), scheduling.Evidence{Own: scheduling.OwnPods(j.Snapshot, j.Target)})
	room, _ := scheduling.Estimate(j.Snapshot, scheduling.Load{Target: j.Target, Replica: replica, Count: scheduling.All})
	if room == nil {
		return nil, zones{}
	}
	found := zones{all: make([]zone, len(p.Zones)), pinned: j.ordered()}
	domains := room.Domains(corev1.LabelTopologyZone)
	for i, name := range p.Zones {
		found.all[i].name = name
		if at := slices.IndexFunc(domains, func(domain scheduling.Domain) bool { return domain.Name == name }); at >= 0 {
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
	supply := scheduling.SupplyFor(j.Snapshot, []*scheduling.Room{room}, []int32{max(j.wantedCount(), room.Total+1)})
	return []api.Finding{supply.Weigh(scheduling.Rule.Raise(remedy, "%d of %d members fit in the listed zones, one to a host and spread evenly (Strict): %s; %s",
		zones.maxMembers(), j.wantedCount(), strings.Join(short, "; "), room.Why()))}
}
