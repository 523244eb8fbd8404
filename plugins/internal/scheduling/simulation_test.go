package scheduling

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// toy is a cluster and a workload in plain numbers, small enough to schedule naively.
type toy struct {
	nodes []toyNode
	// cpu is one pod's request. A skew of 0 is no constraint, and apart names the label of a self anti-affinity.
	cpu, zoneSkew, hostSkew, minZones int
	apart                             string
}

type toyNode struct {
	zone             string
	cpu, slots, pods int
	tainted          bool
}

func randomToy(random *rand.Rand) toy {
	w := toy{cpu: 1 + random.IntN(3), apart: []string{"", "", "", "host", "zone"}[random.IntN(5)]}
	switch random.IntN(3) {
	case 0:
		w.zoneSkew, w.minZones = 1+random.IntN(3), random.IntN(5)
	case 1:
		w.hostSkew = 1 + random.IntN(3)
	}
	for range 1 + random.IntN(8) {
		w.nodes = append(w.nodes, toyNode{
			zone: string(rune('a' + random.IntN(3))), cpu: random.IntN(20), slots: 1 + random.IntN(9),
			pods: max(random.IntN(6)-3, 0), tainted: random.IntN(8) == 0,
		})
	}
	return w
}

// takes works every rule out afresh.
func (w toy) takes(node toyNode) bool {
	zones, leastOnHost := map[string]int{}, node.pods
	for _, other := range w.nodes {
		zones[other.zone] += other.pods
		leastOnHost = min(leastOnHost, other.pods)
	}
	leastInZone := zones[node.zone]
	for _, pods := range zones {
		leastInZone = min(leastInZone, pods)
	}
	if len(zones) < w.minZones {
		leastInZone = 0
	}
	return !node.tainted && node.pods < node.slots && (node.pods+1)*w.cpu <= node.cpu &&
		(w.apart != "host" || node.pods == 0) && (w.apart != "zone" || zones[node.zone] == 0) &&
		(w.zoneSkew == 0 || zones[node.zone]+1-leastInZone <= w.zoneSkew) &&
		(w.hostSkew == 0 || node.pods+1-leastOnHost <= w.hostSkew)
}

// schedule puts each pod on any node that takes it, and counts them.
func (w toy) schedule(random *rand.Rand) int64 {
	w.nodes = slices.Clone(w.nodes)
	for placed := int64(0); ; placed++ {
		random.Shuffle(len(w.nodes), func(i, j int) { w.nodes[i], w.nodes[j] = w.nodes[j], w.nodes[i] })
		i := slices.IndexFunc(w.nodes, w.takes)
		if i < 0 {
			return placed
		}
		w.nodes[i].pods++
	}
}

func whole(number int) resource.Quantity {
	return *resource.NewQuantity(int64(number), resource.DecimalSI)
}

func (w toy) pod() *corev1.Pod {
	own := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "web"}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Labels: own.MatchLabels}}
	pod.Spec.Containers = []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": whole(w.cpu)}}}}
	for _, constraint := range []corev1.TopologySpreadConstraint{
		{TopologyKey: "zone", MaxSkew: int32(w.zoneSkew), MinDomains: new(int32(w.minZones)), LabelSelector: own},
		{TopologyKey: "host", MaxSkew: int32(w.hostSkew), LabelSelector: own},
	} {
		if constraint.MaxSkew > 0 {
			pod.Spec.TopologySpreadConstraints = append(pod.Spec.TopologySpreadConstraints, constraint)
		}
	}
	if w.apart != "" {
		pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: w.apart, LabelSelector: own}},
		}}
	}
	return pod
}

func (w toy) cluster() *cluster {
	var nodes []*corev1.Node
	var pods []*corev1.Pod
	for i, n := range w.nodes {
		name := fmt.Sprint("n", i)
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"host": name, "zone": n.zone}}}
		node.Status.Allocatable = corev1.ResourceList{"cpu": whole(n.cpu), "pods": whole(n.slots)}
		if n.tainted {
			node.Spec.Taints = []corev1.Taint{{Key: "kept", Effect: corev1.TaintEffectNoSchedule}}
		}
		nodes = append(nodes, node)
		for range n.pods {
			pod := w.pod()
			pod.Spec.NodeName = name
			pods = append(pods, pod)
		}
	}
	return newCluster(nodes, pods)
}

func simulate(today *cluster, wanted int64, sets ...PodSet) (int64, []Rejection) {
	a := newSimulation(today, nil, &namespaces{}).begin(workloadOf(wanted, sets...))
	a.run()
	return a.added, a.rejections
}

func workloadOf(wanted int64, sets ...PodSet) *workload {
	return &workload{Replica: &Replica{Pods: sets}, volumes: &volumes{}, devices: &devices{}, wanted: wanted}
}

func forToys(t *testing.T, holds func(w toy, random *rand.Rand) error) {
	t.Helper()
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := randomToy(random)
		if err := holds(w, random); err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, w)
		}
	}
}

func TestCountIsThatOfANaiveScheduler(t *testing.T) {
	forToys(t, func(w toy, random *rand.Rand) error {
		got, rejections := simulate(w.cluster(), All, PodSet{Pod: w.pod(), Count: 1})
		if want := w.schedule(random); got != want {
			return fmt.Errorf("%d fit, want %d", got, want)
		}
		var explained int
		for _, rejection := range rejections {
			explained += rejection.Nodes
		}
		if explained != len(w.nodes) {
			return fmt.Errorf("%v explains %d nodes", rejections, explained)
		}
		return nil
	})
}

func TestSplittingAReplicaIntoEqualSetsChangesNothing(t *testing.T) {
	forToys(t, func(w toy, random *rand.Rand) error {
		got, _ := simulate(w.cluster(), All, PodSet{Pod: w.pod(), Count: 1}, PodSet{Pod: w.pod(), Count: 2})
		if want := w.schedule(random); got != want {
			return fmt.Errorf("%d pods fit, want %d", got, want)
		}
		return nil
	})
}

func TestCountingStopsAtTheGoalAndLeavesTheClusterAlone(t *testing.T) {
	forToys(t, func(w toy, random *rand.Rand) error {
		today, goal := w.cluster(), random.Int64N(10)
		all, _ := simulate(today, All, PodSet{Pod: w.pod(), Count: 1})
		if got, rejections := simulate(today, goal, PodSet{Pod: w.pod(), Count: 1}); got != min(all, goal) || (rejections == nil) != (goal <= all) {
			return fmt.Errorf("%d of %d fit with stops %v, and %d in all", got, goal, rejections, all)
		}
		return nil
	})
}

func TestZoneAndHostSpreadCanBlockEachOther(t *testing.T) {
	w := toy{cpu: 1, zoneSkew: 1, hostSkew: 1}
	for _, zone := range []string{"a", "b", "b", "b"} {
		w.nodes = append(w.nodes, toyNode{zone: zone, cpu: 99, slots: 99})
	}
	if got, rejections := simulate(w.cluster(), All, PodSet{Pod: w.pod(), Count: 1}); got != 3 || rejections[0].Reason != Spread {
		t.Errorf("%d fit, stopped by %v; want 3, stopped by the spread", got, rejections)
	}
}

func TestWorkersFollowEachNewLeader(t *testing.T) {
	w := toy{cpu: 1, nodes: []toyNode{{zone: "a", cpu: 2, slots: 9}, {zone: "b", cpu: 2, slots: 9}}}
	leader, worker := w.pod(), w.pod()
	worker.Labels = nil
	worker.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: "zone", LabelSelector: &metav1.LabelSelector{MatchLabels: leader.Labels}},
		},
	}}
	if got, _ := simulate(w.cluster(), All, PodSet{Pod: leader, Count: 1}, PodSet{Pod: worker, Count: 1}); got != 4 {
		t.Errorf("%d pods fit, want 4", got)
	}
}

func TestTwoBillionPodsAreNotPlacedOneByOne(t *testing.T) {
	w := toy{cpu: 1, zoneSkew: 1, nodes: []toyNode{{zone: "a", cpu: 1e9, slots: 1e9}, {zone: "b", cpu: 1e9, slots: 1e9}}}
	a := newSimulation(w.cluster(), nil, &namespaces{}).begin(workloadOf(All, PodSet{Pod: w.pod(), Count: 1}))
	if a.run(); a.added != 2e9 || a.sim.placed != maxPlaced || len(a.unmodelled) == 0 {
		t.Errorf("%d fit after placing %v, leaving out %q", a.added, a.addedOn, a.unmodelled)
	}
}

// BenchmarkEstimate fills clusters of 10 pods a node to the brim, under a zone and a host spread.
func BenchmarkEstimate(b *testing.B) {
	for _, nodes := range []int{150, 1500} {
		w := toy{cpu: 1, zoneSkew: 1, hostSkew: 1}
		for i := range nodes {
			w.nodes = append(w.nodes, toyNode{zone: fmt.Sprint(i % 3), cpu: 110, slots: 110, pods: 10})
		}
		today := w.cluster()
		b.Run(fmt.Sprint(nodes, " nodes"), func(b *testing.B) {
			for b.Loop() {
				if got, _ := simulate(today, All, PodSet{Pod: w.pod(), Count: 1}); got != int64(100*nodes) {
					b.Fatalf("%d fit", got)
				}
			}
		})
	}
}
