package e2e

import (
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/faultproxy"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// deploytoolsChart writes a chart of one Deployment that is named after its release.
func deploytoolsChart(h *harness.H) {
	h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	h.WriteFile("chart/values.yaml", "{replicas: 2, password: hunter2}")
	h.WriteFile("chart/templates/web.yaml", strings.NewReplacer("NAME", "{{ .Release.Name }}", "replicas: 0", "replicas: {{ .Values.replicas }}").
		Replace(h.YAML(harness.Deployment("NAME", 0))))
}

func TestDeploytoolsTableFetchesOnlyTheReleasesThatItNeeds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		deploytoolsChart(h)
		h.Helm(3, "install three ./chart").Exits(0)
		h.Helm(3, "install single ./chart --set replicas=1").Exits(0)
		h.Helm(4, "install four ./chart").Exits(0)
		h.Helm(4, "install scaled ./chart").Exits(0)
		h.Helm(4, "upgrade scaled ./chart --set replicas=3").Exits(0)
		proxy, err := faultproxy.Start(h.Config)
		h.Must(err)
		h.Cleanup(proxy.Close)
		get := func() (result *harness.Result, secretReads []string) {
			proxy.Inject(func(faultproxy.Request) faultproxy.Fault { return nil })
			result = h.WithServer(proxy.URL).Styrmin("get -o json").Exits(0).Lacks("hunter2")
			for _, request := range proxy.Seen() {
				if strings.Contains(request.Line, "/secrets") {
					secretReads = append(secretReads, request.Line)
				}
			}
			return result, secretReads
		}

		result, reads := get()
		result.Expect(len(reads) == 0, "want no read of Secrets, have %q", reads).Contains("1 (chart)", "2 (chart)", "3 (chart)")

		h.Kubectl("scale deploy/scaled --replicas=4")
		result, reads = get()
		result.HasFinding("HELM_UPGRADE_CONFLICT", `conflict with "kubectl"`, "back to 3").
			Expect(len(reads) == 2 && strings.Contains(reads[1], "/secrets/sh.helm.release.v1.scaled.v2"), "want one list and one release, have %q", reads)
	}, harness.LocalOnly)
}

func TestDeploytoolsHelmRemediesWork(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		deploytoolsChart(h)
		h.Helm(4, "install web ./chart").Exits(0)
		remedy := h.Styrmin("scale deploy/web --replicas=5 --wait=false -o json").Exits(0).Finding("HELM_UPGRADE_CONFLICT").Remedy
		first, _, _ := strings.Cut(remedy, "\n")
		_, upgrade, _ := strings.Cut(first, ":  helm ")
		helm, err := testbed.Helm(h.Context(), 4)
		h.Must(err)
		h.Styrmin("post-render --install --helm", helm).Exits(0)
		h.Helm(4, strings.Replace(upgrade, "...", "./chart", 1)).Exits(0)
		h.WantReplicas("deploy/web", 5)

		h.Styrmin("scale deploy/web --replicas=6 --wait=false -o json").Exits(0).Verdict(api.VerdictUntilNextDeploy)
		h.Helm(4, "upgrade web ./chart --set replicas=6").Exits(0)
		h.Styrmin("explain deploy/web -o json").Verdict(api.VerdictHolds).LacksFinding("HELM_UPGRADE_CONFLICT")

		// The field is shared now, so a change of the chart's count has to be forced.
		h.Helm(4, "upgrade web ./chart --set replicas=3").Exits(1).StderrContains(`conflict with "styrmin"`)
		h.Helm(4, "upgrade web ./chart --set replicas=3 --force-conflicts").Exits(0)
		h.WantReplicas("deploy/web", 3)
	})
}
