package room

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

var batches = flag.Int("batches", 6, "how many cases of several targets to generate")

// batchResult is what was said of one command on several targets, and what came true.
type batchResult struct {
	name string
	// short is the exit code 2 of capacity. Alarmed and refused are what scale did.
	short, alarmed, refused bool
	allCreated, allBound    bool
}

func TestAgreementOnSeveralTargets(t *testing.T) {
	results := make([]batchResult, *batches)
	t.Run("case", func(t *testing.T) {
		for i := range results {
			t.Run(strconv.Itoa(i), func(t *testing.T) {
				harness.Run(t, func(h *harness.H) { results[i] = playBatch(h, i) }, harness.LocalOnly)
			})
		}
	})
	results = slices.DeleteFunc(results, func(r batchResult) bool { return r.name == "" })
	var agreed, fitted, tight int
	for _, r := range results {
		if r.alarmed != r.allBound {
			agreed++
		}
		if r.allBound {
			fitted++
		}
		if r.alarmed && !r.short {
			tight++
		}
		if r.refused && r.allCreated || r.short && r.allBound {
			t.Errorf("%s was refused, and fits: %+v", r.name, r)
		}
	}
	publish(t, "several targets", fmt.Sprintf("Several targets: %d of %d cases ran to their end, and %d agreed.\n"+
		"In %d every pod was bound, and %d got the warning that the fit depends on the scheduler's choices.\n", len(results), *batches, agreed, fitted, tight))
	if 100*agreed < 99*len(results) {
		t.Errorf("%d of %d cases agree, want 99%%", agreed, len(results))
	}
}

// batchTwists never let a pod in that was once turned down, so the first verdict on each pod is final.
var batchTwists = []func(s *scenario, pod *corev1.PodTemplateSpec){
	func(s *scenario, pod *corev1.PodTemplateSpec) {
		pod.Spec.NodeSelector[s.zoneKey()] = pick(s, s.nodes...).Labels[s.zoneKey()]
	},
	func(_ *scenario, pod *corev1.PodTemplateSpec) {
		pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
	},
	func(_ *scenario, pod *corev1.PodTemplateSpec) {
		pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": pod.Labels["app"]}},
		}}}}
	},
}

// generateBatch gives two to four Deployments of different sizes the same nodes, and now and then one quota.
func generateBatch(h *harness.H, index int) (s *scenario, workloads []*appsv1.Deployment) {
	s = &scenario{Rand: rand.New(rand.NewPCG(*seed, uint64(1_000_000+index))), id: h.Namespace}
	s.template, s.to = harness.PodTemplate("web"), int32(s.between(1, 8))
	for i := range s.between(2, 6) {
		s.addNode(i)
	}
	for range s.between(0, 3) {
		s.addNeighbour(otherNamespace)
	}
	for i := range s.between(2, 4) {
		workload := harness.Deployment(fmt.Sprint("app-", i), 0, h.OnOwnNodes, harness.Requests(s.millis(100, 900), s.mebis(64, 1024)))
		if s.one(5) {
			pick(s, batchTwists...)(s, &workload.Spec.Template)
		}
		workloads = append(workloads, workload)
	}
	if s.one(3) {
		s.addQuota("shared", pick(s, []string{"requests.cpu", s.millis(1000, 9000)}, []string{"pods", s.number(4, 24)})...)
	}
	return s, workloads
}

func playBatch(h *harness.H, index int) batchResult {
	s, workloads := generateBatch(h, index)
	st := stage{h, s}
	st.furnish()
	create(st, st.Client.AppsV1().Deployments(s.id).Create, workloads...)
	st.fence()
	run := func(args ...string) *harness.Result {
		return st.Start(st.Plugin(), append(args, fmt.Sprint("--replicas=", s.to), "-o", "json")...).Wait()
	}
	planned, scaled := run("capacity", "deploy"), run("scale", "deploy", "--all", "--wait=false")
	r := batchResult{name: st.Name(), short: planned.ExitCode == 2, alarmed: alarms(scaled), refused: scaled.ExitCode == 2}
	planned.Expect(planned.ExitCode != 1 && alarms(planned) == r.alarmed, "capacity and scale disagree:\n%s", scaled)
	if r.refused {
		scaled = run("scale", "deploy", "--all", "--wait=false", "--allow=QUOTA_EXCEEDED")
	}
	scaled.Exits(0)
	created, bound := st.settleBatch()
	wanted := len(workloads) * int(s.to)
	if r.allCreated, r.allBound = created == wanted, bound == wanted; r.alarmed == r.allBound {
		st.Logf("%+v: %d of %d pods were bound", r, bound, wanted)
		if quota := st.overrunQuota(); quota != "" {
			st.Skipf("admission let more in than resourcequota/%s allows, so the case proves nothing", quota)
		}
	}
	return r
}

// settleBatch waits until a pod has been refused or turned down, or all are bound.
func (st stage) settleBatch() (created, bound int) {
	st.Eventually("the verdict on the pods", func() bool {
		deployments, err := st.Client.AppsV1().Deployments(st.s.id).List(st.Context(), metav1.ListOptions{})
		st.Must(err)
		pods, undecided := st.Pods("app"), 0
		created, bound = len(pods), 0
		for _, pod := range pods {
			if pod.Spec.NodeName != "" {
				bound++
			} else if !turnedDown(&pod) {
				undecided++
			}
		}
		return undecided == 0 && (created == len(deployments.Items)*int(st.s.to) || st.reportsFullQuota())
	})
	return created, bound
}

func (st stage) reportsFullQuota() bool {
	events, err := st.Client.CoreV1().Events(st.s.id).List(st.Context(), metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	st.Must(err)
	return slices.ContainsFunc(events.Items, func(event corev1.Event) bool { return strings.Contains(event.Message, "exceeded quota") })
}
