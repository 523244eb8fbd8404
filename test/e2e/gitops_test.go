package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const (
	gitopsHold    = "scale deploy/web --replicas=5 --hold --wait=false"
	gitopsRelease = "scale deploy/web --clear --wait=false"
	gitopsSkip    = `.metadata.labels.kustomize\.toolkit\.fluxcd\.io/reconcile`
)

var gitopsApplications = schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"}

// gitopsApps is an Application "shop" that self-heals and its parent "root", in a namespace of their own.
type gitopsApps struct {
	*harness.H
	pristine string
}

func newGitopsApps(h *harness.H) gitopsApps {
	apps := gitopsApps{H: h.NewNamespace()}
	const application = `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: %s,
	  spec: {destination: {server: "https://kubernetes.default.svc"}, syncPolicy: {automated: {selfHeal: true}, %s}}}`
	tracked := fmt.Sprintf(`{name: shop, annotations: {argocd.argoproj.io/tracking-id: "%[1]s_root:argoproj.io/Application:%[1]s/shop"}}`, apps.Namespace)
	apps.Apply(fmt.Sprintf(application, "{name: root}", ""), fmt.Sprintf(application, tracked, "syncOptions: [CreateNamespace=true]"))
	apps.pristine = apps.state()
	return apps
}

// deploy makes workloads with a count of 2, as a sync leaves them.
func (a gitopsApps) deploy(h *harness.H, names ...string) {
	var objects []any
	for _, name := range names {
		workload := harness.Deployment(name, 2)
		workload.Annotations = map[string]string{"argocd.argoproj.io/tracking-id": fmt.Sprintf("%s_shop:apps/Deployment:%s/%s", a.Namespace, h.Namespace, name)}
		objects = append(objects, workload)
	}
	h.WithStdin(h.YAML(objects...)).Kubectl("apply --field-manager=argocd-controller -f -")
}

func (a gitopsApps) get(name string) *unstructured.Unstructured {
	app, err := a.Dynamic.Resource(gitopsApplications).Namespace(a.Namespace).Get(a.Context(), name, metav1.GetOptions{})
	a.Must(err)
	return app
}

func (a gitopsApps) json(value any) string {
	text, err := json.Marshal(value)
	a.Must(err)
	return string(text)
}

func (a gitopsApps) state() (text string) {
	for _, name := range []string{"root", "shop"} {
		app := a.get(name)
		text += a.json([]any{app.GetLabels(), app.GetAnnotations(), app.Object["spec"]}) + "\n"
	}
	return text
}

// holds says whether Argo CD would leave the count of a workload alone, and whether the parent would leave that so.
func (a gitopsApps) holds(namespace, name string) (child, parent bool) {
	ignores := func(app, rule string) bool {
		spec := a.json(a.get(app).Object["spec"])
		return strings.Contains(spec, rule) && strings.Contains(spec, "RespectIgnoreDifferences=true")
	}
	const rule = `{"group":%q,"jsonPointers":[%q],"kind":%q,"name":%q,"namespace":%q}`
	return ignores("shop", fmt.Sprintf(rule, "apps", "/spec/replicas", "Deployment", name, namespace)),
		ignores("root", fmt.Sprintf(rule, "argoproj.io", "/spec/syncPolicy/syncOptions", "Application", "shop", a.Namespace))
}

func (a gitopsApps) wantHeld(namespace, name string) {
	a.Helper()
	if child, parent := a.holds(namespace, name); !child || !parent {
		a.Fatalf("%s/%s is not held:\n%s", namespace, name, a.state())
	}
}

func (a gitopsApps) wantPristine() {
	a.Helper()
	if now := a.state(); now != a.pristine {
		a.Fatalf("the Applications went from\n%sto\n%s", a.pristine, now)
	}
}

func TestGitopsRetryHolds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps := newGitopsApps(h)
		apps.deploy(h, "web")
		h.Styrmin(gitopsHold + " --dry-run=server").Exits(0)
		apps.wantPristine()
		retry := h.Styrmin("scale deploy/web --replicas=5 --wait=false -o json").Exits(2).HasFinding("GITOPS_WILL_REVERT").Report().Retry
		held := h.Shell(retry).Exits(0).Verdict(api.VerdictHolds).LacksFinding("GITOPS_WILL_REVERT")
		held.Expect(strings.Contains(apps.json(held.Report().Also), `"application/shop"`), "the report does not name the Application")
		apps.wantHeld(h.Namespace, "web")
		once := apps.state()
		h.Styrmin(gitopsHold).Exits(0).Expect(apps.state() == once, "the same hold edited the Applications again")
		h.Styrmin(gitopsRelease).Exits(0)
		h.WantReplicas("deploy/web", 2)
		apps.wantPristine()
	})
}

func TestGitopsBatchesShareAnApplication(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps, spaces, names := newGitopsApps(h), []*harness.H{h, h.NewNamespace()}, strings.Fields("a b c d e f g h i j k l")
		together := func(command string) {
			first, second := spaces[0].StartStyrmin(command), spaces[1].StartStyrmin(command)
			first.Wait().Exits(0)
			second.Wait().Exits(0)
		}
		for _, space := range spaces {
			apps.deploy(space, names...)
		}
		together("scale --all --stop --hold --wait=false")
		for _, space := range spaces {
			for _, name := range names {
				apps.wantHeld(space.Namespace, name)
			}
		}
		together("scale --all --start --wait=false")
		h.WantReplicas("deploy/l", 2)
		apps.wantPristine()
	})
}

func TestGitopsLeavesWhatOthersAdded(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps := newGitopsApps(h)
		apps.deploy(h, "web")
		apps.Kubectl("patch application/shop --type=json -p", `[{"op": "add", "path": "/spec/syncPolicy/syncOptions/-", "value": "RespectIgnoreDifferences=true"}]`)
		h.Styrmin(gitopsHold).Exits(0)
		apps.Kubectl("patch application/shop --type=json -p", `[{"op": "add", "path": "/spec/ignoreDifferences/0", "value": {"kind": "Secret"}}]`)
		h.Styrmin(gitopsRelease).Exits(0)
		apps.WaitField("application/shop", ".spec.ignoreDifferences} {.spec.syncPolicy.syncOptions", `[{"kind":"Secret"}] ["CreateNamespace=true","RespectIgnoreDifferences=true"]`)
	})
}

func TestGitopsLostHoldIsReportedAndPlacedAgain(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps := newGitopsApps(h)
		apps.deploy(h, "web")
		h.Styrmin(gitopsHold).Exits(0)
		apps.Kubectl("patch application/root --type=merge -p", `{"spec": {"ignoreDifferences": null}}`)
		gitopsPaste(h, h.Styrmin("check -o json").Finding("HOLD_LOST", "application/root"))
		apps.wantHeld(h.Namespace, "web")
		h.Styrmin("check -o json").LacksFinding("HOLD_LOST")
		h.Styrmin(gitopsRelease).Exits(0)
		apps.wantPristine()
	})
}

// gitopsPaste runs the first command of a finding.
func gitopsPaste(h *harness.H, finding api.Finding) {
	line, _, _ := strings.Cut(finding.Remedy, "\n")
	_, command, _ := strings.Cut(line, ":  ")
	h.Shell(command).Exits(0)
}

func TestGitopsHoldOfADeletedWorkload(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps := newGitopsApps(h)
		apps.deploy(h, "web", "api", "search")
		h.Styrmin("scale deploy --all --replicas=3 --hold --wait=false").Exits(0)
		h.Styrmin("check -o json").LacksFinding("HOLD_ORPHANED")
		h.Kubectl("delete deploy/api")
		h.Kubectl("annotate deploy/search --overwrite", fmt.Sprintf("argocd.argoproj.io/tracking-id=%s_other:apps/Deployment:%s/search", apps.Namespace, h.Namespace))
		checked := h.Styrmin("check -o json")
		for _, app := range []string{"application/shop", "application/root"} {
			gitopsPaste(h, checked.Finding("HOLD_ORPHANED", app+" in namespace", "deployment/api", "was deleted", "deployment/search", "no longer deploys"))
		}
		h.Styrmin("check -o json").LacksFinding("HOLD_ORPHANED")
		apps.wantHeld(h.Namespace, "web")
		h.Styrmin(gitopsRelease).Exits(0)
		apps.wantPristine()
	})
}

func TestRoleGitops(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		apps := newGitopsApps(h)
		apps.deploy(h, "web")
		role, err := h.Client.RbacV1().ClusterRoles().Get(h.Context(), "styrmin-gitops", metav1.GetOptions{})
		h.Must(err)
		full := documentedRole(h, "styrmin-full")
		tenant, operator, holder := h.AsUser(full...), h.AsClusterUser(nil, full), h.AsClusterUser(nil, append(role.Rules, full...))
		missing := "missing permission: patch applications.argoproj.io in namespace " + apps.Namespace

		tenant.Styrmin(gitopsHold+" -o json").Exits(2).HasFinding("HOLD_NOT_POSSIBLE", "missing permission: get and patch applications.argoproj.io")
		operator.Styrmin(gitopsHold+" -o json").Exits(2).HasFinding("HOLD_NOT_POSSIBLE", missing)
		childOnly := rbacv1.PolicyRule{Verbs: []string{"patch"}, APIGroups: []string{"argoproj.io"}, Resources: []string{"applications"}, ResourceNames: []string{"shop"}}
		h.AsClusterUser(nil, append([]rbacv1.PolicyRule{childOnly}, full...)).Styrmin(gitopsHold+" -o json").Exits(2).HasFinding("HOLD_NOT_POSSIBLE", missing, "application/root")
		apps.wantPristine()
		h.WantReplicas("deploy/web", 2)
		if ledger := faultLedger(h); ledger != "map[]" {
			h.Fatalf("the refusals left %s", ledger)
		}

		holder.Styrmin(gitopsHold + " -o json").Exits(0).Verdict(api.VerdictHolds).LacksFinding("NOT_CHECKED")
		operator.Styrmin("scale deploy/web --replicas=6 --hold --wait=false").Exits(0)
		tenant.Styrmin(gitopsRelease+" -o json").Exits(2).HasFinding("HOLD_NOT_RELEASED", "forbidden")
		operator.Styrmin(gitopsRelease+" -o json").Exits(2).HasFinding("HOLD_NOT_RELEASED", missing)
		h.WantReplicas("deploy/web", 6)
		operator.Styrmin(gitopsRelease + " --allow=HOLD_NOT_RELEASED").Exits(0)
		h.WantReplicas("deploy/web", 2)
		apps.wantHeld(h.Namespace, "web")
		gitopsPaste(holder, holder.Styrmin("check -o json").Finding("HOLD_NOT_RELEASED"))
		apps.wantPristine()
		holder.Styrmin("check -o json").Exits(0).LacksFinding("HOLD_NOT_RELEASED", "HOLD_LOST")
	})
}

// gitopsKustomized deploys a workload as a Kustomization that has no spec.ignore does.
func gitopsKustomized(h *harness.H, labels map[string]string) (deploy func(image string)) {
	h.Apply(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {interval: 10m}}`)
	labels["kustomize.toolkit.fluxcd.io/name"], labels["kustomize.toolkit.fluxcd.io/namespace"] = "apps", h.Namespace
	deploy = func(image string) {
		web := harness.Deployment("web", 2, harness.WithImage(image))
		web.Labels = labels
		h.WithStdin(h.YAML(web)).Kubectl("apply --server-side --field-manager=kustomize-controller -f -")
		h.WaitRollout("deploy/web")
	}
	deploy("registry.example/web:1")
	return deploy
}

func TestGitopsHoldIsPlacedWholeOrNotAtAll(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		g := newGitopsFaults(h)
		page := "/configmaps/" + framework.LedgerPage("workload_deployment.apps_web")
		for _, c := range []struct {
			method, path string
			status       int32
			exit         int
		}{
			{"PATCH", page, http.StatusForbidden, 2},
			{"GET", page, http.StatusForbidden, 2},
			{"GET", "/horizontalpodautoscalers", http.StatusInternalServerError, 1},
		} {
			g.proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
				if strings.HasPrefix(request.Line, c.method) && strings.Contains(request.Line, c.path) {
					return faultproxy.Status(c.status)
				}
				return nil
			})
			h.WithServer(g.proxy.URL).Styrmin(gitopsHold).Exits(c.exit).StderrContains("nothing was written")
			h.WantReplicas("deploy/web", 2)
			g.apps.wantPristine()
		}
	}, harness.LocalOnly)
}

func TestGitopsLabelOutlastsARollback(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		gitopsKustomized(h, map[string]string{})("registry.example/web:2")
		// This user may not read the CRD, so a dry run has to tell.
		user := h.AsUser(harness.Rule("*", "*", "*"))
		user.Styrmin(gitopsHold + " -o json").Exits(0).HasFinding("HOLD_BLOCKS_DEPLOYS")
		h.WaitField("deploy/web", gitopsSkip, "disabled")
		h.Kubectl("rollout undo deploy/web")
		h.WaitField("deploy/web", ".metadata.annotations.kubectl-styrmin/holds", "")
		h.Styrmin("check -o json").HasFinding("HOLD_BLOCKS_DEPLOYS").LacksFinding("HOLD_LOST")
		user.Styrmin(gitopsRelease).Exits(0)
		h.WaitField("deploy/web", gitopsSkip, "")
	})
}

func TestGitopsLabelReturnsToItsValue(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		gitopsKustomized(h, map[string]string{"kustomize.toolkit.fluxcd.io/reconcile": "enabled"})
		h.Styrmin(gitopsHold).Exits(0)
		h.WaitField("deploy/web", gitopsSkip, "disabled")
		h.Styrmin(gitopsRelease).Exits(0)
		h.WaitField("deploy/web", gitopsSkip, "enabled")
	})
}

// With neither the CRD nor a dry run to ask, only the write shows that the server drops spec.ignore.
func TestGitopsEditThatIsNotKeptIsTakenBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		gitopsKustomized(h, map[string]string{})
		proxy := faultProxy(h)
		proxy.Inject(func(request faultproxy.Request) faultproxy.Fault {
			if strings.Contains(request.Line, "/customresourcedefinitions/") {
				return faultproxy.Status(http.StatusNotFound)
			}
			return nil
		})
		h.WithServer(proxy.URL).Styrmin(gitopsHold).Exits(1).StderrContains("does not keep the edit")
		h.WantReplicas("deploy/web", 2)
		h.WaitField("kustomization/apps", ".metadata.annotations.kubectl-styrmin/holds", "")
	}, harness.LocalOnly)
}
