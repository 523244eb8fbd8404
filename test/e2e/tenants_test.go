package e2e

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// The suite's CRDs aggregate into no built-in role, so a tenant may read none of them.
func TestTenantsGetVerdictsAndNoWarning(t *testing.T) {
	for _, role := range []string{"view", "edit", "admin"} {
		t.Run(role, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				h.WriteFile("web.yaml", h.YAML(harness.Deployment("web", 2, harness.CPURequest)))
				h.Kubectl("create -f web.yaml")
				h.WaitRollout("deploy/web")
				tenant := h.AsBuiltIn(role)
				quiet := func(command string) *harness.Result {
					tenant.Styrmin(command + " -o json").Exits(0).Healthy()
					result := tenant.Styrmin(command).Exits(0).Lacks("warning:", "unknown")
					return result.Expect(strings.Count(result.Stdout+result.Stderr, "NOT_CHECKED") <= 1, "what cannot be read takes more than one line")
				}
				tenant.Styrmin("get deploy/web -o json").Verdict(api.VerdictHolds)
				quiet("get").StderrContains("no permission to read")
				quiet("capacity --times=2").Contains("nodes (so room on them was not checked)", "as far as it could be checked")
				for _, command := range []string{
					"explain deploy/web", "explain deploy/web --replicas=5", "changes", "check --fail-on=warning",
					"check -f web.yaml --live --fail-on=warning", "wait --all", "scale deploy/web --replicas=3 --dry-run=client",
				} {
					quiet(command)
				}
				tenant.WithStdin(h.YAML(harness.Deployment("web", 2))).Styrmin("post-render -n " + h.Namespace).Exits(0).Contains("replicas: 2")
				if role == "view" {
					tenant.Styrmin("scale deploy/web --replicas=3").Exits(1).StderrContains("deployments/scale", "nothing was written").Lacks("warning:")
					return
				}
				for _, command := range []string{
					"scale --all --times=2 --hold --change=peak", "scale deploy --all --replicas=5 --autoscaler=floor --change=peak", "undo peak",
					"scale --all --stop", "scale --all --start", "scale deploy/web --replicas=3", "scale deploy/web --clear",
				} {
					quiet(command)
				}
				h.WantReplicas("deploy/web", 2)
				h.WriteFile("shop.yaml", faultManifests)
				h.Apply(harness.Deployment("web", 2))
				tenant.Styrmin("apply -f shop.yaml --dry-run=client -o json").LacksFinding("NOT_RECORDED").Lacks(`"verdict": "UNKNOWN"`, `"warning"`)
			})
		})
	}
}

func TestTenantIsToldFirstWhatASignProbablyMeans(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		newGitopsApps(h).deploy(h, "web")
		h.Apply(harness.Deployment("worker", 1), `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: worker},
  spec: {scaleTargetRef: {name: worker}, maxReplicaCount: 6, triggers: [{type: cron, metadata: {}}]}}`)
		h.Apply(fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: keda-hpa-worker,
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: worker, uid: %s, controller: true}]},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}, maxReplicas: 6}}`, h.Field("scaledobject/worker", ".metadata.uid")))
		tenant := h.AsBuiltIn("edit")

		tenant.Styrmin("scale deploy/web --replicas=3").Exits(0).
			StderrMatches(`\Aforecast: unknown: Argo CD Application shop .* back to 2 within seconds if it self-heals(?s:.*)warning: NOT_CHECKED`)
		tenant.Styrmin("get").Exits(0).Matches(`web .*unknown \(argocd\?\)`).Matches(`worker .*hpa/keda-hpa-worker.*unknown`)
		tenant.Styrmin("scale deploy/worker --replicas=9 --autoscaler=floor").Exits(2).StderrContains("scaledobjects.keda.sh").Lacks("to keep at least 9")
		tenant.Styrmin("check deploy/worker").Exits(1).Contains("scaledobjects.keda.sh")
	})
}

func TestTenantSeesTheChildOfAnOwnerThatTheyCannotRead(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, metadata: {name: events}, spec: {replicas: 1}}`)
		child := harness.StatefulSet("events-server", 1)
		child.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: "rabbitmq.com/v1beta1", Kind: "RabbitmqCluster", Name: "events", Controller: new(true),
			UID: types.UID(h.Field("rabbitmqcluster/events", ".metadata.uid")),
		}}
		h.Apply(child, harness.Deployment("web", 1))
		h.Styrmin("scale rabbitmqcluster/events --replicas=3 --wait=false --change=theirs").Exits(0)
		tenant := h.AsBuiltIn("edit")

		tenant.Styrmin("get").Exits(0).Contains("statefulset/events-server").StderrMatches(`warning: .*list rabbitmqclusters`)
		tenant.Styrmin("check").Exits(1)
		tenant.Styrmin("scale deploy/web --replicas=2 --change=ours").Exits(0)
		tenant.Styrmin("changes").Exits(1).Contains("ours").StderrContains("rabbitmqcluster")
		tenant.Styrmin("undo theirs").Exits(1)
		tenant.Styrmin("undo ours").Exits(0)
		h.WantReplicas("deploy/web", 1)
	})
}
