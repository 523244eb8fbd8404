package fit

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

// Joint is what today's nodes hold of several targets at once.
type Joint struct {
	// Rooms are in the order of the loads.
	Rooms []*Room
	// Tight says that all fit when they are packed well, and not when they are spread as the scheduler tends to.
	Tight bool
}

// EstimateAll places the loads together. Each has at least one pod in a replica. Unless whole is set,
// it reads only enough nodes' pods to prove a fit. The result is nil unless the read is Loaded.
func EstimateAll(s *framework.Snapshot, loads []Load, whole bool) (*Joint, framework.Read) {
	v := &survey{s: s, leaving: map[types.UID]bool{}}
	for _, l := range loads {
		v.jobs = append(v.jobs, newJob(s, l))
		for _, pod := range l.Leaving {
			v.leaving[pod.UID] = true
		}
	}
	known := readNamespaces(s, v.jobs)
	var read framework.Read
	if v.nodes, read = readNodes(s); read.State != framework.Loaded {
		return nil, read
	}
	var attempts []*attempt
	var tight bool
	if !whole {
		attempts, read = v.prove(func(today *cluster, usable []bool) []*attempt {
			return likeliest(newSimulation(today, usable, known), v.jobs)
		})
	}
	if attempts == nil && read.State == framework.Loaded {
		var today *cluster
		if today, read = v.read(nil, false); today != nil {
			attempts, tight = best(func() *simulation { return newSimulation(today, nil, known) }, v.jobs)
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

// Past these sizes, spreading costs too much, and the odd fragment matters little.
const (
	mostSpreadJobs  = 50
	mostSpreadLooks = 2_000_000
)

func spreadable(sim *simulation, jobs []*job) bool {
	var wanted int64
	for _, j := range jobs {
		wanted += j.wanted
	}
	return len(jobs) > 1 && len(jobs) <= mostSpreadJobs && wanted <= mostSpreadLooks/int64(max(len(sim.hosts), 1))
}

func likeliest(sim *simulation, jobs []*job) []*attempt {
	if spreadable(sim, jobs) {
		return spreadOut(sim, jobs)
	}
	return pack(sim, jobs, choosiestFirst)
}

// best returns the likeliest outcome, unless that falls short where a good packing does not.
func best(fresh func() *simulation, jobs []*job) (attempts []*attempt, tight bool) {
	first := fresh()
	if attempts = likeliest(first, jobs); allComplete(attempts) || len(jobs) == 1 {
		return attempts, false
	}
	for _, order := range []jobOrder{choosiestFirst, largestFirst(corev1.ResourceCPU), largestFirst(corev1.ResourceMemory)} {
		if packed := pack(fresh(), jobs, order); allComplete(packed) {
			return packed, spreadable(first, jobs)
		}
	}
	return attempts, false
}

// jobOrder gives the jobs that go first the lowest keys.
type jobOrder func(sim *simulation, j *job) []int64

func largestFirst(name corev1.ResourceName) jobOrder {
	return func(_ *simulation, j *job) []int64 {
		requests := resourcehelper.PodRequests(j.Pods[0].Pod, resourcehelper.PodResourcesOptions{})
		// Pods that must join others wait for those.
		return []int64{int64(len(attractions(j.Pods[0].Pod))), -amount(name, requests[name])}
	}
}

func choosiestFirst(sim *simulation, j *job) []int64 {
	pod, usable := j.Pods[0].Pod, int64(0)
	for _, node := range newEligibility(pod, sim.hosts) {
		if node.stop() == nil {
			usable++
		}
	}
	rules := len(aversions(pod)) + len(hardSpreads(pod)) + len(hostPorts(pod)) + len(j.volumes.kept)
	return slices.Insert(largestFirst(corev1.ResourceCPU)(sim, j), 1, usable, -int64(min(rules, 1)))
}

// pack places one job after another. The attempts are in the order of the jobs.
func pack(sim *simulation, jobs []*job, order jobOrder) []*attempt {
	turns, keys := make([]int, len(jobs)), make([][]int64, len(jobs))
	for i, j := range jobs {
		if turns[i] = i; len(jobs) > 1 {
			keys[i] = order(sim, j)
		}
	}
	slices.SortStableFunc(turns, func(a, b int) int { return slices.Compare(keys[a], keys[b]) })
	attempts := make([]*attempt, len(jobs))
	for _, i := range turns {
		sim.placers = nil
		attempts[i] = sim.begin(jobs[i])
		attempts[i].run()
	}
	return attempts
}

// spreadOut places a pod of each job in turn, on the node that the scheduler's default scores prefer.
func spreadOut(sim *simulation, jobs []*job) []*attempt {
	attempts := make([]*attempt, len(jobs))
	for i, j := range jobs {
		attempts[i] = sim.begin(j)
	}
	for progress := true; progress; {
		progress = false
		for _, a := range attempts {
			progress = !a.complete() && a.step(a.preferred) || progress
		}
	}
	for _, a := range attempts {
		if a.stuck != nil {
			a.stops = a.stuck.explain(sim.hosts)
		}
	}
	return attempts
}

// preferred weighs what the scheduler does by default: few pods of the same workload, low use, and cpu and memory used alike.
func (a *attempt) preferred(p *placer) *host {
	feasible := slices.DeleteFunc(slices.Clone(p.hosts), func(h *host) bool { return p.stops(h) != nil })
	if len(feasible) == 0 {
		return nil
	}
	own := map[string]int{}
	for _, pod := range a.Own {
		own[pod.Spec.NodeName]++
	}
	skews := make([]float64, len(feasible))
	for i, h := range feasible {
		skews[i] = float64(own[h.Name]+a.addedOn[h.index])*math.Log(float64(len(feasible)+2)) + 2
	}
	least, most := slices.Min(skews), slices.Max(skews)
	var chosen *host
	highest := math.Inf(-1)
	for i, h := range feasible {
		cpu, memory := a.sim.shareAfter(p, h, corev1.ResourceCPU), a.sim.shareAfter(p, h, corev1.ResourceMemory)
		if score := 2*(most+least-skews[i])/most - (cpu+memory)/2 - math.Abs(cpu-memory)/2; score > highest {
			chosen, highest = h, score
		}
	}
	return chosen
}

// shareAfter returns how much of a host's resource is requested once it has the placer's pod.
func (sim *simulation) shareAfter(p *placer, h *host, name corev1.ResourceName) float64 {
	left := sim.leftOf(name)[h.index]
	for _, d := range p.demands.list {
		if d.stop.Resource == string(name) {
			left -= d.amount
		}
	}
	return 1 - float64(left)/float64(max(amount(name, h.Status.Allocatable[name]), 1))
}

// Total is one resource, added up over the nodes that the pods which ask for it may use.
type Total struct {
	Resource     corev1.ResourceName
	Free, Needed resource.Quantity
}

// Totals adds up what the new pods ask for. It is for an estimate that has read the whole cluster.
func (j *Joint) Totals() []Total {
	needed, hosts := amounts{}, map[corev1.ResourceName]map[*host]bool{}
	for _, room := range j.Rooms {
		a := room.attempt
		for _, p := range a.placers {
			for _, d := range p.demands.list {
				name := corev1.ResourceName(cmp.Or(d.stop.Resource, string(corev1.ResourcePods)))
				if a.wanted == 0 || d.byDevices {
					continue
				}
				if needed[name] = saturated(needed[name], d.amount, a.wanted*int64(p.count)/a.Size()); hosts[name] == nil {
					hosts[name] = map[*host]bool{}
				}
				for _, h := range p.hosts {
					hosts[name][h] = hosts[name][h] || p.eligibility.stops(h) == nil
				}
			}
		}
	}
	var totals []Total
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		var free int64
		for h, eligible := range hosts[name] {
			if eligible {
				free += max(h.free[name], 0)
			}
		}
		totals = append(totals, Total{Resource: name, Free: quantityOf(name, free), Needed: quantityOf(name, needed[name])})
	}
	return totals
}

// saturated returns base + each × count, or the largest number where that overflows.
func saturated(base, each, count int64) int64 {
	if count > 0 && each > (math.MaxInt64-base)/count {
		return math.MaxInt64
	}
	return base + each*count
}

func quantityOf(name corev1.ResourceName, amount int64) resource.Quantity {
	switch {
	case name == corev1.ResourceCPU:
		return *resource.NewMilliQuantity(amount, resource.DecimalSI)
	case name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage:
		return *resource.NewQuantity(amount, resource.BinarySI)
	}
	return *resource.NewQuantity(amount, resource.DecimalSI)
}
