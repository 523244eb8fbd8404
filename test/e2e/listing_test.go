package e2e

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestScaleBySelectorIsJudgedAsByName(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("db", 2))
		h.WaitRollout("statefulset/db")
		h.Kubectl("label statefulset/db tier=data")
		const request = " --replicas=1 --dry-run=client -o json"
		named := h.Styrmin("scale statefulset/db" + request).Exits(0).Report()
		selected := h.Styrmin("scale statefulset -l tier=data" + request).Exits(0)
		// A StatefulSet does not count its terminating pods, so that figure shows that the pods were read.
		selected.Expect(selected.Item("db").Replicas.Terminating != nil, "the pods were not read")
		difference := cmp.Diff(named, selected.Item("db"))
		selected.Expect(difference == "", "by name and by selector:\n%s", difference)
	})
}

// So many targets are judged in shares, and a stuck one needs further rounds of reads from each share.
func TestALargeListingSaysWhatThoseOfItsNamespacesSay(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		const idle = 250
		var want []api.ReplicaReport
		for _, namespace := range []*harness.H{h, h.NewNamespace()} {
			namespace.Kubectl("label namespace", namespace.Namespace, "group="+h.Namespace)
			for i := range idle {
				like := harness.Deployment(fmt.Sprint("idle-", i), 0)
				_, err := h.Client.AppsV1().ReplicaSets(namespace.Namespace).Create(h.Context(), &appsv1.ReplicaSet{
					ObjectMeta: like.ObjectMeta,
					Spec:       appsv1.ReplicaSetSpec{Replicas: like.Spec.Replicas, Selector: like.Spec.Selector, Template: like.Spec.Template},
				}, metav1.CreateOptions{})
				h.Must(err)
			}
			namespace.Styrmin("wait replicaset --all").Exits(0)
			namespace.Apply(harness.Deployment("stuck", 1, harness.WithImage(harness.MissingImage)))
			namespace.Eventually("the failed pull", func() bool { return namespace.Styrmin("get").Has("PODS_PENDING") == nil })
			want = append(want, namespace.Styrmin("get -o json").Exits(0).List().Items...)
		}
		all := h.WithEnv("GOMAXPROCS=2").Styrmin("get -o json --namespace-selector=group=" + h.Namespace).Exits(0)
		inAnyOrder := cmpopts.SortSlices(func(a, b api.ReplicaReport) bool {
			return a.Target.Namespace+a.Target.Display < b.Target.Namespace+b.Target.Display
		})
		// A message may hold an age.
		difference := cmp.Diff(want, all.List().Items, inAnyOrder, cmpopts.IgnoreFields(api.Finding{}, "Message"))
		if len(want) != 2*(idle+1) || difference != "" {
			h.Errorf("%d targets; one by one and together:\n%s", len(want), difference)
		}
	})
}

func TestOnlyTheVerbsThatShowRevisionsPrintAChangeCause(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web := harness.Deployment("web", 1)
		web.Annotations = map[string]string{"kubernetes.io/change-cause": "kubectl set env deploy/web PASSWORD=hunter2"}
		h.Apply(web)
		h.WaitRollout("deploy/web")
		h.Styrmin("get deploy/web -o json").Exits(0).Contains("hunter2")
		for _, command := range []string{"scale deploy/web --replicas=2 --dry-run=client", "scale deploy/web --replicas=2", "check"} {
			h.Styrmin(command + " -o json").Exits(0).Contains(`"revisions"`).Lacks("hunter2")
		}
	})
}
