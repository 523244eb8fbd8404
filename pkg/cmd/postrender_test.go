package cmd

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const shopManifests = `apiVersion: styrmin.io/v1
kind: ApplicationDriver
metadata: {name: acme/shop}
spec:
  version: "1"
  supported_versions: ">=2,<3"
  components:
    web: {replicas: 2, identifier: {label: {tier: web}}}
    api: {replicas: 4, identifier: {label: {tier: api}}}
---
apiVersion: styrmin/v1
kind: Deployment
metadata: {name: eu}
spec: {driver: acme/shop, version: 2.1.0, config: {components: [{name: web, replicas: 5}]}}
`

func renderedChart(web, api int) string {
	labelled := func(name string, count int) string {
		return "---\n# Source: " + name + ".yaml\n" + strings.Replace(deploymentManifest(name, count), "metadata:\n", "metadata:\n  labels: {tier: "+name+"}\n", 1)
	}
	return labelled("web", web) + labelled("api", api) + labelled("other", 1)
}

func TestPostRenderFromFilesNeedsNoCluster(t *testing.T) {
	inFolder(t, map[string]string{"shop.yaml": shopManifests})
	want := renderedChart(5, 4)
	for name, count := range map[string]int{"web": 5, "api": 4} {
		labels := "  labels: {tier: " + name
		note := fmt.Sprintf(`{\"spec.replicas\":{\"chart\":1,\"wrote\":%d,\"record\":%[1]d}}`, count)
		want = strings.Replace(want, labels, `  annotations: {"kubectl-styrmin/rendered": "`+note+"\"}\n"+labels, 1)
	}
	runCLI(t, renderedChart(1, 1), "post-render -f shop.yaml").exits(0).prints(want).
		says("deployment/web: spec.replicas 1 → 5 (override", "deployment/api: spec.replicas 1 → 4 (driver default")
	runCLI(t, renderedChart(5, 4), "post-render -f shop.yaml").exits(0).prints(renderedChart(5, 4)).omits("→")
}

func TestPostRenderPrintsNothingWhenItCannotKnow(t *testing.T) {
	inFolder(t, map[string]string{"shop.yaml": shopManifests, "web.yaml": deploymentManifest("web", 1), "empty.yaml": ""})
	for line, want := range map[string]string{
		"post-render":               "give the release's namespace with -n",
		"post-render shop -n shop":  "takes no argument",
		"post-render -n shop":       "127.0.0.1:0",
		"post-render -f -":          "-f must name files",
		"post-render -f empty.yaml": "hold no document",
		"post-render -f web.yaml":   "no Styrmin deployment manifest",
	} {
		runCLI(t, renderedChart(1, 1), line).exits(1).prints("").says(want)
	}
	runCLI(t, renderedChart(1, 1)+"---\na: b: c\n", "post-render -f shop.yaml").exits(1).prints("").says("document 4: not valid YAML")
}

func TestInstallReplacesOnlyItsOwnFile(t *testing.T) {
	const foreign = "#!/bin/sh\necho mine\n"
	inFolder(t, map[string]string{"taken/kubectl_complete-styrmin": foreign})
	for range 2 {
		runCLI(t, "", "completion --install --bin-dir=free").exits(0).says("installed free")
	}
	runCLI(t, "", "completion --install --bin-dir=taken").exits(1).says("move it away")
	if text, err := os.ReadFile("taken/kubectl_complete-styrmin"); err != nil || string(text) != foreign {
		t.Errorf("the foreign file became %q, %v", text, err)
	}
	runCLI(t, "", "post-render --install --helm=./absent").exits(1).says("name the program with --helm")
}
