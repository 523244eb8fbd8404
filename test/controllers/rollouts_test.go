package controllers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	rolloutsModule = "github.com/argoproj/argo-rollouts"
	rollout        = "rollout.argoproj/web"
	ownTemplate    = `template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: "registry.k8s.io/pause:3.10"}]}}`
)

// startRollout gives the controller ports that cannot be opened, since it would listen on every interface.
func startRollout(h *harness.H, spec string) {
	start(h, "rollouts", rolloutsModule+"/cmd/rollouts-controller",
		"--namespaced", "--namespace="+h.Namespace, "--leader-elect=false", "--metricsPort=-1", "--healthzPort=-1")
	create(h, `{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: {replicas: 4, selector: {matchLabels: {app: web}}, `+spec+`}}`)
	h.WaitField(rollout, ".status.phase", "Healthy")
}

func releaseAndPause(h *harness.H) {
	h.Kubectl("patch "+rollout+" --type=json -p", `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "registry.k8s.io/pause:3.9"}]`)
	h.WaitField(rollout, ".status.phase", "Paused")
}

// wantPods does not wait, since the plugin has just said that the count was reached.
func wantPods(h *harness.H, selector string, want int) {
	h.Helper()
	var states []string
	for _, pod := range h.Pods(selector) {
		states = append(states, harness.PodState(&pod))
	}
	if got := strings.Join(states, " "); got != strings.TrimSpace(strings.Repeat("Ready ", want)) {
		h.Fatalf("the pods are %q, want %d that are ready", got, want)
	}
}

func TestRolloutInTheMiddleOfACanary(t *testing.T) {
	run(t, func(h *harness.H) {
		startRollout(h, ownTemplate+", strategy: {canary: {steps: [{setWeight: 25}, {pause: {}}]}}")
		releaseAndPause(h)
		for _, count := range []int{8, 4} {
			h.Styrmin(fmt.Sprintf("scale %s --replicas=%d -o=json", rollout, count)).Exits(0).Verdict(api.VerdictHolds).Healthy()
			wantPods(h, "app=web", count)
		}
		stable, canary := "web-"+h.Field(rollout, ".status.stableRS"), "web-"+h.Field(rollout, ".status.currentPodHash")
		h.Styrmin("explain", rollout).Exits(0).Contains(stable, canary)

		h.Styrmin("scale --replicas=9 -o=json", "rs/"+stable).Exits(2).Verdict(api.VerdictReverts).HasFinding("OWNED_BY_CONTROLLER", rollout)
		h.Kubectl("scale --replicas=9", "rs/"+stable)
		h.WaitField("rs/"+stable, ".spec.replicas", "3")

		h.Styrmin("scale --stop", rollout).Exits(0)
		wantPods(h, "app=web", 0)
		h.Styrmin("scale --start", rollout).Exits(0)
		wantPods(h, "app=web", 4)
	})
}

func TestRolloutWithAPreview(t *testing.T) {
	run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`)
		startRollout(h, ownTemplate+", strategy: {blueGreen: {activeService: web, autoPromotionEnabled: false, previewReplicaCount: 1}}")
		releaseAndPause(h)
		h.Styrmin("scale --replicas=6 -o=json", rollout).Exits(0).Healthy()
		wantPods(h, "rollouts-pod-template-hash="+h.Field(rollout, ".status.stableRS"), 6)
		wantPods(h, "app=web", 7)
	})
}

func TestRolloutBesideItsSource(t *testing.T) {
	run(t, func(h *harness.H) {
		create(h, harness.Deployment("web", 2))
		h.WaitRollout("deploy/web")
		startRollout(h, "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: never}, strategy: {canary: {}}")
		h.Styrmin("scale --replicas=5", rollout).Exits(0)
		wantPods(h, "app=web", 7)
		h.Styrmin("scale deploy/web --replicas=3 -o=json").Exits(0).Verdict(api.VerdictHolds).HasFinding("OPERATOR_RULE", "the pods of both run")
		h.Styrmin("scale --replicas=4", rollout).Exits(0)
		h.WantReplicas("deploy/web", 3)
	})
}

func TestRolloutScalesItsSourceDownAgain(t *testing.T) {
	run(t, func(h *harness.H) {
		create(h, harness.Deployment("web", 2))
		h.WaitRollout("deploy/web")
		startRollout(h, "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}, strategy: {canary: {}}")
		h.WaitField("deploy/web", ".spec.replicas", "0")
		h.Styrmin("scale deploy/web --replicas=2 -o=json").Exits(2).Verdict(api.VerdictReverts).HasFinding("OPERATOR_RULE", rollout)
		h.Kubectl("scale deploy/web --replicas=2")
		h.Styrmin("scale --replicas=5", rollout).Exits(0)
		h.WaitField("deploy/web", ".spec.replicas", "0")
	})
}

func TestWaitFollowsARolloutToItsEndOrItsAbort(t *testing.T) {
	run(t, func(h *harness.H) {
		startRollout(h, ownTemplate+", strategy: {canary: {steps: [{setWeight: 25}, {pause: {}}]}}")
		h.Styrmin("wait", rollout).Exits(0)
		releaseAndPause(h)
		h.Styrmin("wait --timeout=2s", rollout).Exits(3).StderrContains("the Rollout is Paused")
		h.SetStatus(rollout, "{abort: true}")
		h.Styrmin("wait --timeout=1h", rollout).Exits(3).StderrContains("degraded", "argo rollouts undo web")
		h.SetStatus(rollout, "{abort: false, promoteFull: true}")
		h.Eventually("the retry", func() bool { return h.Field(rollout, ".status.phase") != "Degraded" })
		h.Styrmin("wait", rollout).Exits(0)
		if h.Field(rollout, ".status.stableRS") != h.Field(rollout, ".status.currentPodHash") {
			h.Fatal("the wait ended before the new revision was stable")
		}
	})
}
