package room

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/scheduling"
)

// store answers every query with the objects of its kind.
type store struct {
	framework.Store
	objects map[string][]framework.Object
}

func (s store) Objects(q framework.Query) ([]framework.Object, framework.Read) {
	return s.objects[q.Kind.Kind], framework.Read{State: framework.Loaded}
}

func (store) APIKind(schema.GroupKind) (framework.APIKind, bool) { return framework.APIKind{}, false }

func (store) Remember(_ any, build func() any) any { return build() }

// kind is a workload with a fixed shape and pods.
type kind struct {
	framework.Kind
	shape framework.Shape
	pods  []*corev1.Pod
}

func (k kind) Shape(*framework.Snapshot, *framework.Target) *framework.Shape { return &k.shape }

func (k kind) Pods(*framework.Snapshot, *framework.Target) ([]*corev1.Pod, framework.Read) {
	return k.pods, framework.Read{State: framework.Loaded}
}

func (k kind) grow(from store, count int32) []api.Finding {
	t := &framework.Target{Ref: api.Target{Namespace: "shop", Name: "web", Display: "thing/web"}, Kind: k}
	return plugin{}.Check(&framework.Snapshot{Store: from}, t, &framework.Change{To: count})
}

func gpus(name corev1.ResourceName, count int) corev1.ResourceList {
	return corev1.ResourceList{name + "example.com/gpu": *resource.NewQuantity(int64(count), resource.DecimalSI)}
}

func gpuTemplate(count int) *corev1.PodTemplateSpec {
	return &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Limits: gpus("", count)}}}}}
}

func gpuPod(count int) *corev1.Pod {
	return &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Resources: corev1.ResourceRequirements{Requests: gpus("", count)}}}}}
}

func gpuQuota(hard, used int) *corev1.ResourceQuota {
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1"},
		Spec:       corev1.ResourceQuotaSpec{Hard: gpus("requests.", hard)}, Status: corev1.ResourceQuotaStatus{Used: gpus("requests.", used)},
	}
}

func find(findings []api.Finding, code string) api.Finding {
	for _, finding := range findings {
		if finding.Code == code {
			return finding
		}
	}
	return api.Finding{}
}

func TestAQuotaRefusesExactlyTheCountsWhosePodsOverdrawIt(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		each, size, existing, count := 1+random.IntN(4), 1+random.IntN(4), random.IntN(9), 1+random.IntN(9)
		hard, used := random.IntN(80), existing*each+random.IntN(9)
		k := kind{shape: framework.Shape{Pods: []framework.PodSet{{Template: gpuTemplate(each), Count: int32(size)}}}}
		for range existing {
			k.pods = append(k.pods, &corev1.Pod{})
		}
		needed := used + (count*size-existing)*each
		want := count*size > existing && needed > hard

		objects := map[string][]framework.Object{"ResourceQuota": {gpuQuota(hard, used)}, "Pod": {gpuPod(used)}}
		got := find(k.grow(store{objects: objects}, int32(count)), ruleQuota.Code)
		if (got.Severity == api.SeverityError) != want || want && !strings.Contains(got.Remedy, fmt.Sprintf(`gpu":"%d"`, needed)) {
			t.Fatalf("seed %d: %d replicas of %d pods, %d existing, need %d of %d: got %+v", seed, count, size, existing, needed, hard, got)
		}
	}
}

func TestOnlyWholeReplicasFitOnNodes(t *testing.T) {
	var nodes []framework.Object
	for i := range 5 {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("n", i)}, Status: corev1.NodeStatus{Allocatable: gpus("", 8)}}
		node.Status.Allocatable[corev1.ResourcePods] = one
		nodes = append(nodes, node)
	}
	k := kind{shape: framework.Shape{Pods: []framework.PodSet{{Template: gpuTemplate(8), Count: 1}, {Template: gpuTemplate(8), Count: 1}}}}
	got := find(k.grow(store{objects: map[string][]framework.Object{"Node": nodes}}, 3), scheduling.Rule.Code)
	if !strings.Contains(got.Message, "so 2 of 3 replicas") {
		t.Errorf("got %+v", got)
	}
}
