package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// overrideCell fails unless a target's REPLICAS cell is the wanted one.
func overrideCell(h *harness.H, target, want string) *harness.Result {
	h.Helper()
	result := h.Styrmin("get " + target + " -o json").Exits(0)
	return result.Expect(result.Report().Source.Display == want, "want the cell %q", want)
}

// overrideEntries returns the entries of a namespace's ledger whose keys start with a family.
func overrideEntries(h *harness.H, family string) map[string]string {
	h.Helper()
	pages, err := h.Client.CoreV1().ConfigMaps(h.Namespace).List(h.Context(), metav1.ListOptions{LabelSelector: "kubectl-styrmin/ledger"})
	h.Must(err)
	entries := map[string]string{}
	for _, page := range pages.Items {
		for key, text := range page.Data {
			if strings.HasPrefix(key, family) && key != "format" {
				entries[key] = text
			}
		}
	}
	return entries
}

func overrideKey(name string) string { return framework.LedgerKey("workload", "deployment.apps", name) }

func overridePatchPage(h *harness.H, pageOf, key, text string) {
	h.Helper()
	patch, err := json.Marshal(map[string]map[string]string{"data": {key: text}})
	h.Must(err)
	h.Kubectl("patch configmap --type=merge", framework.LedgerPage(pageOf), "-p", string(patch))
}

func TestOverrideIsRecordedAndCleared(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		h.Styrmin("scale deploy/web --replicas=5").Exits(0)
		h.Styrmin("scale deploy/web --replicas=4").Exits(0)
		h.Styrmin("scale deploy/web --replicas=4 -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		overrideCell(h, "deploy/web", "4 (override)").LacksFinding("OVERRIDE_DRIFT")
		h.Styrmin("check -o json").Exits(0).HasFinding("OVERRIDE_SET", "4 was set by ", " ago")

		h.Kubectl("scale deploy/web --replicas=3")
		h.Styrmin("get deploy/web -o json").HasFinding("OVERRIDE_DRIFT", "the count is 3")
		h.Styrmin("scale deploy/web --clear").Exits(0).Contains("returns to 2", "declares now").Lacks("warning")
		h.WantReplicas("deploy/web", 2)
		h.Styrmin("scale deploy/web --clear -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		if left := overrideEntries(h, "workload"); len(left) > 0 {
			h.Errorf("left in the ledger: %v", left)
		}
	})
}

func TestOverrideSurvivesStopping(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("queue", 1))
		h.Styrmin("scale sts/queue --replicas=3").Exits(0)
		h.Styrmin("scale sts/queue --stop").Exits(0)
		h.Styrmin("scale sts/queue --stop -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		h.Styrmin("scale sts/queue --replicas=0 -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		overrideCell(h, "sts/queue", "3 (override), stopped: 0 pods")
		h.Styrmin("scale sts/queue --start").Exits(0).Contains("returning to 3")
		overrideCell(h, "sts/queue", "3 (override)")

		h.Styrmin("scale sts/queue --replicas=0").Exits(0)
		h.Styrmin("scale sts/queue --clear").Exits(0).Contains("stays stopped")
		overrideCell(h, "sts/queue", "1 (manifest), stopped: 0 pods")
		h.Styrmin("scale sts/queue --replicas=2").Exits(0)
		overrideCell(h, "sts/queue", "2 (override)")
	})
}

func TestOverrideParksANamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		queue := harness.StatefulSet("queue", 1)
		h.Apply(harness.Deployment("web", 2), harness.Deployment("single", 1), harness.Deployment("idle", 0), harness.Deployment("auto", 3), queue, `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: auto}
spec: {minReplicas: 2, maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: auto}}`)
		h.Styrmin("scale deploy -l app=single --stop").Exits(0)
		h.Styrmin("scale --all --stop").Exits(0).Contains("stopped by name (by ", "at 0 already")
		h.Styrmin("scale --all --stop").Exits(0)
		h.Styrmin("get -o json").Exits(0).Healthy()
		for _, target := range []string{"deploy/web", "deploy/auto", "sts/queue"} {
			h.WantReplicas(target, 0)
		}
		h.Styrmin("scale --all --start").Exits(0)
		for target, want := range map[string]int{"deploy/web": 2, "deploy/auto": 3, "sts/queue": 1, "deploy/single": 0, "deploy/idle": 0} {
			h.WantReplicas(target, want)
		}
		h.Styrmin("scale deploy/auto --replicas=4").Exits(0)
		if left := overrideEntries(h, "workload"); len(left) != 1 || left[overrideKey("single")] == "" {
			h.Errorf("want only the single stop in the ledger: %v", left)
		}
	})
}

func TestOverrideThatWasUndoneByHandIsSetAgain(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Kubectl("create deployment web --replicas=2 --image=registry.k8s.io/pause:3.10")
		h.Styrmin("scale deploy/web --replicas=4 --wait=false").Exits(0)
		h.Kubectl("scale deploy/web --replicas=2")
		h.Styrmin("get deploy/web -o json").HasFinding("OVERRIDE_DRIFT", "kubectl has changed it since")
		h.Styrmin("scale deploy/web --replicas=4 -o json").Exits(0).Outcome(api.OutcomeScaled).LacksFinding("OVERRIDE_DRIFT")
		h.Styrmin("scale deploy/web --clear").Exits(0).Contains("returns to 2, the recorded count")
		h.WantReplicas("deploy/web", 2)
	})
}

func TestOverrideNeverAppliesToANamesake(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Styrmin("scale deploy/web --replicas=3 --wait=false").Exits(0)
		h.Kubectl("delete deploy/web")
		h.Apply(harness.Deployment("web", 2))
		overrideCell(h, "deploy/web", "2 (manifest)").LacksFinding("OVERRIDE_DRIFT")
		h.WithStdin(h.YAML(harness.Deployment("web", 2))).Styrmin("post-render -n " + h.Namespace).Exits(0).Contains("replicas: 2")
		remedy := h.Styrmin("check -o json").Finding("OVERRIDE_LEFT_OVER").Remedy
		_, command, _ := strings.Cut(remedy, ":  ")
		h.Shell(command).Exits(0)
		h.Styrmin("check -o json").LacksFinding("OVERRIDE_LEFT_OVER")
	})
}

func TestOverridesOfTwentyCommandsAreAllRecorded(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		var workloads []any
		for i := range 20 {
			workloads = append(workloads, harness.Deployment(fmt.Sprint("web-", i), 0))
		}
		h.Apply(workloads...)
		var commands []*harness.Process
		for i := range workloads {
			commands = append(commands, h.StartStyrmin(fmt.Sprintf("scale deploy/web-%d --replicas=1 --wait=false", i)))
		}
		for _, command := range commands {
			command.Wait().Exits(0).Lacks("NOT_RECORDED")
		}
		listing := h.Styrmin("get").Exits(0)
		listing.Expect(strings.Count(listing.Stdout, "1 (override)") == len(workloads), "want twenty overrides")
	})
}

func TestOverrideOfARefusedWriteIsTakenBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		reader := harness.Rule("get,list,watch", "*", "*")
		bookkeeper := h.AsUser(reader, harness.Rule("create,patch,update", "", "configmaps"))
		bookkeeper.Styrmin("scale deploy/web --replicas=3").Exits(1).StderrContains("forbidden")
		overrideCell(h, "deploy/web", "1 (manifest)").LacksFinding("OVERRIDE_DRIFT")

		scaler := h.AsUser(reader, harness.Rule("patch,update", "apps", "deployments/scale"))
		scaler.Styrmin("scale deploy/web --stop -o json").Exits(2).HasFinding("NOT_RECORDED")
		h.WantReplicas("deploy/web", 1)
		scaler.Styrmin("scale deploy/web --replicas=0 -o json").Exits(0).HasFinding("NOT_RECORDED")
		if left := overrideEntries(h, "workload"); len(left) > 0 {
			h.Errorf("left in the ledger: %v", left)
		}
	})
}

func TestOverrideLedgerHoldsFiveThousand(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Styrmin("scale deploy/web --replicas=2 --wait=false").Exits(0)
		h.Styrmin("scale deploy/web --stop --wait=false").Exits(0)
		// Copies of a real entry with an override and a stop, under the longest names that a workload can have.
		entry, pages := overrideEntries(h, "workload")[overrideKey("web")], map[string]map[string]string{}
		for i := range 5000 {
			name := fmt.Sprintf("%0253d", i)
			page := framework.LedgerPage(overrideKey(name))
			if pages[page] == nil {
				pages[page] = map[string]string{"format": "1"}
			}
			pages[page][overrideKey(name)] = strings.Replace(entry, `"web"`, `"`+name+`"`, 1)
		}
		h.Kubectl("delete configmap -l kubectl-styrmin/ledger")
		for name, data := range pages {
			page := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"kubectl-styrmin/ledger": "true"}}, Data: data}
			_, err := h.Client.CoreV1().ConfigMaps(h.Namespace).Create(h.Context(), page, metav1.CreateOptions{})
			h.Must(err)
		}
		h.Styrmin("scale deploy/web --replicas=3").Exits(0).Lacks("NOT_RECORDED")
		overrideCell(h, "deploy/web", "3 (override)")
		if stored := len(overrideEntries(h, "workload")); stored != 5001 {
			h.Errorf("the ledger has %d entries", stored)
		}
	})
}

func TestOverrideLedgerKeepsWhatItDoesNotKnow(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.Deployment("api", 1))
		h.Styrmin("scale deploy web api --replicas=2 --wait=false").Exits(0)
		key := overrideKey("web")
		overridePatchPage(h, key, key, strings.Replace(overrideEntries(h, key)[key], "{", `{"ticket":"OPS-7",`, 1))
		h.Styrmin("scale deploy/web --replicas=3 --wait=false").Exits(0)
		if entry := overrideEntries(h, key)[key]; !strings.Contains(entry, `"ticket":"OPS-7"`) || !strings.Contains(entry, `"override":3`) {
			h.Errorf("the entry is %s", entry)
		}

		overridePatchPage(h, key, key, `{"override": "thr`)
		h.Styrmin("get deploy/web -o json").HasFinding("LEDGER_ENTRY_DAMAGED", key)
		overrideCell(h, "deploy/api", "2 (override)").LacksFinding("LEDGER_ENTRY_DAMAGED")
		h.Styrmin("scale deploy/web --replicas=4 --wait=false").Exits(0)
		overrideCell(h, "deploy/web", "4 (override)").LacksFinding("LEDGER_ENTRY_DAMAGED")

		overridePatchPage(h, key, "format", "2")
		page := "configmap/" + framework.LedgerPage(key)
		version := h.Field(page, ".metadata.resourceVersion")
		h.Styrmin("scale deploy/web --replicas=5 -o json").Exits(2).HasFinding("LEDGER_FORMAT_UNKNOWN", `"2"`)
		h.Styrmin("scale deploy/web --replicas=5 --wait=false --allow=LEDGER_FORMAT_UNKNOWN").Exits(0)
		if h.Field(page, ".metadata.resourceVersion") != version {
			h.Error("a page of a newer format was rewritten")
		}
	})
}
