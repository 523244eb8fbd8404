package forecast

import (
	"strconv"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	moves = api.VerdictAutoscaled

	outOfBounds = "HPA_OUT_OF_BOUNDS"
	managed     = "HPA_MANAGED"

	noLoad = -1
)

func hpaSituations() group {
	patched := func(spec string) func(*harness.H, scene) scene {
		return after("patch hpa web --type=merge -p", `{"spec": `+spec+`}`)
	}
	frozen := patched(`{"behavior": {"scaleUp": {"selectPolicy": "Disabled"}, "scaleDown": {"selectPolicy": "Disabled"}}}`)
	return group{"HPA", []situation{
		{name: "above the maximum", quick: true, arrange: contested(hpa(9), "--replicas=9"), verdict: reverts, finding: outOfBounds},
		{name: "below the minimum", arrange: contested(hpa(1), "--replicas=1"), verdict: reverts, finding: outOfBounds},
		{name: "above the maximum, with no metrics", arrange: contested(hpa(noLoad), "--replicas=9"), verdict: reverts, finding: outOfBounds},
		{name: "above the maximum, with scaling disabled", arrange: contested(then(hpa(3), frozen), "--replicas=9"), verdict: reverts, finding: outOfBounds},
		{name: "inside the bounds", quick: true, arrange: settles(contested(hpa(3), "--replicas=5"), 3), verdict: moves, finding: managed},
		{name: "inside the bounds, until the metrics return", arrange: settles(contested(hpa(noLoad), "--replicas=5"), 3), verdict: moves, finding: managed},
		{name: "inside the bounds, with scaling disabled", arrange: then(hpa(3), frozen), verdict: holds},
		{name: "scaled to zero under load", quick: true, arrange: then(hpa(3), with("--replicas=0", "0")), verdict: holds},
		{name: "a pin above the maximum", quick: true, arrange: contested(hpa(3), "--replicas=9 --autoscaler=pin"), verdict: holds},
		{name: "a pin below the minimum", arrange: contested(hpa(3), "--replicas=1 --autoscaler=pin"), verdict: holds},
		{name: "a floor, and then more load", arrange: settles(contested(hpa(3), "--replicas=4 --autoscaler=floor"), 5), verdict: moves},
		{name: "a floor above the maximum", arrange: contested(hpa(3), "--replicas=9 --autoscaler=floor"), verdict: holds},
		{
			name:    "its target is named with the wrong group",
			arrange: then(then(hpa(3), patched(`{"scaleTargetRef": {"apiVersion": "extensions/v1beta1"}}`)), misdirected), verdict: holds,
		},
	}}
}

// hpa deploys a workload under an HPA that allows 2-6, with a load that calls for so many pods.
func hpa(load int) arranger {
	return func(h *harness.H) scene {
		createWorkload(h, 3)
		if load != noLoad {
			h.SetLoad("web", load)
		}
		h.Apply(harness.HPA("web", 2, 6))
		h.WaitField("deploy/web", ".spec.replicas", strconv.Itoa(settled(3, load)))
		return scene{idle: func() { h.WaitHPASync("hpa/web") }}
	}
}

func settled(replicas int32, load int) int {
	if load == noLoad {
		return int(replicas)
	}
	return min(max(load, 2), 6)
}

// createWorkload creates a Deployment that no manifest declares, so that its autoscaler alone has a say.
func createWorkload(h *harness.H, replicas int32) {
	h.WithStdin(h.YAML(harness.Deployment("web", replicas, harness.CPURequest))).Kubectl("create -f -")
	h.WaitRollout("deploy/web")
}

// misdirected scales far out of the bounds of an HPA that cannot find its target.
func misdirected(h *harness.H, _ scene) scene {
	h.WaitField("hpa/web", `.status.conditions[?(@.type=="AbleToScale")].reason`, "FailedGetScale")
	return scene{flags: "--replicas=9", idle: func() {
		h.SetStatus("hpa/web", "{conditions: null}")
		h.WaitField("hpa/web", `.status.conditions[?(@.type=="AbleToScale")].reason`, "FailedGetScale")
	}}
}

func contested(arrange arranger, flags string) arranger {
	return then(arrange, func(_ *harness.H, c scene) scene {
		c.flags, c.racing = flags, true
		return c
	})
}

// settles gives the pods a load, and sees the autoscaler move the count to what that calls for.
func settles(arrange arranger, count int) arranger {
	return then(arrange, func(h *harness.H, c scene) scene {
		c.observe = func() api.Verdict {
			h.SetLoad("web", count)
			h.WaitField("deploy/web", ".spec.replicas", strconv.Itoa(count))
			return moves
		}
		return c
	})
}
