package e2e

import (
	"fmt"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// The histories judge counts. These tests also judge what the plugin says along the way.

const cartChart = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  {{- with .Values.replicas }}
  replicas: {{ . }}
  {{- end }}
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec: {containers: [{name: app, image: "registry.k8s.io/pause:3.10", resources: {requests: {cpu: 10m}}}]}
{{- with .Values.min }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: cart}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  minReplicas: {{ . }}
  maxReplicas: {{ $.Values.max | default 20 }}
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
{{- end }}
`

var helmAlarms = []string{"HELM_UPGRADE_CONFLICT", "HELM_UPGRADE_RESETS", "HPA_REPLICAS_IN_MANIFEST", "FIELD_NOT_HANDED_BACK"}

// cart is a release of cartChart.
type cart struct {
	*harness.H
	major int
}

func withEachHelm(t *testing.T, test func(cart)) {
	t.Helper()
	for _, major := range []int{3, 4} {
		t.Run(fmt.Sprint("Helm ", major), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) { test(newCart(h, major)) })
		})
	}
}

func newCart(h *harness.H, major int) cart {
	helm, err := testbed.Helm(h.Context(), major)
	h.Must(err)
	h.Styrmin("post-render --install --helm", helm).Exits(0)
	h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: cart, version: 1.0.0}")
	h.WriteFile("chart/templates/cart.yaml", cartChart)
	return cart{h, major}
}

func (c cart) upgrade(values string) *harness.Result {
	return c.Helm(c.major, "upgrade --install cart ./chart --set "+values)
}

func (c cart) postRender(values string) *harness.Result {
	return c.upgrade(values + " --post-renderer styrmin --post-renderer-args=--namespace=" + c.Namespace)
}

func (c cart) scale(flags string) *harness.Result {
	return c.Styrmin("scale deploy/cart --wait=false -o json " + flags).Exits(0)
}

func (c cart) runs(count int) {
	c.Helper()
	c.WaitField("deploy/cart", ".spec.replicas", fmt.Sprint(count))
}

func TestPostRenderedCountIsNeverTakenForTheCharts(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("replicas=2").Exits(0)
		c.scale("--replicas=9")
		c.postRender("replicas=2").Exits(0)
		forecast := c.scale("--replicas=4").Report().Forecast
		if forecast.Count != nil && *forecast.Count != 2 {
			c.Errorf("the chart has 2, and the forecast is %+v", forecast)
		}
		c.scale("--clear").LacksFinding(helmAlarms...)
		c.runs(2)
		c.Styrmin("explain deploy/cart -o json").Source(api.SourceChart).Verdict(api.VerdictHolds).LacksFinding(helmAlarms...)

		c.upgrade("replicas=3").Exits(0)
		c.runs(3)
	})
}

func TestStartReturnsToWhatWasDeployedDuringTheStop(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("replicas=3").Exits(0)
		c.scale("--stop")
		c.postRender("replicas=5").Exits(0)
		c.runs(0)
		c.scale("--start").LacksFinding(helmAlarms...)
		c.runs(5)
		c.postRender("replicas=5").Exits(0)

		c.Helm(c.major, "rollback cart 2").Exits(0)
		c.runs(0)
		c.scale("--start")
		c.runs(5)
	})
}

func TestAStaleStopTakesNoPod(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("replicas=2").Exits(0)
		c.scale("--stop")
		c.Kubectl("scale deploy/cart --replicas=3")
		c.postRender("replicas=2").Exits(0)
		c.runs(3)
	})
}

func TestPostRenderLeavesTheCountToAnAutoscaler(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("min=2").Exits(0)
		c.runs(2)
		c.scale("--replicas=12")
		c.scale("--stop")
		c.postRender("min=2").Exits(0)
		c.runs(0)
		c.scale("--start").LacksFinding(helmAlarms...)
		c.postRender("min=2").Exits(0)
		c.runs(12)
		c.Styrmin("explain deploy/cart -o json").LacksFinding(helmAlarms...)
	})
}

func TestPostRenderAddsNoOverrideWhenTheChartGainsAnAutoscaler(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("replicas=1").Exits(0)
		c.scale("--replicas=3")
		c.postRender("min=8").Exits(0)
		c.runs(8)
		c.postRender("min=8").Exits(0)
		c.WantReplicas("deploy/cart", 8)
		c.Helm(c.major, "get manifest cart").Exits(0).Lacks(" replicas:")
	})
}

func TestAFloorStandsThroughAnUpgradeAndIsGivenBack(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("min=2").Exits(0)
		c.scale("--replicas=6 --autoscaler=floor")
		c.postRender("min=3").Exits(0)
		c.WaitField("hpa/cart", ".spec.minReplicas", "6")
		c.scale("--clear").LacksFinding(helmAlarms...)
		c.WaitField("hpa/cart", ".spec.minReplicas", "3")
		c.upgrade("min=4").Exits(0)
		c.WaitField("hpa/cart", ".spec.minReplicas", "4")
	})
}

func TestAFindingStaysUntilTheCountIsHandedBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		c := newCart(h, 4)
		c.upgrade("replicas=2").Exits(0)
		scaler := cart{h.AsUser(
			harness.Rule("get,list,watch", "*", "*"), harness.Rule("patch", "apps", "deployments/scale"), harness.Rule("create,patch", "", "configmaps"),
		), 4}
		scaler.scale("--replicas=5")
		scaler.scale("--clear").HasFinding("FIELD_NOT_HANDED_BACK")
		c.upgrade("replicas=3").Exits(1).StderrContains("conflict")

		c.scale("--clear").LacksFinding("FIELD_NOT_HANDED_BACK")
		c.upgrade("replicas=3").Exits(0)
	})
}

func TestPostRenderCatchesAMistypedNamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web := harness.Deployment("web", 2)
		web.Namespace = h.Namespace
		piped, typo := h.WithStdin(h.YAML(web)), "post-render -n "+h.Namespace+"-typo"
		piped.Styrmin(typo).Exits(0)

		h.Apply(web)
		piped.Styrmin(typo).Exits(1).StderrContains("-typo does not exist", h.Namespace)
	})
}

func TestASecondStopRemembersTheLargerCount(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Kubectl("create deployment web --replicas=10 --image=registry.k8s.io/pause:3.10")
		h.Styrmin("scale --all --stop --wait=false").Exits(0)
		h.Kubectl("scale deploy/web --replicas=1")
		h.Styrmin("scale --all --stop --wait=false").Exits(0)
		h.Styrmin("scale --all --start --wait=false").Exits(0)
		h.WantReplicas("deploy/web", 10)
	})
}

func TestACountUnderAnAutoscalerPassesAnUpgradeThatDeclaresOne(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("replicas=6,min=2").Exits(0)
		c.scale("--replicas=8")
		c.postRender("replicas=6,min=3").Exits(0)
		c.runs(8)
	})
}

func TestAFloorAfterAPinLeavesTheMaximumToTheChart(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("min=2").Exits(0)
		c.scale("--replicas=3 --autoscaler=pin")
		c.scale("--replicas=5 --autoscaler=floor")
		c.postRender("min=2,max=10").Exits(0)
		wantBounds(c.H, "cart", "5-10")
	})
}

func TestStartRaisesAnAutoscaledWorkloadThatADeployWoke(t *testing.T) {
	withEachHelm(t, func(c cart) {
		c.upgrade("min=1").Exits(0)
		c.Kubectl("scale deploy/cart --replicas=4")
		c.scale("--stop")
		c.upgrade("replicas=2,min=1").Exits(0)
		c.runs(2)
		c.scale("--start")
		c.runs(4)
	})
}
