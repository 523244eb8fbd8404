package fit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/phrase"
)

// NodeCount is the limit of a pool on its number of nodes.
const NodeCount corev1.ResourceName = "nodes"

// Provisioner is a plugin whose system adds nodes for pods that find none.
type Provisioner interface {
	// Pools is called only where pods are left over.
	Pools(s *framework.Snapshot, nodes []*corev1.Node) []Pool
}

// Pool is a source of new nodes. What it leaves unset rules nothing out.
type Pool struct {
	// Name stands in sentences, such as "nodepool/default".
	Name string
	// Idle says why it adds no node at all, such as "is not ready".
	Idle string
	// Requirements hold for the labels of its nodes, and MayLabel says whether they can have another.
	Requirements []corev1.NodeSelectorRequirement
	MayLabel     func(key string) bool
	Taints       []corev1.Taint
	// LikeToday says that each new node is like one of today's.
	LikeToday bool
	// Smallest and Largest bound what one node has.
	Smallest, Largest corev1.ResourceList
	// Limits bound what its nodes have in all, and Used is what they have now.
	Limits, Used corev1.ResourceList
}

// Supply is what new nodes can do for the pods that today's cannot take.
type Supply struct {
	// OnDemand says that something adds nodes. Covers says that nothing rules enough of them out.
	OnDemand, Covers bool
	// Why names the pools that can grow, or else what keeps each from it.
	Why string
	// Limits are those of the pools that the pods could use.
	Limits []PoolLimit
}

// PoolLimit is one limit of a pool. What no pool has room for is needed of the last that could have taken it.
type PoolLimit struct {
	Pool string
	Total
}

// growth is a pool with what the left-over pods have taken of its limits.
type growth struct {
	Pool
	taken amounts
}

// SupplyFor holds the pods that each room lacks for its count against the pools. Every bound that it uses is
// an upper one, so a supply that does not cover them certainly falls short.
func SupplyFor(s *framework.Snapshot, rooms []*Room, counts []int32) Supply {
	nodes, _ := readNodes(s)
	var pools []*growth
	for _, provisioner := range framework.Implementing[Provisioner](s) {
		for _, pool := range provisioner.Pools(s, nodes) {
			pools = append(pools, &growth{Pool: pool, taken: amounts{}})
		}
	}
	supply := Supply{OnDemand: len(pools) > 0, Covers: len(pools) > 0}
	var helpers, reasons []string
	for _, i := range choosiestRoomsFirst(rooms, pools) {
		p := rooms[i].attempt.stuck
		if p == nil || rooms[i].Total >= counts[i] {
			continue
		}
		// A part of the first missing replica may have found nodes.
		names, why := draw(pools, p, int64(counts[i]-rooms[i].Total-1)*int64(p.count)+1)
		helpers, reasons, supply.Covers = append(helpers, names...), append(reasons, why...), supply.Covers && why == nil
	}
	if supply.Why = phrase.Some(unique(reasons), "; "); supply.Covers {
		supply.Why = phrase.Some(unique(helpers), ", ") + " can add nodes for the rest"
	}
	for _, pool := range pools {
		for _, name := range slices.Sorted(maps.Keys(pool.taken)) {
			total := Total{Resource: name, Free: quantityOf(name, pool.free(name)), Needed: quantityOf(name, pool.taken[name])}
			supply.Limits = append(supply.Limits, PoolLimit{Pool: pool.Name, Total: total})
		}
	}
	return supply
}

// choosiestRoomsFirst keeps pods that could go to any pool from using up the only one that others have.
func choosiestRoomsFirst(rooms []*Room, pools []*growth) []int {
	order, choices := make([]int, len(rooms)), make([]int, len(rooms))
	for i, room := range rooms {
		order[i] = i
		for _, pool := range pools {
			if p := room.attempt.stuck; p != nil && pool.rulesOut(p) == "" {
				choices[i]++
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(choices[a], choices[b]) })
	return order
}

// draw books pods on the pools. It returns those that take some, and where pods are left, why no pool takes them.
func draw(pools []*growth, p *placer, pods int64) (helpers, reasons []string) {
	var last *growth
	for _, pool := range pools {
		if why := pool.rulesOut(p); why != "" {
			reasons = append(reasons, pool.Name+" "+why)
			continue
		}
		holds, limit := pool.holds(p)
		if taken := min(holds, pods); taken > 0 {
			pool.take(p, taken)
			helpers, pods = append(helpers, pool.Name), pods-taken
		}
		if pods == 0 {
			return helpers, nil
		}
		last, reasons = pool, append(reasons, fmt.Sprintf("%s is at %s of its limit of %s %s, which leaves room for at most %s",
			pool.Name, new(pool.Used[limit]), new(pool.Limits[limit]), limit, phrase.Count(holds, "more pod")))
	}
	if last != nil {
		last.take(p, pods)
	}
	return helpers, reasons
}

// rulesOut says why no node of the pool takes the pod, limits aside, or is "".
func (pool *Pool) rulesOut(p *placer) string {
	if pool.Idle != "" {
		return pool.Idle
	}
	if stop := untolerated(p.pod.Pod, pool.Taints); stop != nil {
		return "has the taint " + stop.Detail + ", which the pods do not tolerate"
	}
	if n := pool.unmet(p.needs()); n != nil {
		return "makes no node that suits " + n.about
	}
	for _, d := range p.demands.list {
		name := corev1.ResourceName(d.stop.Resource)
		if largest, known := pool.Largest[name]; known && amount(name, largest) < d.amount {
			return fmt.Sprintf("makes no node with more than %s %s", &largest, name)
		}
	}
	if pool.LikeToday && !slices.ContainsFunc(p.hosts, p.suitsWhenEmpty) {
		return "adds nodes like today's, and none of those would take such a pod even if it were empty"
	}
	return ""
}

func (p *placer) suitsWhenEmpty(h *host) bool {
	node := p.eligibility[h.index]
	// A node that is cordoned or not ready has a taint that a new one lacks.
	if !node.selected || node.taint != nil && !strings.HasPrefix(node.taint.Detail, "node.kubernetes.io/") {
		return false
	}
	return !slices.ContainsFunc(p.demands.list, func(d demand) bool {
		name := corev1.ResourceName(d.stop.Resource)
		return name != "" && d.appliesTo(h) && amount(name, h.Status.Allocatable[name]) < d.amount
	})
}

func (pool *Pool) free(name corev1.ResourceName) int64 {
	return max(amount(name, pool.Limits[name])-amount(name, pool.Used[name]), 0)
}

// usable is what whole nodes can take of a limit.
func (pool *Pool) usable(name corev1.ResourceName) int64 {
	smallest, largest := amount(name, pool.Smallest[name]), amount(name, pool.Largest[name])
	switch free := pool.free(name); {
	case free < smallest:
		return 0
	case smallest > 0 && smallest == largest:
		return free - free%smallest
	default:
		return free
	}
}

// holds returns the most pods that the pool's limits leave room for, and the limit that binds.
func (pool *growth) holds(p *placer) (most int64, limit corev1.ResourceName) {
	most = math.MaxInt64
	for _, name := range slices.Sorted(maps.Keys(pool.Limits)) {
		count := int64(math.MaxInt64)
		switch each := p.requested(name); {
		case name == NodeCount:
			// Pods of several targets may share a node, so each has all the free ones.
			count = saturated(0, pool.perNode(p), pool.free(name))
		case each > 0:
			count = max(pool.usable(name)-pool.taken[name], 0) / each
		case (name == corev1.ResourceCPU || name == corev1.ResourceMemory) && pool.usable(name) == 0:
			// Every node has some.
			count = 0
		}
		if count < most {
			most, limit = count, name
		}
	}
	return most, limit
}

// perNode returns the most pods that one new node takes.
func (pool *Pool) perNode(p *placer) int64 {
	alone := slices.ContainsFunc(p.pod.aversions, func(t term) bool {
		return t.key == corev1.LabelHostname && t.pods.Matches(labels.Set(p.pod.Labels))
	})
	if alone || p.takesPorts {
		return 1
	}
	most := int64(math.MaxInt32)
	for name, largest := range pool.Largest {
		if each := p.requested(name); each > 0 {
			most = min(most, amount(name, largest)/each)
		}
	}
	return max(most, 1)
}

func (pool *growth) take(p *placer, pods int64) {
	for name := range pool.Limits {
		if each := p.requested(name); each > 0 {
			pool.taken[name] = saturated(pool.taken[name], each, pods)
		} else if name == NodeCount {
			pool.taken[name] = max(pool.taken[name], (pods-1)/pool.perNode(p)+1)
		}
	}
}

func (p *placer) requested(name corev1.ResourceName) int64 {
	for _, d := range p.demands.list {
		if d.stop.Resource == string(name) {
			return d.amount
		}
	}
	return 0
}

// Weigh completes a finding on a shortage with what new nodes can do about it.
func (supply Supply) Weigh(finding api.Finding) api.Finding {
	switch {
	case supply.Covers:
		finding.Severity, finding.Remedy = api.SeverityInfo, "allow a few minutes for the new nodes"
		finding.Message += "; " + supply.Why
	case supply.OnDemand:
		finding.Remedy = "change what keeps the pool from adding a node for these pods\n" + finding.Remedy
		finding.Message += "; new nodes do not help: " + supply.Why
	}
	return finding
}
