package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func currentContext(h *harness.H) string {
	config, err := clientcmd.LoadFromFile(h.Kubeconfig)
	h.Must(err)
	return config.CurrentContext
}

// linesBesideProgress leaves out the lines whose number depends on the machine's load.
func linesBesideProgress(text string) []string {
	return strings.Split(strings.TrimSpace(regexp.MustCompile(`(?m)^waiting for .*\n`).ReplaceAllString(text, "")), "\n")
}

func TestBatchStoppingTenWorkloadsPrintsAboutFifteenLines(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
		h.WriteFile("chart/templates/all.yaml", h.YAML(harness.Deployment("cart", 2), harness.Deployment("cart-api", 3)))
		h.Helm(4, "install shop chart").Exits(0)
		objects := []any{harness.StatefulSet("db", 1), harness.HPA("app0", 1, 4), harness.HPA("app1", 1, 4)}
		for i := range 7 {
			objects = append(objects, harness.Deployment(fmt.Sprintf("app%d", i), 1))
		}
		h.Apply(objects...)
		h.Styrmin("scale --start --all").Exits(0).Contains("nothing is stopped in " + h.Namespace).Lacks("skipped")

		stop := h.Shell("kubectl styrmin scale --stop --all 2>&1").Exits(0).
			Matches(`deployment/app0 +1 → 0 +hpa idle until --start +yes\n`).
			Matches(`deployment/cart +2 → 0 +until the next upgrade \[1\]\n`).
			Matches(`\[1\] warning: HELM_UPGRADE_RESETS: a deploy would wake: .*deployment/cart, .*statefulset/db\n`).
			Matches(`\nstopped 10 \(-13 pods, gone in \w+\).*\n$`).Lacks("to 0 in", "for good")
		lines := linesBesideProgress(stop.Stdout)
		stop.Expect(len(lines) <= 16 && lines[0] == currentContext(h)+", namespace "+h.Namespace, "want at most 16 lines, and the place first")
		stop.Expect(len(h.Pods("")) == 0, "it says gone, and there are pods")

		start := h.Shell("kubectl styrmin scale --start --all 2>&1").Exits(0).Matches(`\nstarted 10 \(\+13 pods, ready in \w+\)`)
		start.Expect(strings.Count(start.Stdout, "there is no cpu request") == 1 && len(h.Pods("")) == 13, "want a finding of two targets once, and 13 pods")
		start.Matches(`HPA_MISSING_REQUESTS: deployment/app0: .*; likewise deployment/app1\n`)
	})
}

func TestBatchARefusalComesLastAndPromisesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("a", 1), harness.Deployment("b", 9), harness.Deployment("c", 9), harness.HPA("b", 1, 80), harness.HPA("c", 1, 80))
		const request = "scale deploy/b deploy/a deploy/c --replicas=60 --hold"
		refused := h.Styrmin(request+" --dry-run").Exits(2).Lacks("floor", "--dry-run", "skipped").
			StderrMatches(`refused: LARGE_CHANGE: deployment/a: .*\n.*\nto go ahead anyway: .*\n2 others passed; nothing was written\n$`)
		refused.Expect(refused.Stdout == "", "want no table")
		held := h.Styrmin(request + " -o json").Exits(2)
		held.Expect(len(held.Item("b").Notes)+len(held.Item("b").Also) == 0, "the report tells of a floor that was not written")

		malformed := h.Styrmin("scale deploy --all --by=100%").Exits(2)
		malformed.Expect(strings.Count(malformed.Stderr, "100%") == 1 && strings.Count(malformed.Stderr, "such as 2 or -1") == 1, "want it said once")
		h.Styrmin("scale --all --by=2x").Exits(1).StderrContains("need a kind")
		h.Styrmin("explain deploy/b --replicas=max").Exits(0).Contains("VALIDATION_ERROR").Lacks("Forecast")
		h.AsUser(harness.Rule("get,list,watch", "*", "*")).Styrmin("scale deploy/a --replicas=2").Exits(1).Lacks("NOT_RECORDED")
		h.WantReplicas("deploy/a", 1)
	})
}

func TestBatchAcrossNamespaces(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		here, there, other := harness.Deployment("web", 1), harness.Deployment("web", 2), h.NewNamespace()
		here.Namespace, there.Namespace = h.Namespace, other.Namespace
		h.Apply(here, there)
		h.WriteFile("both.yaml", h.YAML(here, there))
		h.Styrmin("scale -f both.yaml --replicas=3").Exits(0).Matches(`^\S+, namespaces \S+, \S+\nNAMESPACE +TARGET`).
			Matches(h.Namespace + ` +deployment/web +1 → 3`).Matches(other.Namespace + ` +deployment/web +2 → 3`).Contains("scaled 2 (+3 pods")
	})
}

func TestOutputNamesTheContext(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		want := currentContext(h)
		h.Styrmin("scale deploy/web --replicas=2").Exits(0).Contains(want + " " + h.Namespace + " deployment/web: 1 → 2 pods")
		for _, line := range []string{"get", "check", "scale deploy --all --replicas=2"} {
			result := h.Styrmin(line + " -o json").Exits(0)
			result.Expect(result.List().Context == want && result.Item("web").Context == want, "want the context %s", want)
		}
		h.Styrmin("explain deploy/web -o jsonpath={.context}").Exits(0).Contains(want)
		h.WithStdin(h.YAML(harness.Deployment("web", 1))).Styrmin("check -f - -o json").Exits(0).Lacks(`"context"`)
	})
}

func TestOutputAfterAWaitHasOnlyWhatChanged(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1, harness.WithImage(harness.MissingImage)))
		h.WaitPods("app=web", 1, "ImagePullBackOff")
		result := h.Styrmin("scale deploy/web --by=0 --timeout=1s").Exits(3).Lacks("written")
		result.Expect(strings.Count(result.Stderr, "PODS_PENDING") == 1, "want the cause once")
	}, harness.LocalOnly)
}

func TestBatchSaysThatOnlyAFloorLastsUnderAnAutoscaler(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("api", 2, harness.CPURequest), harness.HPA("api", 2, 8), harness.Deployment("web", 2))
		h.Styrmin("scale --all --times=2 --change=peak").Exits(0).Matches(`deployment/api +2 → 4 +autoscaled`)
		for range 2 {
			h.Styrmin("scale --all --times=2 --change=peak --hold").Exits(0).Matches(`deployment/api .* yes`)
		}
	})
}

func TestBatchKeepsAReasonOnOneLine(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("api", 1), harness.Deployment("web", 1))
		h.Styrmin("scale deploy --all --replicas=2 --change=peak --expires-in=1s", "--reason=load\nforged").Exits(0)
		h.Until(func() error { return h.Styrmin("check").Has("CHANGE_EXPIRED") })
		h.Styrmin("scale deploy --all --replicas=3").Exits(0).StderrContains(`load\nforged`)
	})
}
