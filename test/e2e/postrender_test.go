package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// postRenderChart has a workload with a count, one without, and one that a Styrmin component selects.
const postRenderChart = `{{- range $name, $count := dict "web" 2 "bare" 0 "worker" 1 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {tier: {{ $name }}}
  annotations: {build: "{{ $.Values.build }}"}
spec:
  {{- if $count }}
  replicas: {{ $count }} # from the chart
  {{- end }}
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec: {containers: [{name: app, image: "registry.k8s.io/pause:3.10"}]}
{{- end }}
`

const postRenderDriver = `apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: acme/shop}
spec:
  version: "1"
  supported_versions: ">=1"
  components:
    worker: {replicas: 3, identifier: {label: {tier: worker}}}
---
apiVersion: styrmin/v1
kind: Deployment
metadata: {name: shop}
spec: {driver: acme/shop, version: 1.0.0}
`

func writePostRenderChart(h *harness.H) {
	h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	h.WriteFile("chart/templates/all.yaml", postRenderChart)
}

func TestPostRenderCarriesCountsThroughHelm(t *testing.T) {
	for _, major := range []int{3, 4} {
		t.Run(fmt.Sprint("Helm ", major), func(t *testing.T) {
			harness.Run(t, func(h *harness.H) { postRenderThroughHelm(h, major) })
		})
	}
}

func postRenderThroughHelm(h *harness.H, major int) {
	helm, err := testbed.Helm(h.Context(), major)
	h.Must(err)
	h.Styrmin("post-render --install --helm", helm).Exits(0).Contains("installed " + h.Home)
	writePostRenderChart(h)
	build := 0
	upgrade := func(web, bare, worker int) {
		h.Helper()
		build++
		h.Helm(major, fmt.Sprintf("upgrade --install shop ./chart --set build=%d --post-renderer styrmin --post-renderer-args=--namespace=%s", build, h.Namespace)).Exits(0)
		h.WaitField("deploy/web", ".metadata.annotations.build", fmt.Sprint(build))
		h.WantReplicas("deploy/web", web)
		h.WantReplicas("deploy/bare", bare)
		h.WantReplicas("deploy/worker", worker)
	}
	upgrade(2, 1, 1)

	h.Styrmin("scale deploy/web --replicas=5").Exits(0)
	h.Styrmin("scale deploy/bare --replicas=2").Exits(0)
	h.WithStdin(postRenderDriver).Styrmin("apply -f -").Exits(0)
	upgrade(5, 2, 3)

	h.Styrmin("scale deploy/web --stop").Exits(0)
	h.Styrmin("scale styrmin/shop --component=worker --replicas=4").Exits(0)
	upgrade(0, 2, 4)
	h.Styrmin("scale deploy/web --start").Exits(0)
	upgrade(5, 2, 4)

	h.Styrmin("scale deploy/web --clear").Exits(0)
	h.Styrmin("scale deploy/bare --clear").Exits(0)
	h.Styrmin("scale styrmin/shop --component=worker --clear").Exits(0)
	upgrade(2, 1, 3)

	// Helm 4 drops what a post-renderer says on stderr.
	says := map[int]string{3: "--post-renderer-args=--namespace=NAME", 4: `plugin "styrmin" exited with error`}
	h.Helm(major, "upgrade shop ./chart --post-renderer styrmin").Exits(1).StderrContains(says[major])
}

func TestPostRenderChangesOnlyTheCountAndFailsWithoutTheLedger(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		writePostRenderChart(h)
		rendered := h.Helm(3, "template shop ./chart").Exits(0).Stdout
		piped := h.WithStdin(rendered)
		piped.Kubectl("apply -f -")
		h.Styrmin("scale deploy/web --replicas=5").Exits(0)

		result := piped.Styrmin("post-render -n " + h.Namespace).Exits(0)
		const labels, note = "{tier: web}\n  annotations: {", `"kubectl-styrmin/rendered": "{\"spec.replicas\":{\"chart\":2,\"wrote\":5,\"record\":5}}", `
		want := strings.NewReplacer("replicas: 2 #", "replicas: 5 #", labels, labels+note).Replace(rendered)
		result.Expect(result.Stdout == want, "want only the count changed, and noted")
		result.Expect(result.Stderr == "deployment/web: spec.replicas 2 → 5 (override)\n", "want the replacement reported")

		elsewhere := piped.Styrmin("post-render -n " + h.NewNamespace().Namespace).Exits(0)
		elsewhere.Expect(elsewhere.Stdout == rendered, "want no override of another namespace")

		denied := piped.AsUser(harness.Rule("get,list", "apps", "deployments")).Styrmin("post-render -n " + h.Namespace).Exits(1).StderrContains("configmaps")
		denied.Expect(denied.Stdout == "", "want nothing for Helm to install")
	})
}
