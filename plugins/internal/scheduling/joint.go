package scheduling

import (
	"cmp"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// Joint is the estimate for several targets that share today's nodes.
type Joint struct {
	// Rooms are in the order of the loads.
	Rooms []*Room
	// Tight says that the pods fit if they are packed well, but not if they are spread as the scheduler tends to.
	Tight bool
}

// EstimateAll places the loads together. Each load's replica must have at least one pod. Unless readAll is set, it
// first tries a sample of nodes, to avoid listing every pod. The result is nil unless the read is Loaded.
func EstimateAll(s *framework.Snapshot, loads []Load, readAll bool) (*Joint, framework.Read) {
	v := &sampler{s: s, leaving: map[types.UID]bool{}}
	for _, l := range loads {
		v.workloads = append(v.workloads, newWorkload(s, l))
		for _, pod := range l.Leaving {
			v.leaving[pod.UID] = true
		}
	}
	known := readNamespaces(s, v.workloads)
	var read framework.Read
	if v.nodes, read = readNodes(s); read.State != framework.Loaded {
		return nil, read
	}
	var attempts []*attempt
	var tight bool
	if !readAll {
		attempts, read = v.fitOnSample(func(today *cluster, usable []bool) []*attempt {
			return placeLikeScheduler(newSimulation(today, usable, known), v.workloads)
		})
	}
	if attempts == nil && read.State == framework.Loaded {
		var today *cluster
		if today, read = v.read(nil, false); today != nil {
			attempts, tight = placeOrRepack(func() *simulation { return newSimulation(today, nil, known) }, v.workloads)
		}
	}
	if attempts == nil {
		return nil, read
	}
	joint := &Joint{Tight: tight}
	for _, a := range attempts {
		joint.Rooms = append(joint.Rooms, a.room())
	}
	return joint, read
}

// Above these limits, scoring every node for every pod is too slow, and fragmentation matters little.
const (
	maxSpreadWorkloads = 50
	maxSpreadScores    = 2_000_000
)

func spreadable(sim *simulation, workloads []*workload) bool {
	var wanted int64
	for _, w := range workloads {
		wanted += w.wanted
	}
	return len(workloads) > 1 && len(workloads) <= maxSpreadWorkloads && wanted <= maxSpreadScores/int64(max(len(sim.nodes), 1))
}

// placeLikeScheduler spreads several workloads over the nodes as the scheduler would.
// It packs a single workload, or too many to spread.
func placeLikeScheduler(sim *simulation, workloads []*workload) []*attempt {
	if spreadable(sim, workloads) {
		return spreadOut(sim, workloads)
	}
	return pack(sim, workloads, mostConstrainedFirst)
}

// placeOrRepack places the pods as the scheduler would. If some are left over, it tries to pack them in several orders.
// tight says that packing fitted what spreading did not.
func placeOrRepack(fresh func() *simulation, workloads []*workload) (attempts []*attempt, tight bool) {
	first := fresh()
	attempts = placeLikeScheduler(first, workloads)
	if allComplete(attempts) || len(workloads) == 1 {
		return attempts, false
	}
	for _, order := range []packingOrder{mostConstrainedFirst, largestFirst(corev1.ResourceCPU), largestFirst(corev1.ResourceMemory)} {
		if packed := pack(fresh(), workloads, order); allComplete(packed) {
			return packed, spreadable(first, workloads)
		}
	}
	return attempts, false
}

// packingOrder returns a workload's sort key. The lowest key is placed first.
type packingOrder func(sim *simulation, w *workload) []int64

func largestFirst(name corev1.ResourceName) packingOrder {
	return func(_ *simulation, w *workload) []int64 {
		requests := resourcehelper.PodRequests(w.Pods[0].Pod, resourcehelper.PodResourcesOptions{})
		// Pods with pod affinity go last, after the pods that they must join.
		return []int64{int64(len(affinityTerms(w.Pods[0].Pod))), -amount(name, requests[name])}
	}
}

// mostConstrainedFirst is largestFirst by cpu, but two keys come before size: the fewest eligible nodes, then having
// any anti-affinity, spread, host port or kept claim.
func mostConstrainedFirst(sim *simulation, w *workload) []int64 {
	pod, usable := w.Pods[0].Pod, int64(0)
	for _, node := range newEligibility(pod, sim.nodes) {
		if node.rejection() == nil {
			usable++
		}
	}
	rules := len(antiAffinityTerms(pod)) + len(hardSpreads(pod)) + len(hostPorts(pod)) + len(w.volumes.kept)
	return slices.Insert(largestFirst(corev1.ResourceCPU)(sim, w), 1, usable, -int64(min(rules, 1)))
}

// pack places all the pods of one workload before those of the next. The attempts are in the order of the workloads.
func pack(sim *simulation, workloads []*workload, order packingOrder) []*attempt {
	turns, keys := make([]int, len(workloads)), make([][]int64, len(workloads))
	for i, w := range workloads {
		turns[i] = i
		if len(workloads) > 1 {
			keys[i] = order(sim, w)
		}
	}
	slices.SortStableFunc(turns, func(a, b int) int { return slices.Compare(keys[a], keys[b]) })
	attempts := make([]*attempt, len(workloads))
	for _, i := range turns {
		sim.placers = nil
		attempts[i] = sim.begin(workloads[i])
		attempts[i].run()
	}
	return attempts
}

// spreadOut places one pod of each workload in turn, on the node that the scheduler's default scores prefer.
func spreadOut(sim *simulation, workloads []*workload) []*attempt {
	attempts := make([]*attempt, len(workloads))
	for i, w := range workloads {
		attempts[i] = sim.begin(w)
	}
	for progress := true; progress; {
		progress = false
		for _, a := range attempts {
			if !a.complete() && a.step(a.preferred) {
				progress = true
			}
		}
	}
	for _, a := range attempts {
		if a.stuck != nil {
			a.rejections = a.stuck.explain(sim.nodes)
		}
	}
	return attempts
}

// preferred returns the feasible node with the best score, or nil.
// The score approximates the scheduler's defaults: PodTopologySpread, LeastAllocated and BalancedAllocation.
func (a *attempt) preferred(p *placer) *nodeInfo {
	feasible := slices.DeleteFunc(slices.Clone(p.nodes), func(n *nodeInfo) bool { return p.rejects(n) != nil })
	if len(feasible) == 0 {
		return nil
	}
	own := map[string]int{}
	for _, pod := range a.Own {
		own[pod.Spec.NodeName]++
	}
	skews := make([]float64, len(feasible))
	for i, n := range feasible {
		skews[i] = float64(own[n.Name]+a.addedOn[n.index])*math.Log(float64(len(feasible)+2)) + 2
	}
	least, most := slices.Min(skews), slices.Max(skews)
	var chosen *nodeInfo
	highest := math.Inf(-1)
	for i, n := range feasible {
		cpu, memory := a.sim.shareAfter(p, n, corev1.ResourceCPU), a.sim.shareAfter(p, n, corev1.ResourceMemory)
		spreadScore := 2 * (most + least - skews[i]) / most
		allocated, imbalance := (cpu+memory)/2, math.Abs(cpu-memory)/2
		if score := spreadScore - allocated - imbalance; score > highest {
			chosen, highest = n, score
		}
	}
	return chosen
}

// shareAfter returns the fraction of a node's resource that is requested once it runs the placer's pod.
func (sim *simulation) shareAfter(p *placer, n *nodeInfo, name corev1.ResourceName) float64 {
	left := sim.leftOf(name)[n.index] - p.requested(name)
	return 1 - float64(left)/float64(max(amount(name, n.Status.Allocatable[name]), 1))
}

// Total compares what new pods need of one resource with what is free on the nodes that they may use.
type Total struct {
	Resource     corev1.ResourceName
	Free, Needed resource.Quantity
}

// Totals returns a Total for each resource that the new pods request. The estimate must have been made with readAll.
func (j *Joint) Totals() []Total {
	needed, nodes := amounts{}, map[corev1.ResourceName]map[*nodeInfo]bool{}
	for _, room := range j.Rooms {
		a := room.attempt
		for _, p := range a.placers {
			for _, request := range p.resources.list {
				name := corev1.ResourceName(cmp.Or(request.rejection.Resource, string(corev1.ResourcePods)))
				if a.wanted == 0 || request.byDevices {
					continue
				}
				needed[name] = saturatingAdd(needed[name], request.amount, a.wanted*int64(p.count)/a.Size())
				if nodes[name] == nil {
					nodes[name] = map[*nodeInfo]bool{}
				}
				for _, n := range p.nodes {
					nodes[name][n] = nodes[name][n] || p.eligibility.rejects(n) == nil
				}
			}
		}
	}
	var totals []Total
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		totals = append(totals, Total{Resource: name, Free: quantityOf(name, freeOn(nodes[name], name)), Needed: quantityOf(name, needed[name])})
	}
	return totals
}

func freeOn(eligible map[*nodeInfo]bool, name corev1.ResourceName) (free int64) {
	for n, isEligible := range eligible {
		if isEligible {
			free += max(n.free[name], 0)
		}
	}
	return free
}

// saturatingAdd returns base + each × count, or the largest number where that overflows.
func saturatingAdd(base, each, count int64) int64 {
	if count > 0 && each > (math.MaxInt64-base)/count {
		return math.MaxInt64
	}
	return base + each*count
}

func quantityOf(name corev1.ResourceName, amount int64) resource.Quantity {
	switch name {
	case corev1.ResourceCPU:
		return *resource.NewMilliQuantity(amount, resource.DecimalSI)
	case corev1.ResourceMemory, corev1.ResourceEphemeralStorage:
		return *resource.NewQuantity(amount, resource.BinarySI)
	}
	return *resource.NewQuantity(amount, resource.DecimalSI)
}
