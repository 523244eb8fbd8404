package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"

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
