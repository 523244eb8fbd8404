package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestCompletionThroughKubectl(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.Deployment("wiki", 0), harness.StatefulSet("queue", 0))
		worker := harness.Deployment("worker", 0)
		worker.Labels = map[string]string{"tier": "worker"}
		h.Apply(worker)
		h.WithStdin(postRenderDriver).Styrmin("apply -f - --wait=false").Exits(0)
		h.WaitRollout("deploy/web")
		h.Styrmin("completion --install").Exits(0).Contains("kubectl_complete-styrmin")

		// A line that ends in a space asks for a new word.
		for line, want := range map[string]string{
			"sc":                              "scale",
			"scale --repl":                    "--replicas",
			"get st":                          "statefulset/queue styrmin/shop",
			"get deploy/w":                    "deploy/web deploy/wiki deploy/worker",
			"scale deploy web ":               "wiki worker",
			"check sts/queue deploy/wi":       "deploy/wiki",
			"explain styrmin/":                "styrmin/shop",
			"explain pod/web":                 "pod/" + h.Pods("app=web")[0].Name,
			"scale pod/":                      "",
			"get -n kube-public deploy/":      "",
			"get -n " + h.Namespace:           h.Namespace,
			"scale styrmin/shop --component ": "worker",
			"scale deploy/web --component ":   "",
			"scale deploy/web --allow LARGE":  "LARGE_CHANGE",
			"scale deploy/web --autoscaler ":  "floor pin",
			"check --fail-on=w":               "warning",
			"get -o wi":                       "wide",
		} {
			result := h.Kubectl("__complete styrmin", strings.Split(line, " ")...)
			var got []string
			for answer := range strings.Lines(result.Stdout) {
				if !strings.HasPrefix(answer, ":") {
					got = append(got, strings.Fields(answer)[0])
				}
			}
			result.Expect(slices.Equal(got, strings.Fields(want)), "want %q", want)
		}
	})
}
