package e2e

import (
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const rolesHPA = `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: search}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  minReplicas: 1
  maxReplicas: 3`

// documentedRole returns the rules of a role in docs/roles.yaml, once the control plane has aggregated them.
func documentedRole(h *harness.H, name string) []rbacv1.PolicyRule {
	rules := func(name string) []rbacv1.PolicyRule {
		role, err := h.Client.RbacV1().ClusterRoles().Get(h.Context(), name, metav1.GetOptions{})
		h.Must(err)
		return role.Rules
	}
	h.Eventually("the aggregated role", func() bool {
		return len(rules("styrmin-full")) == len(rules("styrmin-read"))+len(rules("styrmin-scale"))+len(rules("styrmin-full-writes"))
	})
	if name == "styrmin-scale" {
		return rules(name)
	}
	// The suite has a scalable kind of its own, which a user adds as the file says.
	return append(rules(name), harness.Rule("get,list,watch", "testbed.example", "pools"))
}

func rolesShop(h *harness.H) {
	web := harness.Deployment("web", 2)
	web.Labels = map[string]string{"tier": "web"}
	h.Apply(web, harness.Deployment("search", 1, harness.Requests("10m", "16Mi")), rolesHPA)
	h.WaitRollout("deploy/web", "deploy/search")
	h.WriteFile("shop.yaml", faultManifests)
}

func TestRoleReadOnly(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		rolesShop(h)
		h.Styrmin("scale deploy/web --replicas=3").Exits(0)
		ledger := faultLedger(h)
		reader := h.AsClusterUser(nil, documentedRole(h, "styrmin-read"))

		reader.Styrmin("get").Exits(0).Contains("3 (override)").Lacks("NOT_CHECKED")
		reader.Styrmin("get -A -l tier=web").Exits(0).Contains("3 (override)").Lacks("NOT_CHECKED")
		reader.Styrmin("check").Exits(0).Lacks("NOT_CHECKED")
		reader.Styrmin("explain deploy/web --replicas=5").Exits(0).Contains("room for").Lacks("NOT_CHECKED")
		reader.Styrmin("scale deploy/web --replicas=5 --dry-run=client").Exits(0)
		reader.Styrmin("scale deploy/web --replicas=5").Exits(1).StderrContains("deployments/scale", "nothing was written")
		reader.Styrmin("scale deploy/web --stop").Exits(2).StderrContains("NOT_RECORDED")
		reader.Styrmin("apply -f shop.yaml").Exits(2).StderrContains("NOT_RECORDED")
		h.WantReplicas("deploy/web", 3)
		if now := faultLedger(h); now != ledger {
			h.Errorf("the ledger went from %s to %s", ledger, now)
		}
	}, harness.Alone)
}

func TestRoleScaleOnly(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		rolesShop(h)
		scaler := h.AsUser(documentedRole(h, "styrmin-scale")...)

		scaler.Styrmin("scale deploy/web --replicas=4 -o json").Exits(0).Outcome(api.OutcomeScaled).
			HasFinding("NOT_RECORDED").HasFinding("NOT_CHECKED", "list horizontalpodautoscalers").Verdict(api.VerdictUnknown)
		h.WaitField("deploy/web", ".status.availableReplicas", "4")
		both := scaler.Styrmin("scale deploy/web deploy/search --replicas=2").Exits(0)
		both.Expect(strings.Count(both.Stderr, "list horizontalpodautoscalers") == 1, "the permission is not named exactly once")
		scaler.Styrmin("scale deploy/web --stop").Exits(2).StderrContains("NOT_RECORDED")
		scaler.Styrmin("scale deploy/web --clear").Exits(2).StderrContains("NOT_RECORDED")
		h.WantReplicas("deploy/web", 2)
		scaler.Styrmin("scale deploy/web --replicas=0").Exits(0).StderrContains("NOT_RECORDED")
		scaler.Styrmin("get deploy/web").Exits(0).Contains("unknown").StderrContains("list horizontalpodautoscalers")
		scaler.Styrmin("get").Exits(1).StderrContains("list deployments.apps")
		scaler.Styrmin("check deploy/web").Exits(1).Contains("NOT_CHECKED")
	})
}

func TestRoleFull(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		rolesShop(h)
		operator := h.AsClusterUser(nil, documentedRole(h, "styrmin-full"))
		for _, command := range []string{
			"scale deploy/web --replicas=4", "scale deploy/web --stop", "scale deploy/web --start", "scale deploy/web --clear",
			"scale deploy/search --replicas=4 --autoscaler=pin", "scale deploy/search --clear",
			"scale deploy --all --times=2 --hold --change=peak", "changes", "undo peak",
			"apply -f shop.yaml", "scale --stop --all", "scale --start --all", "check",
		} {
			operator.Styrmin(command+" -o json").Exits(0).LacksFinding("NOT_CHECKED", "NOT_RECORDED")
		}
		h.WantReplicas("deploy/web", 3)
		if ledger := faultLedger(h); !strings.Contains(ledger, `"by":"user-`) {
			h.Errorf("the ledger does not name its author: %s", ledger)
		}
	})
}

func TestRoleOfOneNamespace(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		rolesShop(h)
		operator := h.AsUser(documentedRole(h, "styrmin-full")...)
		operator.Styrmin("get -o json").Exits(0).LacksFinding("NOT_CHECKED")
		operator.Styrmin("scale deploy/web --replicas=1 -o json").Exits(0).LacksFinding("NOT_CHECKED")
		operator.Styrmin("scale deploy/web --replicas=3 -o json").Exits(0).
			HasFinding("NOT_CHECKED", "nodes").Healthy().Verdict(api.VerdictUntilNextDeploy)
	})
}
