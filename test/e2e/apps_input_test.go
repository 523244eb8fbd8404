package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAppsBadInput(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.Kubectl("run loner --image", harness.Image)
		h.WriteFile("typo.yaml", "{apiVersion: apps/v1, kind: Deploymnt, metadata: {name: web}, spec: {replicas: 2}}")
		h.WriteFile("broken.yaml", "kind: [")
		for _, c := range []struct {
			args string
			exit int
			says string
		}{
			{"scale deploy/wob --replicas=1", 1, "not found"},
			{"get deploy/wob", 1, "not found"},
			{"explain deploy/wob", 1, "not found"},
			{"explain pod/wob", 1, "not found"},
			{"explain pod/loner", 1, "no controller"},
			{"scale deplo/web --replicas=1", 1, "deplo"},
			{"scale daemonset/logs --replicas=1", 1, "scale subresource"},
			{"get configmaps", 1, "scale subresource"},
			{"scale deploy/ --replicas=1", 1, "deploy/"},
			{"scale deploy --replicas=1", 1, "--all"},
			{"scale deploy -l app=nothing --replicas=1", 1, "no "},
			{"scale deploy -l app=(( --replicas=1", 1, "selector"},
			{"scale -f absent.yaml --replicas=1", 1, "absent.yaml"},
			{"scale -f broken.yaml --replicas=1", 1, "broken.yaml"},
			{"scale -f typo.yaml --replicas=1", 1, "typo.yaml:1: the cluster has no kind Deploymnt.apps"},
			{"scale deploy/web", 1, "--replicas"},
			{"scale deploy/web --replicas=1 --by=1", 1, "exactly one"},
			{"scale deploy/web --replica=1", 1, "--replica"},
			{"scale deploy/web --replicas=-1", 1, "negative"},
			{"scale deploy/web --replicas=1 --allow=EVERYTHING", 1, "EVERYTHING"},
			{"scale deploy/web --replicas=1 --timeout=soon", 1, "--timeout"},
			{"scale deploy/web --replicas=1 --dry-run=maybe", 1, "--dry-run"},
			{"scale deploy/web --replicas=1 -o xml", 1, "xml"},
			{"scale deploy/web --replicas=1 -o jsonpath={.a", 1, "jsonpath"},
			{"scale deploy/web --replicas=1 --component=app", 1, "component"},
			{"scale deploy/web --replicas=1 --context=absent", 1, "absent"},
			{"scale deploy/web --replicas=three", 2, "VALIDATION_ERROR"},
			{"scale deploy/web --replicas=1.5", 2, "VALIDATION_ERROR"},
			{"scale deploy/web --replicas=2147483648", 2, "VALIDATION_ERROR"},
			{"scale deploy/web --by=2147483647", 2, "VALIDATION_ERROR"},
			{"scale deploy/web --by=-3", 2, "INVALID_REPLICA_COUNT"},
			{"resize deploy/web", 1, "resize"},
		} {
			result := h.Styrmin(c.args).Exits(c.exit).StderrContains(c.says).Lacks("Usage:", "goroutine")
			result.Expect(strings.Count(result.Stderr, "\n") <= 4 && result.Stdout == "", "the message is not short, or not on stderr alone")
		}
		h.Styrmin("scale deploy/web deploy/wob --replicas=1").Exits(1).StderrContains("wob not found", "nothing was written")
		h.WantReplicas("deploy/web", 2)
		h.Styrmin("scale deploy/wob --replicas=1 -o json").Exits(1).Outcome(api.OutcomeFailed)
	})
}

func TestAppsAmbiguousKind(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(appsPool("blue", "{workers: {count: 1}}"))
		pools, err := os.ReadFile("../crds/testbed.example_pools.yaml")
		h.Must(err)
		h.Apply(strings.ReplaceAll(string(pools), "testbed.example", "rival.example"))
		h.WaitDiscovery()

		h.Styrmin("scale pool/blue --replicas=2").Exits(1).StderrContains("pools.rival.example", "pools.testbed.example")
		h.WaitField("pools.testbed.example/blue", ".spec.workers.count", "1")
		for _, name := range []string{"pool.testbed/blue", "pools.testbed.example/blue", "pools.v1.testbed.example/blue"} {
			h.Styrmin("get", name).Exits(0).Contains("pool.testbed/blue")
		}
	}, harness.Alone)
}

func TestAppsNoClusterToReach(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		gone := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		h.Cleanup(gone.Close)
		for _, args := range []string{"get", "explain deploy/web", "scale deploy/web --replicas=1"} {
			result := h.WithServer(gone.URL).Styrmin(args).Exits(1).StderrContains(gone.Listener.Addr().String())
			result.Expect(strings.Count(result.Stderr, "\n") <= 3, "the message is not short")
		}
		h.WithServer(gone.URL).Styrmin("scale deploy/web --replicas=1 -o json").Exits(1).Outcome(api.OutcomeFailed)
	})
}
