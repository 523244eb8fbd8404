package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
)

const celldMembers = "celld.eric.dev/fleet-uid"

// celldManifest takes "zone-" as its region, so that the test bed's zone-a and zone-b lie in it.
func celldManifest(replicas int, mode, more string) string {
	return fmt.Sprintf(`apiVersion: celld.eric.dev/v1alpha1
kind: CelldFleet
metadata: {name: cells}
spec:
  profile: Bucket
  replicas: %d
  serviceAccountName: cells
  storage: {bucket: cells, region: zone-}
  placement: {azCount: 2, zones: [zone-a, zone-b], mode: %s}
  %s
`, replicas, mode, more)
}

func startCelld(h *harness.H, replicas int, mode, more string) {
	startStandIn(h, standin.Celld)
	h.Apply(celldManifest(replicas, mode, more))
	h.WaitField("cf/cells", ".status.readyReplicas", strconv.Itoa(replicas))
}

func TestCelldShrinksInSteps(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startCelld(h, 4, "Relaxed", "capacity: {mode: External}")
		h.Styrmin("get").Exits(0).Contains("celldfleet.celld/cells").Lacks("deployment/cells")
		h.Styrmin("scale cf/cells --replicas=1 -o json").Exits(2).HasFinding("CELLD_BELOW_AZ_COUNT")
		h.Styrmin("scale --stop --all").Exits(0).Contains("cannot have 0")

		holdStandIn(h, "cf/cells")
		shrink := h.StartStyrmin("scale cf/cells --replicas=2").WaitFor("CapacityUncertain")
		h.WaitField("cf/cells", ".status.conditions[0].status", "True")
		releaseStandIn(h, "cf/cells")
		shrink.Wait().Exits(0)
		if left := h.Pods(celldMembers); len(left) != 2 {
			h.Errorf("done with %d pods", len(left))
		}

		h.Kubectl("patch cf/cells --type=merge -p", `{"spec": {"maintenance": {"paused": true}}}`)
		h.Styrmin("scale cf/cells --replicas=3 -o json").Exits(3).HasFinding("CELLD_PAUSED")
	}, harness.LocalOnly)
}

func TestCelldWorkloadIsRefused(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startCelld(h, 3, "Relaxed", "")
		refusal := h.Styrmin("scale deploy/cells --replicas=2 -o json").Exits(2).Verdict(api.VerdictReverts).Finding("OWNED_BY_CONTROLLER")
		h.Kubectl("scale deploy/cells --replicas=2")
		h.WaitField("deploy/cells", ".spec.replicas", "3")

		_, command, _ := strings.Cut(refusal.Remedy, ":  ")
		h.Shell(command).Exits(0)
		h.WantReplicas("deploy/cells", 2)
	}, harness.LocalOnly)
}

func TestCelldPolicyDecides(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startCelld(h, 3, "Relaxed", "capacity: {mode: Automatic}")
		h.Kubectl("annotate cf/cells", standin.PolicyAnnotation+"=4", standin.PolicyAnnotation+"-for=3")
		h.WaitField("cf/cells", ".status.readyReplicas", "4")
		h.Styrmin("get cf/cells").Exits(0).Contains("4 (capacity policy, 3-10)")
		h.Styrmin("scale cf/cells --replicas=3 -o json").Exits(3).HasFinding("CELLD_CAPACITY_MANAGED", "writing it again does nothing")
		h.Styrmin("scale cf/cells --by=1 -o json").Exits(0).Verdict(api.VerdictAutoscaled)
		h.WantReplicas("deploy/cells", 5)
	}, harness.LocalOnly)
}

// The test bed has four hosts in each zone. With two of zone-a cordoned, zone-b can use only three of its own.
func TestCelldStrictForecastComesTrue(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		hosts := strings.Fields(h.Kubectl("get nodes -o name -l topology.kubernetes.io/zone=zone-a,!" + harness.PoolKey).Stdout)
		h.Kubectl("cordon", hosts[2:]...)
		h.Cleanup(func() { h.Kubectl("uncordon", hosts[2:]...) })
		startCelld(h, 2, "Strict", "")

		h.Styrmin("scale cf/cells --replicas=5 -o json").Exits(0).LacksFinding("INSUFFICIENT_CAPACITY")
		result := h.Styrmin("scale cf/cells --replicas=6 --wait=false").Exits(0).StderrContains("5 of 6 members fit", "zone-a is short")
		result.Expect(strings.Count(result.Stderr, "INSUFFICIENT_CAPACITY") == 1, "want one capacity finding")
		h.WaitPods(celldMembers, 1, "Unschedulable")
		h.WaitPods(celldMembers, 5, "Ready")
		page := strings.Join(strings.Fields(h.Styrmin("explain cf/cells").Exits(0).Stdout), " ")
		if want := "zone-a 2 2 2 zone-b 3 3 4 (no node) 1 0"; !strings.Contains(page, want) {
			h.Errorf("explain lacks %q: %s", want, page)
		}
	}, harness.LocalOnly, harness.Alone)
}

func TestCelldManifest(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WriteFile("cells.yaml", celldManifest(1, "Strict", "execution: {memoryRequest: 2Gi}"))
		h.Styrmin("check -f cells.yaml").Exits(2).Contains("CELLD_BELOW_AZ_COUNT", "cells.yaml:6", "CELLD_INVALID_SIZING", "cells.yaml:10")

		h.WriteFile("cells.yaml", celldManifest(1<<32+3, "Strict", ""))
		h.Styrmin("check -f cells.yaml").Exits(2).Contains("VALIDATION_ERROR", "spec.replicas", "cells.yaml:6")

		h.Apply(celldManifest(2, "Strict", ""))
		h.WriteFile("cells.yaml", celldManifest(2, "Relaxed", ""))
		h.Styrmin("check -f cells.yaml --fail-on=warning").Exits(0)
		h.Styrmin("check -f cells.yaml --live").Exits(2).Contains("CELLD_INVALID_PLACEMENT", "cells.yaml:9")
	})
}
