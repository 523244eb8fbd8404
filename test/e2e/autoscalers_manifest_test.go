package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// autoscalerCommand returns the first command in a remedy.
func autoscalerCommand(h *harness.H, remedy string) string {
	h.Helper()
	_, rest, found := strings.Cut(remedy, ":  ")
	if !found {
		h.Fatalf("the remedy %q has no command", remedy)
	}
	command, _, _ := strings.Cut(rest, "\n")
	return command
}

// declaredWeb is the manifest of deploy/web with a line for its count.
func declaredWeb(h *harness.H, count string) string {
	return strings.Replace(h.YAML(harness.Deployment("web", 3, harness.CPURequest)), "  replicas: 3\n", count, 1)
}

// The count is not changed before the removal, so the declaring tool is its only owner: the worst case.
func TestHPAReplicasAreRemovedFromAManifestSafely(t *testing.T) {
	apply := func(flags string) func(*harness.H, string) {
		return func(h *harness.H, manifest string) { h.WithStdin(manifest).Kubectl("apply -f -" + flags) }
	}
	upgrade := func(first, later int, flags string) func(*harness.H, string) {
		return func(h *harness.H, manifest string) {
			h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
			h.WriteFile("chart/templates/web.yaml", manifest)
			if h.TryKubectl("get deploy/web").ExitCode != 0 {
				h.Helm(first, "install web ./chart").Exits(0)
				return
			}
			h.Helm(later, "upgrade web ./chart"+flags).Exits(0)
		}
	}
	for name, deploy := range map[string]func(*harness.H, string){
		"client-side apply":       apply(""),
		"server-side apply":       apply(" --server-side"),
		"Helm 4":                  upgrade(4, 4, " --server-side=true"),
		"Helm 3, upgraded with 4": upgrade(3, 4, " --server-side=true"),
	} {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				plain := h.NewNamespace()
				deploy(plain, declaredWeb(h, "  replicas: 3\n"))
				deploy(plain, declaredWeb(h, ""))
				plain.WantReplicas("deploy/web", 1)

				deploy(h, declaredWeb(h, "  replicas: 3\n"))
				h.Apply(harness.HPA("web", 1, 6))
				finding := h.Styrmin("explain deploy/web -o json").Finding("HPA_REPLICAS_IN_MANIFEST", "hpa/web", "3 replicas")
				editor := h.WriteFile("editor", "#!/bin/sh\ngrep -v '^  replicas:' \"$1\" >\"$1.new\" && mv \"$1.new\" \"$1\"\n")
				h.Must(os.Chmod(editor, 0o700))
				h.WithEnv("KUBE_EDITOR=" + editor).Shell(autoscalerCommand(h, finding.Remedy)).Exits(0)
				deploy(h, declaredWeb(h, ""))

				h.WantReplicas("deploy/web", 3)
				h.Styrmin("explain deploy/web -o json").LacksFinding("HPA_REPLICAS_IN_MANIFEST").Verdict(api.VerdictAutoscaled)
			})
		})
	}
}

func TestHPAReplicasSurviveHelm3OnlyThroughLookup(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		upgrade := func(count string) {
			h.WriteFile("chart/templates/web.yaml", declaredWeb(h, count))
			h.Helm(3, "upgrade --install web ./chart").Exits(0)
		}
		h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
		upgrade("  replicas: 3\n")
		h.Kubectl("scale deploy/web --replicas=4")

		upgrade(`  replicas: {{ dig "spec" "replicas" 2 (lookup "apps/v1" "Deployment" .Release.Namespace "web") }}` + "\n")
		h.WantReplicas("deploy/web", 4)
		upgrade("")
		h.WantReplicas("deploy/web", 1)
	})
}
