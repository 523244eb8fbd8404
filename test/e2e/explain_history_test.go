package e2e

import (
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestExplainTellsTheHistoryOfACount(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.WaitRollout("deploy/web")
		h.Styrmin("explain deploy/web").Exits(0).Lacks("History")
		h.Styrmin("scale deploy/web --replicas=4").Exits(0)
		h.Kubectl("scale deploy/web --replicas=3")
		h.Until(func() error { return h.Styrmin("explain deploy/web").Exits(0).Has("from 4 to 3") })
		h.Styrmin("explain deploy/web").Matches(`kubectl-styrmin +Scaled: Replicas from 2 to 4; by \S+`).
			Matches(`\? +managed fields +kubectl set 3 through /scale`)
		h.AsUser(harness.Rule("get,list", "apps,", "deployments,configmaps")).Styrmin("explain deploy/web").Exits(0).
			Contains("Events could not be read", "kubectl set 3")
	})
}

func TestExplainComparesTwoRevisions(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		small := harness.Requests("10m", "16Mi")
		h.Apply(harness.Deployment("web", 1, small), harness.StatefulSet("db", 1, small), appsPool("blue", "{workers: {count: 1}}"))
		h.Kubectl("create secret generic keys --from-literal=token=s3cret-token")
		h.WaitRollout("deploy/web", "sts/db")
		for _, change := range []string{"resources --requests=memory=8Mi", "env PASSWORD=hunter2", "env --from=secret/keys"} {
			for _, target := range []string{"deploy/web", "sts/db"} {
				verb, rest, _ := strings.Cut(change, " ")
				h.Kubectl("set " + verb + " " + target + " " + rest)
				h.WaitRollout(target)
			}
		}
		for _, target := range []string{"deploy/web", "sts/db"} {
			h.Styrmin("explain --diff=1,4", target).Exits(0).
				Contains("From revision 1 to revision 4", "requests.memory 16Mi → 8Mi", "env PASSWORD added", "--show-values").Lacks("hunter2", "requests.cpu")
			h.Styrmin("explain --diff=1,4 -o json", target).Exits(0).Contains("env PASSWORD added").Lacks("hunter2")
			h.Styrmin("explain --diff=4,2 --show-values", target).Exits(0).
				Contains(`env PASSWORD "hunter2" → (none)`, "secretKeyRef").Lacks("s3cret", "czNjcmV0", "requests.memory", "--show-values")
			h.Styrmin("explain --diff=1,9", target).Exits(1).StderrContains("has no revision 9: it keeps 1, 2, 3, 4")
		}
		for _, bad := range []string{"", "1", "1,1", "0,1", "-1,2", "a,b", "1,2,3"} {
			h.Styrmin("explain deploy/web --diff=" + bad).Exits(1).StderrContains("two different revisions")
		}
		h.Styrmin("explain pool.testbed/blue --diff=1,2").Exits(1).StderrContains("only Deployments and StatefulSets")
		h.AsUser(harness.Rule("get", "apps", "deployments")).Styrmin("explain deploy/web --diff=1,2").Exits(1).StderrContains("the right to list")
	})
}
