package e2e

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func wantHPABounds(h *harness.H, want string) {
	h.Helper()
	if got := h.Kubectl("get hpa web -o jsonpath={.spec.minReplicas}-{.spec.maxReplicas}").Stdout; got != want {
		h.Fatalf("hpa/web allows %s, want %s", got, want)
	}
}

func wantNoHold(h *harness.H) {
	h.Helper()
	h.Kubectl("get configmaps -o yaml").Lacks("hold_")
}

func TestHoldPinTwiceAndClear(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		autoscaledWeb(h)
		h.Styrmin("scale deploy/web --replicas=8 --autoscaler=pin --dry-run=server").Exits(0)
		wantHPABounds(h, "2-6")
		wantNoHold(h)

		h.Styrmin("scale deploy/web --replicas=8 --autoscaler=pin -o json").Exits(0).Outcome(api.OutcomeScaled).Healthy().Verdict(api.VerdictHolds)
		h.Styrmin("scale deploy/web --replicas=8 --autoscaler=pin -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		h.Styrmin("scale deploy/web --by=1 --autoscaler=pin").Exits(0)
		h.WaitHPASync("hpa/web")
		h.WantReplicas("deploy/web", 9)
		h.Styrmin("get").Contains("9 (hpa/web, pinned, was 2-6)")
		h.Styrmin("check -o json").Exits(0).Healthy().HasFinding("AUTOSCALER_HELD", "pin of 9, set by ", " ago")

		h.Styrmin("scale deploy/web --clear").Exits(0).Contains("allows 2-6")
		wantHPABounds(h, "2-6")
		wantNoHold(h)
		waitAutoscaledTo(h, 3)
	}, harness.LocalOnly)
}

func TestHoldFloor(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		autoscaledWeb(h)
		h.SetLoad("web", 5)
		waitAutoscaledTo(h, 5)
		h.Styrmin("scale deploy/web --replicas=4 --autoscaler=floor").Exits(0)
		h.WantReplicas("deploy/web", 5)
		wantHPABounds(h, "4-6")

		h.SetLoad("web", 1)
		waitAutoscaledTo(h, 4)
		waitHPAReason(h, "ScalingLimited", "TooFewReplicas")
		h.Styrmin("get").Contains("4 (hpa/web, 4-6, floor, was 2-6)")

		h.Styrmin("scale deploy/web --clear").Exits(0)
		waitAutoscaledTo(h, 2)
	}, harness.LocalOnly)
}

func TestHoldClearLeavesAChangedSettingAlone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.HPA("web", 2, 6))
		h.Styrmin("scale deploy/web --replicas=3 --autoscaler=pin").Exits(0)
		h.Kubectl("patch hpa web -p", `{"spec": {"maxReplicas": 20}}`)
		h.Styrmin("get -o json").HasFinding("HOLD_NOT_IN_EFFECT")

		h.Styrmin("scale deploy/web --clear -o json").Exits(0).HasFinding("HOLD_SETTING_CHANGED", "maxReplicas 20", "at first it had maxReplicas 6")
		wantHPABounds(h, "2-20")
		wantNoHold(h)
	})
}

func TestHoldOutlivesItsWorkloadButNotItsTarget(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.HPA("web", 2, 6))
		h.Styrmin("scale deploy/web --replicas=3 --autoscaler=pin").Exits(0)
		h.Kubectl("delete deploy web")
		h.Apply(harness.Deployment("web", 3))
		h.Styrmin("scale deploy/web --clear --wait=false").Exits(0)
		wantHPABounds(h, "2-6")

		h.Styrmin("scale deploy/web --replicas=3 --autoscaler=pin --wait=false").Exits(0)
		h.Kubectl("patch hpa web -p", `{"spec": {"scaleTargetRef": {"name": "api"}}}`)
		h.Styrmin("check -o json").HasFinding("HOLD_LEFT_OVER", "minReplicas 2, maxReplicas 6")
		h.Styrmin("scale deploy/web --clear --wait=false -o json").Exits(0).HasFinding("HOLD_SETTING_CHANGED", "no longer scales")
		wantHPABounds(h, "3-3")
		wantNoHold(h)
	})
}

func TestHoldThatIsForbiddenLeavesNothingBehind(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.HPA("web", 2, 6))
		reads, scales := harness.Rule("get,list,watch", "*", "*"), harness.Rule("patch,update", "apps", "deployments/scale")

		h.AsUser(reads, scales, harness.Rule("create,patch,update,delete", "", "configmaps")).
			Styrmin("scale deploy/web --replicas=8 --autoscaler=pin").Exits(1).StderrContains("horizontalpodautoscalers")
		h.AsUser(reads, scales, harness.Rule("patch,update", "autoscaling", "horizontalpodautoscalers")).
			Styrmin("scale deploy/web --replicas=8 --autoscaler=pin").Exits(2).StderrContains("NOT_RECORDED")

		wantHPABounds(h, "2-6")
		h.WantReplicas("deploy/web", 2)
		wantNoHold(h)
	})
}

func TestZeroUnderAScaledObjectNeedsOnlyTheRightToScale(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web},
			spec: {scaleTargetRef: {name: web}, triggers: [{type: cron}]}}`)
		reads, scales := harness.Rule("get,list,watch", "*", "*"), harness.Rule("patch,update", "apps", "deployments/scale")

		scaler := h.AsUser(reads, scales)
		scaler.Styrmin("scale deploy/web --stop").Exits(2).StderrContains("NOT_RECORDED")
		scaler.Styrmin("scale deploy/web --replicas=0").Exits(0).
			Contains("scaledobject/web is not paused").StderrContains("NOT_RECORDED", "HPA_MANAGED")
		h.WantReplicas("deploy/web", 0)

		h.Kubectl("scale deploy/web --replicas=2")
		h.AsUser(reads, scales, harness.Rule("create,patch", "", "configmaps")).
			Styrmin("scale deploy/web --replicas=0").Exits(0).Contains("scaledobject/web is not paused").Lacks("NOT_RECORDED")
		h.WantReplicas("deploy/web", 0)
		wantNoHold(h)
	})
}

// No operator runs here, so this shows only what is written. The forecast suite has the real KEDA.
func TestHoldRestoresAScaledObjectExactly(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.WithStdin(`{"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": {"name": "web"},
			"spec": {"scaleTargetRef": {"name": "web"}, "minReplicaCount": 1, "idleReplicaCount": 0, "triggers": [{"type": "cron"}]}}`).Kubectl("create -f -")
		settings := func() string {
			return h.Kubectl("get scaledobject web -o jsonpath={.metadata.annotations}{.spec}").Stdout
		}
		wantPausedAt := func(count string) {
			h.WaitField("scaledobject/web", `.metadata.annotations.autoscaling\.keda\.sh/paused-replicas`, count)
		}
		original := settings()

		h.Styrmin("scale deploy/web --replicas=3 --autoscaler=floor").Exits(0)
		h.Kubectl("get scaledobject web -o jsonpath={.spec}").Contains(`"minReplicaCount":3`).Lacks("idleReplicaCount", "maxReplicaCount")
		h.Styrmin("scale deploy/web --replicas=4 --autoscaler=pin").Exits(0)
		wantPausedAt("4")

		h.Styrmin("scale deploy/web --stop").Exits(0)
		wantPausedAt("0")
		h.Styrmin("get").Contains("stopped: 0 pods")
		h.Styrmin("scale deploy/web --start").Exits(0)
		wantPausedAt("4")
		h.Styrmin("get").Contains("4 (scaledobject/web, pinned, was 1-100)")

		h.Styrmin("scale deploy/web --clear").Exits(0)
		h.Styrmin("scale deploy/web --replicas=0").Exits(0)
		wantPausedAt("0")
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)
		if restored := settings(); restored != original {
			h.Fatalf("the ScaledObject has %s, want %s", restored, original)
		}
		wantNoHold(h)
	})
}

// The test writes the count as a controller would whose cache does not have the pin yet.
func TestHoldWaitsForAnAutoscalerThatLags(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.Unready), `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web},
  spec: {scaleTargetRef: {name: web}, maxReplicaCount: 2, triggers: [{type: cron}]}}`)
		pin := h.StartStyrmin("scale deploy/web --replicas=3 --autoscaler=pin").WaitFor("0/3")

		h.Kubectl("patch deploy web --subresource=scale --field-manager=keda --type=merge -p", `{"spec": {"replicas": 2}}`)
		pin.WaitFor("waiting for the autoscaler to act on its new settings")

		h.Kubectl("annotate scaledobject web autoscaling.keda.sh/paused-replicas-")
		pin.Wait().Exits(4).StderrContains("keda")
	})
}
