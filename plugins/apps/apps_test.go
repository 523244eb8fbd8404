package apps

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

func TestSelectorIndexAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someLabels := func() map[string]string {
		set := map[string]string{}
		for range random.IntN(4) {
			set["k"+strconv.Itoa(random.IntN(4))] = []string{"", "a", "b"}[random.IntN(3)]
		}
		return set
	}
	selectors := []*metav1.LabelSelector{nil}
	for i := range 60 {
		selector := &metav1.LabelSelector{MatchLabels: someLabels()}
		if i%3 == 0 {
			selector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "k0", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"a"}}}
		}
		selectors = append(selectors, selector)
	}
	index := indexSelectors(selectors, func(selector *metav1.LabelSelector) *metav1.LabelSelector { return selector })
	for range 200 {
		set := someLabels()
		var found []*metav1.LabelSelector
		for _, entry := range index.matching(set) {
			found = append(found, entry.objects...)
		}
		for _, written := range selectors {
			selector, _ := metav1.LabelSelectorAsSelector(written)
			if want := selector.Matches(labels.Set(set)); slices.Contains(found, written) != want {
				t.Fatalf("selector %q on labels %v: want a match to be %t", selector, set, want)
			}
		}
	}
}

func TestSplitStaysInsideTheCountAndItsSurge(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		d := &appsv1.Deployment{}
		d.Spec.Paused = random.IntN(2) == 0
		d.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromString(strconv.Itoa(random.IntN(101)) + "%"))}
		var h history
		for range 2 {
			h = append(h, &revision{Revision: api.Revision{Desired: 1 + random.Int32N(20)}, replicaSet: &appsv1.ReplicaSet{}})
			d.Status.Replicas += h[len(h)-1].Desired
		}
		h[1].IsCurrent = true
		count := []int32{random.Int32N(60), math.MaxInt32}[random.IntN(2)]
		result := split(workloadOf(d), h, count)
		older, newer := result[h[0]], result[h[1]]
		if older < 0 || newer < 0 || older+newer < int64(count) || older+newer > int64(count)+int64(maxSurge(d, count)) {
			t.Fatalf("%d and %d pods are split into %d and %d at a count of %d", h[0].Desired, h[1].Desired, older, newer, count)
		}
	}
}
