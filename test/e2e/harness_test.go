package e2e

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// Other tests prove nothing unless the test bed does what it says, so these test the test bed.

func TestHarnessPodsMeetTheirFates(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(
			harness.Deployment("ready", 2),
			harness.StatefulSet("unready", 2, harness.Unready),
			harness.Deployment("missing", 1, harness.WithImage(harness.MissingImage)),
			harness.Deployment("invalid", 1, harness.WithImage(harness.InvalidImage)),
			harness.Deployment("crashing", 1, harness.CrashLoop),
			harness.Deployment("homeless", 1, harness.Unschedulable),
			harness.Deployment("stuck", 1, harness.StuckTerminating),
		)
		h.WaitRollout("deploy/ready", "deploy/stuck")
		h.WaitPods("app=unready", 1, "Unready")
		h.WaitPods("app=missing", 1, "ImagePullBackOff")
		h.WaitPods("app=invalid", 1, "InvalidImageName")
		h.WaitPods("app=crashing", 1, "CrashLoopBackOff")
		h.WaitPods("app=homeless", 1, "Unschedulable")

		h.Kubectl("scale deploy/stuck --replicas=0")
		h.WaitPods("app=stuck", 1, "Terminating")
		h.ReleasePods()
		h.WaitPods("app=stuck", 0, "Terminating")
	})
}

func TestHarnessOwnNodeFillsUpAndItsPodCanTurnUnready(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("zone-a", "1", "1Gi")
		h.Apply(harness.Deployment("web", 2, harness.Requests("600m", "64Mi"), h.OnOwnNodes))
		h.WaitPods("app=web", 1, "Ready")
		h.WaitPods("app=web", 1, "Unschedulable")

		h.Kubectl("label pods --all " + harness.StateLabel + "=unready")
		h.WaitPods("app=web", 1, "Unready")
		h.Kubectl("label pods --all " + harness.StateLabel + "-")
		h.WaitPods("app=web", 1, "Ready")
	}, harness.LocalOnly)
}

func TestHarnessEnforcesRBACAndQuotas(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		reader := h.AsUser(harness.Rule("list", "apps", "deployments"))
		reader.Kubectl("get deployments")
		reader.TryKubectl("get pods").Exits(1).StderrContains("Forbidden")
		reader.TryKubectl("get deployments -A").Exits(1).StderrContains("Forbidden")

		h.Kubectl("create quota none --hard=pods=0")
		h.WaitField("quota/none", ".status.hard.pods", "0")
		h.Until(func() error {
			return h.TryKubectl("run web --dry-run=server --image", harness.Image).StderrHas("exceeded quota")
		})
	})
}

func TestHarnessControllersOutliveAnAPIServerRestart(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.RestartAPIServer()
		h.Kubectl("scale deploy/web --replicas=2")
		h.WaitPods("app=web", 2, "Ready")
	}, harness.Alone, harness.LocalOnly)
}
