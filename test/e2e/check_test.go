package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func checkedHPA(name, target string) string {
	return fmt.Sprintf(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: %s},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}, minReplicas: 2, maxReplicas: 8}}`, name, target)
}

func TestCheckANamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.Requests("10m", "8Mi")), harness.Deployment("api", 1))
		h.WaitRollout("deploy/web", "deploy/api")
		h.Styrmin("check --fail-on=warning").Exits(0).Contains("checked 2 targets: no findings")

		h.Styrmin("scale deploy/api --replicas=2").Exits(0)
		h.Styrmin("check deploy/api").Exits(0).Contains("info: ", "checked 1 target: 0 errors")

		h.Apply(checkedHPA("one", "web"), checkedHPA("two", "web"))
		h.Styrmin("check").Exits(0).Contains("warning: HPA_DUPLICATE")
		failed := h.Styrmin("check --fail-on=warning -o json").Exits(2).HasFinding("HPA_DUPLICATE").Outcome(api.OutcomeRefused)
		h.Styrmin("check deploy/absent").Exits(1).StderrContains("not found").Lacks("no findings")

		// The autoscalers have no metrics here, which may raise more findings at any moment.
		codes := []string{"HPA_INACTIVE"}
		for _, finding := range failed.Findings() {
			codes = append(codes, finding.Code)
		}
		h.Styrmin("check deploy/web --fail-on=warning --allow=" + strings.Join(codes, ",")).Exits(0).Contains("allowed: HPA_DUPLICATE")
		h.Kubectl("annotate deploy/web kubectl-styrmin/allow=" + strings.Join(codes, ","))
		h.Styrmin("check deploy/web --fail-on=warning").Exits(0).Contains("allowed: HPA_DUPLICATE")
	})
}

func TestCheckAndGetEveryNamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		other := h.NewNamespace()
		h.Apply(harness.Deployment("web", 2))
		other.Apply(harness.Deployment("web", 2), checkedHPA("one", "web"), checkedHPA("two", "web"))
		h.Styrmin("check").Exits(0).Lacks("HPA_DUPLICATE")
		h.Styrmin("check -A --fail-on=warning").Exits(2).Contains("HPA_DUPLICATE: deployment/web -n " + other.Namespace)
		h.Styrmin("get deploy -A -l app=web").Exits(0).Matches(h.Namespace + ` +deployment/web`).Matches(other.Namespace + ` +deployment/web`)
	}, harness.Alone)
}

func TestCheckFailsOnAReadThatIsDenied(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.Deployment("api", 1))
		reader := h.AsUser(harness.Rule("get,list", "apps", "deployments"))
		result := reader.Styrmin("check").Exits(1).StderrContains("not everything could be checked")
		result.Expect(strings.Count(result.Stdout, "list horizontalpodautoscalers") == 1, "want the permission named once")
		reader.Styrmin("check --allow=NOT_CHECKED").Exits(0)
		h.AsUser().Styrmin("check").Exits(1).Lacks("no findings")
	})
}

func TestCheckLiveTakesQuotasAndAutoscalersFromTheManifests(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		roomFence(h, harness.Deployment("web", 2, harness.Requests("100m", "64Mi")), "300m")
		h.Apply(harness.HPA("web", 2, 4))
		h.WriteFile("next/web.yaml", h.YAML(harness.Deployment("web", 6, harness.Requests("100m", "64Mi"))))
		h.Styrmin("check -f next --live -o json").Exits(2).HasFinding("QUOTA_EXCEEDED").HasFinding("HPA_OUT_OF_BOUNDS")

		h.WriteFile("next/quota.yaml", roomQuota("1"))
		h.WriteFile("next/hpa.yaml", h.YAML(harness.HPA("web", 2, 8)))
		h.Styrmin("check -f next --live -o json").Exits(0).LacksFinding("QUOTA_EXCEEDED", "HPA_OUT_OF_BOUNDS")

		h.Styrmin("scale deploy/web --replicas=3 --autoscaler=pin --wait=false").Exits(0)
		h.WriteFile("next/web.yaml", h.YAML(harness.Deployment("web", 3, harness.Requests("100m", "64Mi"))))
		h.Styrmin("check -f next --live -o json").Exits(0).HasFinding("HOLD_NOT_IN_EFFECT", "the manifest of hpa/web")
	})
}

func TestCheckManifestsAgainstTheCluster(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: "6"}}}`)
		h.WaitField("resourcequota/pods", ".status.used.pods", "0")
		h.Apply(harness.Deployment("web", 2))
		h.WaitRollout("deploy/web")
		h.WriteFile("same/web.yaml", h.YAML(harness.Deployment("web", 2)))
		h.WriteFile("fits/web.yaml", h.YAML(harness.Deployment("web", 4)))
		h.WriteFile("large/web.yaml", h.YAML(harness.Deployment("web", 9)))
		h.WriteFile("new/api.yaml", h.YAML(harness.Deployment("api", 5)))

		h.Styrmin("check -f same --live --fail-on=warning").Exits(0).Contains("checked 1 target: no findings")
		h.Shell("kubectl get all -o yaml | kubectl styrmin check -f - --live --fail-on=warning").Exits(0).Contains("no findings")
		h.Styrmin("check -f fits --live").Exits(0)
		h.Styrmin("check -f large").Exits(0)
		h.Styrmin("check -f large --live").Exits(2).Matches(`large/web.yaml:\d+: error: QUOTA_EXCEEDED`)
		h.Styrmin("check -f new --live").Exits(2).Matches(`new/api.yaml:\d+: error: QUOTA_EXCEEDED`)
		h.AsUser().Styrmin("check -f same --live").Exits(1).Contains("NOT_CHECKED")
		h.WantReplicas("deploy/web", 2)

		h.Apply(checkedHPA("web", "web"))
		h.Styrmin("check -f fits --live").Contains("HPA_REPLICAS_IN_MANIFEST")
		h.Shell("false | kubectl styrmin check -f - --live").Exits(1).Contains("no document was given")
	})
}
