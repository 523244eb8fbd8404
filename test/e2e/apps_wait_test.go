package e2e

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAppsNotReachedNamesTheBlocker(t *testing.T) {
	for _, c := range []struct {
		state      string
		option     harness.PodOption
		code, says string
	}{
		{"Unschedulable", harness.Unschedulable, "PODS_PENDING", "didn't match Pod's node affinity/selector"},
		{"ImagePullBackOff", harness.WithImage(harness.MissingImage), "PODS_PENDING", "cannot pull image " + harness.MissingImage},
		{"CrashLoopBackOff", harness.CrashLoop, "PODS_NOT_READY", "CrashLoopBackOff"},
		{"Unready", harness.Unready, "PODS_NOT_READY", "is not ready"},
	} {
		t.Run(c.state, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				h.Apply(harness.Deployment("web", 0, c.option))
				h.Styrmin("scale deploy/web --replicas=1 --timeout=1s -o json").Exits(3).Outcome(api.OutcomeNotReached)
				h.WantReplicas("deploy/web", 1)
				h.WaitPods("app=web", 1, c.state)
				// A real kubelet moves a failing pod between states.
				h.Until(func() error {
					return h.Styrmin("scale deploy/web --replicas=1 --timeout=1s").Exits(3).StderrContains("warning: " + c.code).StderrHas(c.says)
				})
			})
		})
	}
}

func TestAppsDeadEndDoesNotWait(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 0, harness.WithImage(harness.InvalidImage)))
		h.Styrmin("scale deploy/web --replicas=2 --timeout=1h").Exits(3).StderrContains("InvalidImageName")
		h.Styrmin("scale deploy/web --replicas=0").Exits(0)
	})
}

func TestAppsQuotaRefusalIsNamed(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.StatefulSet("db", 1))
		h.WaitRollout("deploy/web", "sts/db")
		h.Kubectl("create quota team --hard=pods=2")
		h.WaitField("quota/team", ".status.used.pods", "2")
		for _, target := range []string{"deploy/web", "sts/db"} {
			h.Until(func() error {
				return h.Styrmin("scale --replicas=2 --timeout=1s --allow=QUOTA_EXCEEDED", target).Exits(3).StderrHas("REPLICA_FAILURE")
			})
			h.Styrmin("explain -o json", target).HasFinding("REPLICA_FAILURE", "has 1 of 2 pods", "exceeded quota: team")
			h.Styrmin("scale --replicas=1 -o json", target).Exits(0).LacksFinding("REPLICA_FAILURE")
		}
	})
}

func TestAppsUnreadyPodBlocksAnOrderedSet(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.StatefulSet("db", 3))
		h.WaitRollout("sts/db")
		h.Kubectl("label pod db-0", harness.StateLabel+"=unready")
		h.WaitField("sts/db", ".status.readyReplicas", "2")
		h.Styrmin("scale sts/db --replicas=2 --timeout=2s -o json").Exits(3).HasFinding("PODS_NOT_READY", "until db-0 is ready")
		h.Kubectl("get pod db-2")
		h.Kubectl("label pod db-0", harness.StateLabel+"-")
		h.Styrmin("scale sts/db --replicas=2 -o json").Exits(0).Healthy()
	}, harness.LocalOnly)
}

func TestAppsTerminatingPodsHoldAScaleDown(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.StuckTerminating))
		h.WaitRollout("deploy/web")
		h.Styrmin("scale deploy/web --replicas=1 --wait=false").Exits(0)
		h.WaitPods("app=web", 1, "Terminating")
		h.WaitRollout("deploy/web") // kubectl calls this done.
		stuck := h.Styrmin("scale deploy/web --replicas=1 --timeout=1s -o json").Exits(3).HasFinding("PODS_TERMINATING", harness.HoldFinalizer)
		stuck.Expect(*stuck.Report().Replicas.Terminating == 1, "the report does not count the pod")

		// The same pod is no surplus of a scale-up.
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)

		waiting := h.StartStyrmin("scale deploy/web --replicas=1").WaitFor("2 terminating")
		h.ReleasePods()
		waiting.Wait().Exits(0).Lacks("warning")
	})
}

func TestAppsWaitsForMinReadySeconds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web := harness.Deployment("web", 0)
		web.Spec.MinReadySeconds = 500
		h.Apply(web)
		h.Styrmin("scale deploy/web --replicas=1 --wait=false").Exits(0)
		h.WaitField("deploy/web", ".status.readyReplicas", "1")
		h.Styrmin("scale deploy/web --replicas=1 --timeout=1s -o json").Exits(3).HasFinding("PODS_NOT_READY", "minReadySeconds is 500")
		h.Kubectl("patch deploy/web -p", `{"spec": {"minReadySeconds": 1}}`)
		h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Healthy()
	})
}

func TestAppsReachedWithoutUpdatedPods(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		onDelete, partitioned := harness.StatefulSet("ondelete", 2), harness.StatefulSet("partitioned", 2)
		onDelete.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		partitioned.Spec.UpdateStrategy.RollingUpdate = &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(2))}
		h.Apply(harness.Deployment("paused", 2), onDelete, partitioned)
		h.WaitPods("app", 6, "Ready")
		h.Kubectl("rollout pause deploy/paused")
		h.Kubectl("set image deploy/paused sts/ondelete sts/partitioned", "app="+harness.NextImage)
		result := h.Styrmin("scale deploy/paused sts/ondelete sts/partitioned --replicas=3 -o json").Exits(0).Healthy()
		for _, item := range result.List().Items {
			result.Expect(*item.Replicas.Available == 3 && *item.Replicas.Updated < 3, "%s is not at 3 pods of mixed revisions", item.Target.Name)
		}
		h.Styrmin("explain sts/partitioned").Contains("partition 2", harness.Image+" → "+harness.NextImage)
	})
}

func TestAppsOverlappingSelectorsKeepTheirPodsApart(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		canary := harness.Deployment("canary", 1, harness.Unschedulable, func(pod *corev1.PodTemplateSpec) {
			pod.Labels = map[string]string{"app": "web", "track": "canary"}
		})
		canary.Spec.Selector.MatchLabels = canary.Spec.Template.Labels
		h.Apply(harness.Deployment("web", 1), canary)
		h.WaitPods("track=canary", 1, "Unschedulable")
		h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).HasFinding("SELECTOR_OVERLAP", "deployment/canary").LacksFinding("PODS_PENDING")
	})
}

func TestAppsBudgetBlocksEviction(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Kubectl("create pdb web --selector=app=web --min-available=2")
		h.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).Healthy()
		h.WaitField("pdb/web", ".status.disruptionsAllowed", "1")
		finding := h.Styrmin("scale deploy/web --replicas=2 -o json").Exits(0).Finding("PDB_BLOCKS_EVICTION")
		h.WaitField("pdb/web", ".status.disruptionsAllowed", "0")
		h.Shell(appsCommandOf(finding.Remedy)).Exits(0)
		h.WaitField("pdb/web", ".status.disruptionsAllowed", "1")
	})
}
