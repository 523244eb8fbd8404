package e2e

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestGetSortsAndKeepsToProblems(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("a", 10), harness.Deployment("b", 2), harness.StatefulSet("c", 3))
		h.Styrmin("wait --all").Exits(0)
		for _, key := range []string{"replicas", "READY", ".replicas.desired", "{.replicas.desired}"} {
			h.Styrmin("get --sort-by=" + key).Exits(0).Matches(`(?s)/b .*/c .*/a `)
		}
		h.Styrmin("get --sort-by=replicas -o name").Exits(0).Matches(`(?s)/b\n.*/c\n.*/a\n`)
		h.Styrmin("get --sort-by=.spec.replicas").Exits(1).StderrContains("no report has the field").Lacks("deployment/a")
		h.Styrmin("get --sort-by=.a[").Exits(1).StderrContains("--sort-by")

		h.Styrmin("get --problems").Exits(0).StderrContains("No problems found (3 checked)").Lacks("NAME")
		h.Styrmin("get --problems -o json").Exits(0).Contains(`"items": []`)
		h.Styrmin("get deploy/a deploy/none --problems").Exits(1).StderrContains("not found")
		h.Styrmin("get --problems -n nowhere").Exits(1).StderrContains("not found")
		h.Styrmin("get -n nowhere").Exits(0)
		watch := h.StartStyrmin("get --problems -w").WaitFor("No problems")
		h.Apply(harness.Deployment("sick", 1, harness.Unready))
		watch.WaitFor("0/1")
		h.Styrmin("get --problems").Exits(0).Contains("deployment/sick").Lacks("deployment/a", "statefulset/c")
		h.Apply(harness.Deployment("sick", 1))
		watch.WaitFor("1/1")
	}, harness.LocalOnly)
}

func TestAMistypedNameGetsASuggestion(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("checkout", 1), harness.StatefulSet("db", 1))
		h.Styrmin("scale sts/db --replicas=2 --change=INC-4211 --wait=false").Exits(0)
		for command, want := range map[string]string{
			"scale deploy/chekout --replicas=2": "deployment/checkout", "explain deploy/db": "statefulset/db",
			"wait deploymnet/checkout": "deployment", "undo INC-4121": "INC-4211",
		} {
			h.AsBuiltIn("edit").Styrmin(command).Exits(1).StderrContains("did you mean " + want + "?")
		}
		h.Styrmin("get deploy/cart").Exits(1).StderrContains("not found").Lacks("did you mean")
		h.WantReplicas("deploy/checkout", 1)
	})
}
