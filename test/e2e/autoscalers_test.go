package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// autoscaledWeb creates deploy/web with 3 pods under an HPA that allows 2-6 and is content with them.
func autoscaledWeb(h *harness.H) {
	h.WithStdin(h.YAML(harness.Deployment("web", 3, harness.CPURequest))).Kubectl("create -f -")
	h.WaitRollout("deploy/web")
	h.SetLoad("web", 3)
	h.Apply(harness.HPA("web", 2, 6))
	waitHPAReason(h, "ScalingActive", "ValidMetricFound")
}

func waitHPAReason(h *harness.H, condition, reason string) {
	h.Helper()
	h.WaitField("hpa/web", fmt.Sprintf(`.status.conditions[?(@.type==%q)].reason`, condition), reason)
}

func waitAutoscaledTo(h *harness.H, count int) {
	h.Helper()
	h.WaitField("deploy/web", ".spec.replicas", strconv.Itoa(count))
}

func TestHPAForecastsAgreeWithTheController(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		autoscaledWeb(h)
		h.Styrmin("explain deploy/web -o json").Exits(0).Healthy().Source(api.SourceAutoscaler).Verdict(api.VerdictAutoscaled)
		h.Styrmin("explain deploy/web").Contains("3 (hpa/web, 2-6)").Matches(`cpu +50% +50%`)

		h.Styrmin("scale deploy/web --replicas=9").Exits(2).StderrContains("HPA_OUT_OF_BOUNDS", "allows 2-6", "--replicas=9 --autoscaler=floor")
		h.WantReplicas("deploy/web", 3)

		h.Styrmin("scale deploy/web --replicas=5 --wait=false -o json").Exits(0).HasFinding("HPA_MANAGED", "last asked for 3")
		waitAutoscaledTo(h, 3)

		h.SetLoad("web", 12)
		waitHPAReason(h, "ScalingLimited", "TooManyReplicas")
		waitAutoscaledTo(h, 6)
		h.Styrmin("get deploy/web -o json").HasFinding("HPA_AT_MAXIMUM", "maximum of 6")

		h.Styrmin("scale deploy/web --replicas=9 --allow=HPA_OUT_OF_BOUNDS --verify-for=2m -o json").Exits(4).StderrContains("kube-controller-manager")
		h.WantReplicas("deploy/web", 6)
	}, harness.LocalOnly)
}

func TestHPAStopAndStart(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		autoscaledWeb(h)
		h.Styrmin("scale deploy/web --stop -o json").Exits(0).Healthy().Verdict(api.VerdictHolds)
		waitHPAReason(h, "ScalingActive", "ScalingDisabled")
		h.WantReplicas("deploy/web", 0)
		h.Styrmin("get deploy/web -o json").Healthy().Contains("stopped: 0 pods")

		h.Styrmin("scale deploy/web --start").Exits(0)
		h.WantReplicas("deploy/web", 3)
		h.SetLoad("web", 5)
		waitAutoscaledTo(h, 5)

		h.Kubectl("scale deploy/web --replicas=0")
		h.Styrmin("get deploy/web -o json").HasFinding("HPA_DISABLED_AT_ZERO", "--start")
	}, harness.LocalOnly)
}

func TestHPAWithNoRequestsAndAVPA(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.HPA("web", 2, 6), `{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler,
  metadata: {name: web}, spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`)
		h.SetLoad("web", 2)
		h.Eventually("the HPA to miss the request", func() bool { return h.Kubectl("get hpa web -o yaml").Has("missing request") == nil })
		conflict := h.Styrmin("get -o json").HasFinding("HPA_MISSING_REQUESTS", "container app").LacksFinding("HPA_INACTIVE").Finding("HPA_VPA_CONFLICT")

		h.Shell(autoscalerCommand(h, conflict.Remedy)).Exits(0)
		h.Styrmin("explain deploy/web").Lacks("HPA_VPA_CONFLICT").Contains("mode Off")
	}, harness.LocalOnly)
}

func TestHPAOnACustomResourceWithNoSelector(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: herds.hpa.example.com},
  spec: {group: hpa.example.com, scope: Namespaced, names: {kind: Herd, plural: herds}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}},
    subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}]}}`)
		h.WaitDiscovery()
		h.WithStdin(`{"apiVersion": "hpa.example.com/v1", "kind": "Herd", "metadata": {"name": "web"}, "spec": {"size": 3}}`).Kubectl("create -f -")
		h.Apply(`{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web},
  spec: {scaleTargetRef: {apiVersion: hpa.example.com/v1, kind: Herd, name: web}, maxReplicas: 4}}`)
		// The controller takes up to 30 seconds to learn of a new kind.
		h.WaitField("hpa/web", `.status.conditions[?(@.type=="AbleToScale")].status`, "True")
		h.Styrmin("scale herd/web --replicas=5 -o json").Exits(2).HasFinding("HPA_OUT_OF_BOUNDS", "allows 1-4").HasFinding("HPA_NO_SELECTOR")
	}, harness.Alone)
}

func TestAutoscalerAudit(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 0), harness.HPA("gone", 1, 2), `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,
  metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}, maxReplicas: 4}}`)
		audit := h.Styrmin("check --fail-on=warning -o json").Exits(2).HasFinding("AUTOSCALER_TARGET_MISSING", "deployment/gone, which does not exist")

		h.Shell(autoscalerCommand(h, audit.Finding("AUTOSCALER_TARGET_MISSING", "apps/v1").Remedy)).Exits(0)
		h.Styrmin("explain deploy/web").Contains("hpa/web")
	})
}

func TestAZeroByHandTurnsOffAnHPAWithAMinimumOfZero(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		created := h.WithStdin(h.YAML(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 0, maxReplicas: 4,
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web},
  metrics: [{type: External, external: {metric: {name: jobs}, target: {type: Value, value: "1"}}}]}}`)).TryKubectl("create -f -")
		if strings.Contains(created.Stderr, "spec.minReplicas") {
			h.Skip("a minimum of 0 needs Kubernetes 1.37")
		}
		created.Exits(0)
		h.Styrmin("scale deploy/web --replicas=0 -o=json").Exits(0).Verdict(api.VerdictHolds).HasFinding("HPA_DISABLED_AT_ZERO")
		h.WaitField("hpa/web", `.status.conditions[?(@.type=="ScalingActive")].reason`, "ScalingDisabled")
		h.WantReplicas("deploy/web", 0)
	})
}
