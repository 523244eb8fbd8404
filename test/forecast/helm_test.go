package forecast

import (
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	holds       = api.VerdictHolds
	untilDeploy = api.VerdictUntilNextDeploy
	reverts     = api.VerdictReverts
	unknown     = api.VerdictUnknown

	conflict   = "HELM_UPGRADE_CONFLICT"
	resets     = "HELM_UPGRADE_RESETS"
	willRevert = "GITOPS_WILL_REVERT"
)

// arranger deploys a workload.
type arranger = func(h *harness.H) scene

// then goes on from a deployed workload.
func then(arrange arranger, next func(h *harness.H, c scene) scene) arranger {
	return func(h *harness.H) scene { return next(h, arrange(h)) }
}

func with(flags, wrote string) func(*harness.H, scene) scene {
	return func(_ *harness.H, c scene) scene {
		c.flags, c.wrote = flags, wrote
		return c
	}
}

// after runs a kubectl command before the forecast.
func after(line string, args ...string) func(*harness.H, scene) scene {
	return func(h *harness.H, c scene) scene {
		h.Kubectl(line, args...)
		return c
	}
}

func asViewer(h *harness.H, c scene) scene {
	c.user = viewer(h)
	return c
}

func helmSituations() group {
	const scaleByHand = "scale deploy/web --replicas=4"
	return group{"Helm", []situation{
		{name: "3: the chart declares the count", quick: true, arrange: helm(3, declares), verdict: untilDeploy, finding: resets},
		{name: "3: the chart declares 1, which is also the default", quick: true, arrange: helm(3, declaresOne), verdict: untilDeploy, finding: resets},
		{name: "3: the chart leaves the count out", quick: true, arrange: helm(3, omits), verdict: holds},
		{name: "3: the chart renders an empty `replicas:`", arrange: helm(3, manifest{replicas: "null"}), verdict: untilDeploy, finding: resets},
		{name: "3: a custom resource", quick: true, arrange: helm(3, widget), verdict: holds},
		{name: "3: the count was scaled by hand before", arrange: then(helm(3, declares), after(scaleByHand)), verdict: untilDeploy, finding: resets},
		{name: "3: the release is stored in ConfigMaps", arrange: then(func(h *harness.H) scene {
			return helm(3, declares)(h.WithEnv("HELM_DRIVER=configmap"))
		}, after(scaleByHand)), verdict: untilDeploy, finding: resets},
		{name: "3: a pin on the chart's HPA", arrange: then(helm(3, autoscaled), pinned), verdict: untilDeploy, finding: resets},
		{name: "3 installs, 4 upgrades", arrange: helmThen(3, 4, declares), verdict: untilDeploy, finding: resets},
		{name: "4: the chart declares the count", quick: true, arrange: helm(4, declares), verdict: untilDeploy, finding: conflict},
		{name: "4: the chart leaves the count out", quick: true, arrange: helm(4, omits), verdict: holds},
		{name: "4: the chart renders an empty `replicas:`", quick: true, arrange: helm(4, manifest{replicas: "null"}), verdict: untilDeploy, finding: conflict},
		{name: "4: a custom resource", arrange: helm(4, widget), verdict: untilDeploy, finding: conflict},
		{name: "4: `--server-side=false`", arrange: helm(4, declares, "--server-side=false"), verdict: untilDeploy, finding: resets},
		{name: "4: `--server-side=false`, a custom resource", arrange: helm(4, widget, "--server-side=false"), verdict: holds},
		{name: "4: scaled to zero", quick: true, arrange: then(helm(4, declares), with("--replicas=0", "0")), verdict: untilDeploy, finding: resets},
		{name: "4: a custom resource scaled to zero", arrange: then(helm(4, widget), with("--replicas=0", "0")), verdict: untilDeploy, finding: resets},
		{name: "4: scaled back to the chart's count", arrange: then(then(helm(4, declares), after(scaleByHand)), with("--replicas=3", "3")), verdict: holds},
		{name: "4: a pin on the chart's HPA", arrange: then(helm(4, autoscaled), pinned), verdict: untilDeploy, finding: conflict},
		{name: "4: the user may not read Secrets", quick: true, arrange: then(helm(4, declares), asViewer), verdict: untilDeploy, finding: conflict},
		{
			name:    "4: the user may not read Secrets, and the count was scaled by hand before",
			arrange: then(then(helm(4, declares), after(scaleByHand)), asViewer), verdict: unknown, truth: untilDeploy,
		},
	}}
}

func helm(major int, m manifest, installFlags ...string) arranger {
	return helmThen(major, major, m, installFlags...)
}

func helmThen(installer, upgrader int, m manifest, installFlags ...string) arranger {
	return func(h *harness.H) scene {
		writeChart(h, m)
		h.Helm(installer, "install shop ./chart", installFlags...).Exits(0)
		return scene{target: m.target(), deploy: func() bool {
			next := m
			next.revision++
			writeChart(h, next)
			upgrade := h.Helm(upgrader, "upgrade shop ./chart")
			if upgrade.ExitCode != 0 {
				h.Log(upgrade.Stderr)
				upgrade.StderrContains("Apply failed with", "conflict")
			}
			return upgrade.ExitCode == 0
		}}
	}
}

func writeChart(h *harness.H, m manifest) {
	h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	h.WriteFile("chart/templates/web.yaml", blockStyle(h, m.documents(h)))
}

// blockStyle is for a chart, since Helm would take the braces of JSON for a template's.
func blockStyle(h *harness.H, documents []string) string {
	var objects []string
	for _, document := range documents {
		objects = append(objects, h.YAML(decode(h, document).Object))
	}
	return strings.Join(objects, "---\n")
}
