package scheduling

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

// NodeCount is the key in [Pool.Limits] for the number of nodes.
const NodeCount corev1.ResourceName = "nodes"

// Provisioner is a plugin for a node autoscaler.
type Provisioner interface {
	// Pools is called only where pods are left over.
	Pools(s *framework.Snapshot, nodes []*corev1.Node) []Pool
}

// Pool is a source of new nodes, such as a Karpenter NodePool. A field that is unset means no restriction.
type Pool struct {
	// Name is used in messages, such as "nodepool/default".
	Name string
	// Unavailable says why the pool adds no node at all, such as "is not ready". It is "" for a working pool.
	Unavailable string
	// Requirements restrict the labels of its nodes.
	// MayLabel says whether a node can have a label that they do not mention.
	Requirements []corev1.NodeSelectorRequirement
	MayLabel     func(key string) bool
	Taints       []corev1.Taint
	// LikeToday says that each new node is like one of today's.
	LikeToday bool
	// Smallest and Largest bound the resources of one node.
	Smallest, Largest corev1.ResourceList
	// Limits bounds the resources of all its nodes together, and Used is what they have now.
	Limits, Used corev1.ResourceList
}

// Supply says whether node autoscalers can add nodes for the pods that do not fit today.
type Supply struct {
	// OnDemand says that the cluster has a pool. Covers says that, as far as is known, the pools can take all the pods.
	OnDemand, Covers bool
	// Why names the pools that can grow, or else says why each cannot.
	Why string
	// Limits are those of the pools that the pods could use.
	Limits []PoolLimit
}

// PoolLimit is one limit of a pool. Pods that fit in no pool count as Needed in the last pool that suits them.
type PoolLimit struct {
	Pool string
	Total
}

// poolUsage is a pool with the amounts that the left-over pods have taken of its limits.
type poolUsage struct {
	Pool
	taken amounts
	// bulky counts the pods that request over half of the largest node, so that no two of them share one.
	bulky amounts
}

// SupplyFor checks the pods that each room lacks for its count against the pools.
// It is optimistic throughout, so if Covers is false the pools certainly fall short.
func SupplyFor(s *framework.Snapshot, rooms []*Room, counts []int32) Supply {
	nodes, _ := readNodes(s)
	var pools []*poolUsage
	for _, provisioner := range framework.Implementing[Provisioner](s) {
		for _, pool := range provisioner.Pools(s, nodes) {
			pools = append(pools, &poolUsage{Pool: pool, taken: amounts{}, bulky: amounts{}})
		}
	}
	supply := Supply{OnDemand: len(pools) > 0, Covers: len(pools) > 0}
	var growing, reasons []string
	for _, i := range fewestPoolsFirst(rooms, pools) {
		p := rooms[i].attempt.stuck
		if p == nil || rooms[i].Total >= counts[i] {
			continue
		}
		// Some pods of the first missing replica may have found nodes, so count only one pod for it.
		names, why := assignToPools(pools, p, int64(counts[i]-rooms[i].Total-1)*int64(p.count)+1)
		growing, reasons = append(growing, names...), append(reasons, why...)
		supply.Covers = supply.Covers && why == nil
	}
	supply.Why = phrase.Some(unique(reasons), "; ")
	if supply.Covers {
		supply.Why = phrase.Some(unique(growing), ", ") + " can add nodes for the rest"
	}
	for _, pool := range pools {
		for _, name := range slices.Sorted(maps.Keys(pool.taken)) {
			needed := max(pool.taken[name], saturatingAdd(0, amount(name, pool.Smallest[name]), pool.bulky[name]))
			total := Total{Resource: name, Free: quantityOf(name, pool.free(name)), Needed: quantityOf(name, needed)}
			supply.Limits = append(supply.Limits, PoolLimit{Pool: pool.Name, Total: total})
		}
	}
	return supply
}

// fewestPoolsFirst orders the rooms by how many pools suit their pods, so that pods which could go anywhere do not use
// up the only pool that suits others.
func fewestPoolsFirst(rooms []*Room, pools []*poolUsage) []int {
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

// assignToPools charges pods to the pools, and returns the names of those that take some.
// If pods are left over, reasons says why each pool takes no more.
func assignToPools(pools []*poolUsage, p *placer, pods int64) (growing, reasons []string) {
	var last *poolUsage
	for _, pool := range pools {
		if why := pool.rulesOut(p); why != "" {
			reasons = append(reasons, pool.Name+" "+why)
			continue
		}
		room, limit := pool.roomFor(p)
		if taken := min(room, pods); taken > 0 {
			pool.take(p, taken)
			growing, pods = append(growing, pool.Name), pods-taken
		}
		if pods == 0 {
			return growing, nil
		}
		last = pool
		reasons = append(reasons, fmt.Sprintf("%s is at %s of its limit of %s %s, which leaves room for at most %s",
			pool.Name, new(pool.Used[limit]), new(pool.Limits[limit]), limit, phrase.Count(room, "more pod")))
	}
	if last != nil {
		last.take(p, pods)
	}
	return growing, reasons
}

// rulesOut says why no node of the pool could take the pod, whatever the pool's limits, or returns "".
func (pool *Pool) rulesOut(p *placer) string {
	if pool.Unavailable != "" {
		return pool.Unavailable
	}
	if rejection := untolerated(p.pod.Pod, pool.Taints); rejection != nil {
		return "has the taint " + rejection.Detail + ", which the pods do not tolerate"
	}
	if n := pool.unmet(p.needs()); n != nil {
		return "makes no node that suits " + n.about
	}
	for _, request := range p.resources.list {
		name := corev1.ResourceName(request.rejection.Resource)
		if largest, known := pool.Largest[name]; known && amount(name, largest) < request.amount {
			return fmt.Sprintf("makes no node with more than %s %s", &largest, name)
		}
	}
	if pool.LikeToday && !slices.ContainsFunc(p.nodes, p.suitsWhenEmpty) {
		return "adds nodes like today's, and none of those would take such a pod even if it were empty"
	}
	return ""
}

func (p *placer) suitsWhenEmpty(n *nodeInfo) bool {
	status := p.eligibility[n.index]
	// Ignore the taints for a node's state, such as cordoned or not ready: a new node would not have them.
	tainted := status.taint != nil && !strings.HasPrefix(status.taint.Detail, "node.kubernetes.io/")
	if !status.selected || tainted {
		return false
	}
	return !slices.ContainsFunc(p.resources.list, func(request resourceRequest) bool {
		name := corev1.ResourceName(request.rejection.Resource)
		return name != "" && request.appliesTo(n) && amount(name, n.Status.Allocatable[name]) < request.amount
	})
}

func (pool *Pool) free(name corev1.ResourceName) int64 {
	return max(amount(name, pool.Limits[name])-amount(name, pool.Used[name]), 0)
}

// usable returns how much of a limit's free amount can be added in whole nodes.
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

// roomFor returns the most pods that the pool's limits allow, and the tightest limit.
func (pool *poolUsage) roomFor(p *placer) (most int64, limit corev1.ResourceName) {
	most = math.MaxInt64
	for _, name := range slices.Sorted(maps.Keys(pool.Limits)) {
		count := int64(math.MaxInt64)
		switch each := p.requested(name); {
		case name == NodeCount:
			// Pods of several targets may share a node, so each target may count on all the free nodes.
			count = saturatingAdd(0, pool.perNode(p), pool.free(name))
		case each > 0:
			count = min(max(pool.usable(name)-pool.taken[name], 0)/each, pool.roomInWholeNodes(p, name))
		case (name == corev1.ResourceCPU || name == corev1.ResourceMemory) && pool.usable(name) == 0:
			// Every node has cpu and memory, so no node can be added even for a pod that requests none.
			count = 0
		}
		if count < most {
			most, limit = count, name
		}
	}
	return most, limit
}

// roomInWholeNodes returns the most pods for which a limit leaves nodes. It counts the pool's smallest node for each.
func (pool *poolUsage) roomInWholeNodes(p *placer, name corev1.ResourceName) int64 {
	smallest := amount(name, pool.Smallest[name])
	if smallest == 0 {
		return math.MaxInt64
	}
	nodes := pool.free(name) / smallest
	if pool.isBulky(p, name) {
		nodes = max(nodes-pool.bulky[name], 0)
	}
	return saturatingAdd(0, pool.perNode(p), nodes)
}

func (pool *Pool) isBulky(p *placer, name corev1.ResourceName) bool {
	largest, known := pool.Largest[name]
	return known && p.requested(name) > amount(name, largest)/2
}

// perNode returns the most pods that one new node takes.
func (pool *Pool) perNode(p *placer) int64 {
	alone := slices.ContainsFunc(p.pod.antiAffinityTerms, func(t term) bool {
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

func (pool *poolUsage) take(p *placer, pods int64) {
	for name := range pool.Limits {
		if pool.isBulky(p, name) {
			pool.bulky[name] += pods
		}
		if each := p.requested(name); each > 0 {
			pool.taken[name] = saturatingAdd(pool.taken[name], each, pods)
		} else if name == NodeCount {
			pool.taken[name] = max(pool.taken[name], (pods-1)/pool.perNode(p)+1)
		}
	}
}

func (p *placer) requested(name corev1.ResourceName) int64 {
	for _, request := range p.resources.list {
		if request.rejection.Resource == string(name) {
			return request.amount
		}
	}
	return 0
}

// Weigh adds to a finding about a lack of nodes whether the pools can help. If they can, it lowers the finding to info.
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
