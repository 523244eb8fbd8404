package room

import (
	"fmt"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// scenario is one generated case: private nodes, their other pods, a workload and two counts.
// The generator knows nothing of how room is counted, so no number in it is tuned to an answer.
type scenario struct {
	*rand.Rand
	// id is the namespace. It also keeps names and labels apart from those of the cases that run beside this one.
	id     string
	twists []string

	nodes      []*corev1.Node
	neighbours []*corev1.Pod
	template   corev1.PodTemplateSpec
	from, to   int32
	// claim makes the workload a StatefulSet with this volumeClaimTemplate.
	claim *corev1.PersistentVolumeClaim
	// attachesOnce says that only pods on the node of the first one could run.
	attachesOnce bool

	claims       []*corev1.PersistentVolumeClaim
	volumes      []*corev1.PersistentVolume
	runtimeClass *nodev1.RuntimeClass
	limits       []corev1.LimitRangeItem
	quotas       []*corev1.ResourceQuota
}

// twist brings one rule of the scheduler or of admission into a case.
type twist struct {
	name  string
	apply func(*scenario)
	// alone keeps other twists out, where they would spoil how the case is counted.
	alone bool
}

// Twists are applied in this order.
var twists = slices.Concat(schedulerTwists, admissionTwists)

// generate gives case number index one twist in turn, and a few more by chance.
func generate(h *harness.H, seed uint64, index int) *scenario {
	s := &scenario{Rand: rand.New(rand.NewPCG(seed, uint64(index))), id: h.Namespace}
	s.template = harness.PodTemplate("web", h.OnOwnNodes, harness.Requests(s.millis(100, 600), s.mebis(64, 512)))
	s.from = int32(s.between(0, 3))
	s.to = s.from + int32(s.between(1, 16))
	for i := range s.between(2, 6) {
		s.addNode(i)
	}
	for range s.between(0, 3) {
		s.addNeighbour(s.id)
	}
	focus := twists[index%len(twists)]
	for _, twist := range twists {
		if twist.name == focus.name || !focus.alone && !twist.alone && s.one(len(twists)*2/3) {
			s.twists = append(s.twists, twist.name)
			twist.apply(s)
		}
	}
	return s
}

func (s *scenario) between(low, high int) int { return low + s.IntN(high-low+1) }

// one is true once in so many times.
func (s *scenario) one(in int) bool { return s.IntN(in) == 0 }

// millis and mebis are in coarse steps, so that pods often fill a node or a quota exactly.
func (s *scenario) millis(low, high int) string {
	return fmt.Sprintf("%dm", 50*s.between(low/50, high/50))
}

func (s *scenario) mebis(low, high int) string {
	return fmt.Sprintf("%dMi", 64*s.between(low/64, high/64))
}

func (s *scenario) number(low, high int) string { return fmt.Sprint(s.between(low, high)) }

func pick[T any](s *scenario, options ...T) T { return options[s.IntN(len(options))] }

// resources takes names and quantities in turn.
func resources(pairs ...string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for i := 0; i < len(pairs); i += 2 {
		list[corev1.ResourceName(pairs[i])] = resource.MustParse(pairs[i+1])
	}
	return list
}

func (s *scenario) zoneKey() string { return s.id + "/zone" }

func (s *scenario) app() *corev1.Container { return &s.template.Spec.Containers[0] }

func (s *scenario) affinity() *corev1.Affinity {
	if s.template.Spec.Affinity == nil {
		s.template.Spec.Affinity = &corev1.Affinity{}
	}
	return s.template.Spec.Affinity
}

func (s *scenario) addNode(index int) {
	node := testbed.Node(fmt.Sprintf("%s-%d", s.id, index), "", s.millis(1000, 4000), s.mebis(2048, 6144))
	node.Labels[harness.PoolKey] = s.id
	node.Labels[s.zoneKey()] = pick(s, "a", "b", "c")
	node.Spec.Taints = []corev1.Taint{{Key: harness.PoolKey, Value: s.id, Effect: corev1.TaintEffectNoSchedule}}
	s.nodes = append(s.nodes, node)
}

// someNodes returns each node by a coin's toss, and now and then all of them.
func (s *scenario) someNodes() []*corev1.Node {
	var some []*corev1.Node
	all := s.one(3)
	for _, node := range s.nodes {
		if all || s.one(2) {
			some = append(some, node)
		}
	}
	return some
}

func offer(node *corev1.Node, name, quantity string) {
	node.Status.Capacity[corev1.ResourceName(name)] = resource.MustParse(quantity)
	node.Status.Allocatable[corev1.ResourceName(name)] = resource.MustParse(quantity)
}

// addNeighbour puts another pod on one of the nodes. KWOK leaves its status alone.
func (s *scenario) addNeighbour(namespace string) *corev1.Pod {
	template := harness.PodTemplate("other", harness.Requests(s.millis(50, 800), s.mebis(64, 1024)))
	pod := &corev1.Pod{Spec: template.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: fmt.Sprintf("%s-%d", s.id, len(s.neighbours)), Namespace: namespace,
		Labels: map[string]string{harness.StateLabel: "manual", harness.PoolKey: s.id},
	}}
	pod.Spec.NodeName = pick(s, s.nodes...).Name
	s.neighbours = append(s.neighbours, pod)
	return pod
}

func (s *scenario) addQuota(name string, hard ...string) *corev1.ResourceQuota {
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.ResourceQuotaSpec{Hard: resources(hard...)}}
	s.quotas = append(s.quotas, quota)
	return quota
}

// addVolume makes a volume that waits for the claim of that name.
func (s *scenario) addVolume(claimName string, spec corev1.PersistentVolumeClaimSpec) *corev1.PersistentVolume {
	volume := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: s.id + "-" + claimName, Labels: map[string]string{harness.PoolKey: s.id}},
		Spec: corev1.PersistentVolumeSpec{
			Capacity: spec.Resources.Requests, AccessModes: spec.AccessModes, StorageClassName: storageClass,
			ClaimRef:               &corev1.ObjectReference{Namespace: s.id, Name: claimName},
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: "none.example", VolumeHandle: s.id + claimName}},
		},
	}
	s.volumes = append(s.volumes, volume)
	return volume
}

func newClaim(name, size string, mode corev1.PersistentVolumeAccessMode) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{mode},
		Resources:   corev1.VolumeResourceRequirements{Requests: resources("storage", size)},
	}}
}
