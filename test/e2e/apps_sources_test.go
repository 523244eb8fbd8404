package e2e

import (
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAppsManifestForecastComesTrue(t *testing.T) {
	for _, c := range []struct {
		name, apply string
		declares    bool
		verdict     api.Verdict
		exit, after int
	}{
		{"client-side", "apply", true, api.VerdictUntilNextDeploy, 0, 2},
		{"client-side without a count", "apply", false, api.VerdictHolds, 0, 3},
		{"server-side", "apply --server-side", true, api.VerdictUntilNextDeploy, 1, 3},
		{"server-side with force", "apply --server-side --force-conflicts --field-manager=ci", true, api.VerdictUntilNextDeploy, 0, 2},
		{"server-side without a count", "apply --server-side", false, api.VerdictHolds, 0, 3},
		{"created", "create", true, api.VerdictHolds, 1, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				web := harness.Deployment("web", 2)
				if !c.declares {
					web.Spec.Replicas = nil
				}
				file := h.WriteFile("web.yaml", h.YAML(web))
				h.Kubectl(c.apply, "-f", file)
				h.Styrmin("get deploy/web -o json").Source(api.SourceManifest).Verdict(api.VerdictHolds)
				h.Styrmin("explain deploy/web --replicas=3 -o json").Verdict(c.verdict)
				h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).Verdict(c.verdict)
				listing := h.Styrmin("get -o json")
				listing.Expect(listing.Item("web").Forecast.Verdict == c.verdict, "the verdict is not %s after our own write", c.verdict)

				h.TryKubectl(c.apply, "-f", file).Exits(c.exit)
				h.WantReplicas("deploy/web", c.after)
			})
		})
	}
}

func TestAppsWriterIsNamed(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Kubectl("create deployment web --image", harness.Image)
		for _, count := range []string{"2", "0"} {
			h.Kubectl("scale deploy/web --replicas", count)
			h.Styrmin("get deploy/web -o json").Source(api.SourceManual).Verdict(api.VerdictHolds).Contains(count + " (manual)")
		}
		h.Kubectl("patch deploy/web --field-manager=capacity-controller -p", `{"spec": {"replicas": 1}}`)
		h.Styrmin("get deploy/web -o json").Source(api.SourceUnknown).Verdict(api.VerdictUnknown).Contains("1 (capacity-controller)")
		h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Verdict(api.VerdictUnknown)
		h.Styrmin("explain deploy/web -o json").Source(api.SourceOverride).Verdict(api.VerdictUnknown).Contains("capacity-controller")
	})
}
