package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// Helm 4 adds an annotation to a template in JSON, which makes it YAML that starts as JSON does.
var oddTemplates = map[string]string{
	"json": `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"json"},"spec":{"replicas":2,` +
		`"selector":{"matchLabels":{"app":"json"}},"template":{"metadata":{"labels":{"app":"json"}},` +
		`"spec":{"containers":[{"name":"app","image":"registry.k8s.io/pause:3.10"}]}}}}`,
	"merged": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: merged
  annotations: &annotations
    team: shop
spec:
  selector: {matchLabels: {app: merged}}
  template:
    metadata: {labels: {app: merged}, annotations: *annotations}
    spec: {containers: [{name: app, image: "registry.k8s.io/pause:3.10"}]}
  replicas: 1
  <<: {replicas: 2}
`,
}

// withPostRenderer runs a test with each Helm, and gives it the command that upgrades a chart of odd templates.
func withPostRenderer(t *testing.T, test func(h *harness.H, major int, upgrade string)) {
	for _, major := range []int{3, 4} {
		t.Run(fmt.Sprint("Helm ", major), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				helm, err := testbed.Helm(h.Context(), major)
				h.Must(err)
				h.Styrmin("post-render --install --helm", helm).Exits(0)
				h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
				for name, text := range oddTemplates {
					h.WriteFile("chart/templates/"+name+".yaml", text)
				}
				upgrade := "upgrade --install shop ./chart --post-renderer styrmin --post-renderer-args=--namespace=" + h.Namespace
				h.Helm(major, upgrade).Exits(0)
				test(h, major, upgrade)
			})
		})
	}
}

func TestPostRenderEditsJSONAndMergeKeys(t *testing.T) {
	withPostRenderer(t, func(h *harness.H, major int, upgrade string) {
		h.WantReplicas("deploy/merged", 2)
		h.Styrmin("scale deploy/json deploy/merged --replicas=4").Exits(0)
		h.Helm(major, upgrade).Exits(0)
		h.WantReplicas("deploy/json", 4)
		h.WantReplicas("deploy/merged", 4)
		h.Kubectl("get deploy/merged -o jsonpath={.spec.template.metadata.annotations}").Contains(`"team":"shop"`).Lacks("kubectl-styrmin")
	})
}

func TestPostRenderReadsTheLedgerInHelmsContext(t *testing.T) {
	withPostRenderer(t, func(h *harness.H, major int, upgrade string) {
		h.Styrmin("scale deploy/json --replicas=4").Exits(0)

		// The current context becomes one of a user who may read nothing.
		config, err := clientcmd.LoadFromFile(h.Kubeconfig)
		h.Must(err)
		right, context := config.CurrentContext, config.Contexts[config.CurrentContext]
		config.AuthInfos["nobody"] = config.AuthInfos[context.AuthInfo].DeepCopy()
		config.AuthInfos["nobody"].Impersonate = "nobody"
		config.Contexts["wrong"] = &clientcmdapi.Context{Cluster: context.Cluster, AuthInfo: "nobody"}
		config.CurrentContext = "wrong"
		path := filepath.Join(h.Home, "two-contexts")
		h.Must(clientcmd.WriteToFile(*config, path))
		elsewhere := h.WithEnv("KUBECONFIG=" + path)

		elsewhere.WithEnv("HELM_KUBECONTEXT="+right).Helm(major, upgrade).Exits(0)
		h.WantReplicas("deploy/json", 4)

		// Helm keeps its flags from a post-renderer, so they have to be repeated.
		upgrade += " --kube-context=" + right
		elsewhere.Helm(major, upgrade).Exits(1).StderrContains("post render")
		elsewhere.WithEnv("HELM_KUBECONTEXT=wrong").Helm(major, upgrade+" --post-renderer-args=--context="+right).Exits(0)
		h.WantReplicas("deploy/json", 4)
	})
}

func TestCheckFailsOnALedgerThatItCannotRead(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.Styrmin("scale deploy/web --replicas=2").Exits(0)
		h.Styrmin("check").Exits(0)
		key := overrideKey("web")
		for _, damage := range []struct{ key, value, code string }{
			{key, `{"override": "thr`, "LEDGER_ENTRY_DAMAGED"},
			{"format", "2", "LEDGER_FORMAT_UNKNOWN"},
		} {
			overridePatchPage(h, key, damage.key, damage.value)
			for _, line := range []string{"check", "check deploy/web"} {
				h.Styrmin(line + " -o json").Exits(1).HasFinding(damage.code)
				h.Styrmin(line + " --allow=" + damage.code).Exits(0)
				h.Styrmin(line + " --allow=NOT_CHECKED").Exits(0)
			}
		}
	})
}
