package e2e

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func roomQuota(cpu string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {requests.cpu: %q}}}", cpu)
}

// roomFence starts a Deployment of two pods of 100m each, and puts a quota around it.
func roomFence(h *harness.H, deployment *appsv1.Deployment, cpu string) {
	h.Apply(deployment)
	h.WaitRollout("deploy/web")
	h.Apply(roomQuota(cpu))
	h.WaitField("quota/compute", `.status.used.requests\.cpu`, "200m")
}

// roomRaiseQuota pastes the command of a finding that raises the quota.
func roomRaiseQuota(h *harness.H, finding api.Finding, want string) {
	_, rest, _ := strings.Cut(finding.Remedy, "to raise the quota:  ")
	command, _, _ := strings.Cut(rest, "\n")
	h.Shell(command).Exits(0)
	h.WaitField("quota/compute", `.status.hard.requests\.cpu`, want)
}

func TestRoomQuotaRefusesUntilItsRemedyIsRun(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		roomFence(h, harness.Deployment("web", 2, harness.Requests("100m", "64Mi")), "350m")
		refusal := h.Styrmin("scale deploy/web --replicas=5 -o json").Exits(2).Finding("QUOTA_EXCEEDED", "admits 1 more pod, so 3 of 5")
		h.WantReplicas("deploy/web", 2)
		h.Styrmin("explain deploy/web --replicas=5").Exits(0).Contains("room for 1 more (3 in all)")

		roomRaiseQuota(h, refusal, "500m")
		h.Styrmin("scale deploy/web --replicas=5 -o json").Exits(0).LacksFinding("QUOTA_EXCEEDED")
	})
}

func TestRoomQuotaIsSharedByTheTargetsOfOneCommand(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("api", 0, harness.Requests("100m", "64Mi")), harness.Deployment("job", 0, harness.Requests("100m", "64Mi")))
		roomFence(h, harness.Deployment("web", 2, harness.Requests("100m", "64Mi")), "300m")
		h.Styrmin("scale deploy api job web --replicas=1 --dry-run=client -o json").Exits(0).LacksFinding("QUOTA_EXCEEDED")
		h.Styrmin("scale deploy api job --replicas=1 --dry-run=client --allow=QUOTA_EXCEEDED").Exits(0)
		refusal := h.Styrmin("scale deploy api job --replicas=1 -o json").Exits(2).
			Finding("QUOTA_EXCEEDED", "2 targets of this command together need 200m more of requests.cpu")
		h.WantReplicas("deploy/api", 0)

		roomRaiseQuota(h, refusal, "400m")
		h.Styrmin("scale deploy api job --replicas=1 -o json").Exits(0).LacksFinding("QUOTA_EXCEEDED")
	})
}

func TestRoomQuotaIsNamedWhenItHoldsACountBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		roomFence(h, harness.Deployment("web", 2, harness.Requests("100m", "64Mi")), "300m")
		h.Kubectl("scale deploy/web --replicas=6")
		h.WaitPods("app=web", 3, "Ready")
		h.Styrmin("get").Exits(0).Contains("QUOTA_EXCEEDED")
		h.Styrmin("scale deploy/web --replicas=5 --wait=false -o json").Exits(0).HasFinding("QUOTA_EXCEEDED", "3 of 5")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).LacksFinding("QUOTA_EXCEEDED")
	})
}

func TestRoomSurgeWarningComesTrue(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		deployment := harness.Deployment("web", 2, harness.Requests("100m", "64Mi"))
		deployment.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: new(intstr.FromInt(1)), MaxUnavailable: new(intstr.FromInt(0))}
		roomFence(h, deployment, "300m")
		warning := h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).Finding("NO_ROOM_FOR_SURGE", "adds 1 more pod")

		h.Kubectl("set image deploy/web app=" + harness.NextImage)
		h.WaitField("deploy/web", `.status.conditions[?(@.type=="ReplicaFailure")].reason`, "FailedCreate")
		roomRaiseQuota(h, warning, "400m")
		h.WaitRollout("deploy/web")
	})
}

func TestRoomCapacityWarnsUntilANodeComes(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.AddNode("zone-a", "2", "8Gi")
		h.Apply(harness.Deployment("web", 1, harness.Requests("1", "64Mi"), h.OnOwnNodes))
		h.WaitRollout("deploy/web")
		h.Styrmin("scale deploy/web --replicas=3 --wait=false -o json").Exits(0).
			HasFinding("INSUFFICIENT_CAPACITY", "room for 1 more, so 2 of 3", "less than 1 cpu free")
		h.WaitPods("app=web", 1, "Unschedulable")
		h.Styrmin("get").Exits(0).Contains("INSUFFICIENT_CAPACITY")

		h.AddNode("zone-b", "2", "8Gi")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).LacksFinding("INSUFFICIENT_CAPACITY")
	}, harness.LocalOnly)
}

func TestRoomQuotaBesideAManifest(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web, search := harness.Deployment("web", 4, harness.Requests("100m", "64Mi")), harness.Deployment("search", 3, harness.Requests("100m", "64Mi"))
		check := func(cpu string) *harness.Result {
			return h.WithStdin(h.YAML(web, search, roomQuota(cpu))).Styrmin("check -f - --fail-on=warning -o json")
		}
		check("300m").Exits(2).HasFinding("QUOTA_EXCEEDED", "at most 3 of 4 replicas")
		check("600m").Exits(2).HasFinding("QUOTA_EXCEEDED", "2 workloads together need 700m")
		check("700m").Exits(0).Healthy()
	})
}
