package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// deployer renders and deploys a chart of the test's own, as one tool does. Force passes a conflict.
type deployer struct {
	name   string
	deploy func(h *harness.H, force bool) *harness.Result
}

func forced(force bool) (flags []string) {
	if force {
		flags = append(flags, "--force-conflicts")
	}
	return flags
}

var deployers = []deployer{
	{"kubectl", func(h *harness.H, _ bool) *harness.Result { return h.TryKubectl("apply -f chart/templates") }},
	{"server-side", func(h *harness.H, force bool) *harness.Result {
		return h.TryKubectl("apply --server-side -f chart/templates", forced(force)...)
	}},
	{"Helm 3", func(h *harness.H, _ bool) *harness.Result { return h.Helm(3, "upgrade --install shop ./chart") }},
	{"Helm 4", func(h *harness.H, force bool) *harness.Result {
		return h.Helm(4, "upgrade --install shop ./chart", forced(force)...)
	}},
}

// gateThenDeploy checks new manifests, deploys them, and holds each count that the check gave against the cluster.
func (d deployer) gateThenDeploy(h *harness.H, objects ...any) *harness.Result {
	h.WriteFile("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	h.WriteFile("chart/templates/all.yaml", "---\n"+h.YAML(objects...))
	checked := h.Styrmin("check -f chart/templates --live -o json")
	conflicts := strings.Contains(checked.Stdout, "the deploy fails on a conflict")
	deployed := d.deploy(h, false)
	if deployed.Expect(conflicts == (deployed.ExitCode != 0), "the check foretold a conflict: %t", conflicts); conflicts {
		d.deploy(h, true).Exits(0)
	}
	for _, item := range checked.List().Items {
		if item.Target.Kind == "Deployment" && item.Source.Type != api.SourceAutoscaler {
			h.WantReplicas(item.Target.Display, int(*item.Replicas.Requested))
		}
	}
	return checked
}

func countless(name string) *appsv1.Deployment {
	deployment := harness.Deployment(name, 0, harness.CPURequest)
	deployment.Spec.Replicas = nil
	return deployment
}

func TestTheGateSaysWhatADeployDoes(t *testing.T) {
	const drops, undoes = "DEPLOY_DROPS_PODS", "DEPLOY_UNDOES_CHANGE"
	web := func(count int32) *appsv1.Deployment { return harness.Deployment("web", count, harness.CPURequest) }
	for _, d := range deployers {
		t.Run(d.name+"/counts", func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				d.gateThenDeploy(h, web(4)).Healthy()
				d.gateThenDeploy(h, web(3)).Healthy()
				d.gateThenDeploy(h, countless("web")).HasFinding(drops, "from 3 to its default of 1")
				h.Styrmin("scale deploy/web --replicas=5 --wait=false").Exits(0)
				d.gateThenDeploy(h, countless("web")).LacksFinding(drops, undoes)
				d.gateThenDeploy(h, web(5)).LacksFinding(drops, undoes)
				h.Styrmin("scale deploy/web --replicas=9 --wait=false --change=INC-1").Exits(0)
				d.gateThenDeploy(h, web(3)).HasFinding(undoes, "from 9 to 3", "INC-1").LacksFinding(drops)
				h.Styrmin("changes --change=INC-1").Contains("lost")
				d.gateThenDeploy(h, web(0)).HasFinding(drops, "stops it").LacksFinding(undoes)
			})
		})
		t.Run(d.name+"/stops and bounds", func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				const hpa = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: api},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}, minReplicas: %d, maxReplicas: 9}}`
				const job = `{apiVersion: batch/v1, kind: CronJob, metadata: {name: report}, spec: {schedule: "0 0 1 1 *", suspend: false,
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}}}}`
				d.gateThenDeploy(h, web(2), countless("api"), fmt.Sprintf(hpa, 1), job)
				h.Styrmin("scale deploy/api --replicas=4 --autoscaler=floor --wait=false --change=floor").Exits(0)
				d.gateThenDeploy(h, web(2), countless("api"), fmt.Sprintf(hpa, 4), job).LacksFinding(undoes)
				h.Styrmin("scale deploy/api --replicas=5 --autoscaler=floor --wait=false --change=floor").Exits(0)
				h.Styrmin("scale deploy/web cronjob/report --stop --wait=false --change=night").Exits(0)

				d.gateThenDeploy(h, web(2), countless("api"), fmt.Sprintf(hpa, 2), job).
					HasFinding(undoes, "minReplicas of hpa/api from 5 to 2", "floor").
					HasFinding(undoes, "from 0 to 2", "night").HasFinding(undoes, "suspend to false")
				h.WaitField("hpa/api", ".spec.minReplicas", "2")
				h.WaitField("cronjob/report", ".spec.suspend", "false")
			})
		})
		t.Run(d.name+"/quota", func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				sized := func(name string, count int32, cpu string) *appsv1.Deployment {
					return harness.Deployment(name, count, harness.Requests(cpu, "16Mi"))
				}
				h.Apply(roomQuota("1"))
				d.gateThenDeploy(h, sized("web", 2, "10m")).Exits(0)
				h.WaitField("resourcequota/compute", `.status.used.requests\.cpu`, "20m")
				for says, objects := range map[string][]any{
					"2 targets of these manifests together need 1200m": {sized("a", 1, "600m"), sized("b", 1, "600m")},
					"deployment/web needs 2680m more":                  {sized("web", 3, "900m")},
				} {
					h.WithStdin(h.YAML(objects...)).Styrmin("check -f - --live -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", says)
				}
				d.gateThenDeploy(h, sized("web", 2, "300m")).Exits(0).LacksFinding("QUOTA_EXCEEDED")
				h.Styrmin("wait deploy/web").Exits(0)
				h.WaitField("resourcequota/compute", `.status.used.requests\.cpu`, "600m")
				d.gateThenDeploy(h, sized("web", 2, "600m")).Exits(2).HasFinding("QUOTA_EXCEEDED")
				h.Until(func() error { return h.Kubectl("get events").Has("exceeded quota") })
			})
		})
	}
}

func TestTheGateKnowsThatAHoldOutlastsTheSync(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		newGitopsApps(h).deploy(h, "web")
		gate := h.WithStdin(h.YAML(harness.Deployment("web", 2)))
		h.Styrmin("scale deploy/web --replicas=4 --wait=false --allow=GITOPS_WILL_REVERT").Exits(0)
		gate.Styrmin("check -f - --live --fail-on=DEPLOY_UNDOES_CHANGE").Exits(2).Matches(`deployment/web +4 +2\n`)
		h.Styrmin(gitopsHold).Exits(0)
		gate.Styrmin("check -f - --live --fail-on=DEPLOY_UNDOES_CHANGE").Exits(0).Lacks("AFTER THE DEPLOY")
	})
}

func TestSARIFFitsItsSchema(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		module, err := testbed.Upstream(h.Context(), "sarif", "github.com/securego/gosec/v2")
		h.Must(err)
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema, err := compiler.Compile(filepath.Join(module, "report", "sarif", "testdata", "sarif-schema-2.1.0.json"))
		h.Must(err)
		h.Apply(harness.Deployment("web", 1), checkedHPA("lost", "nothing"))
		h.WriteFile("repo/my app#1.yaml", h.YAML(harness.Deployment("web", 2), checkedHPA("web", "web")))
		h.WriteFile("repo/values.yaml", "replicas: 2")
		h.WriteFile("broken.yaml", "kind: Deployment\nspec: [")
		for command, want := range map[string]string{
			"check -f repo": `"uri": "repo/my%20app%231.yaml"`, "check -f repo --live --allow=HPA_REPLICAS_IN_MANIFEST": "suppressions",
			"check -f repo -f broken.yaml": `"executionSuccessful": false`, "check": "hpa/lost", "check -f nowhere": "does not exist",
		} {
			result := h.Styrmin(command + " -o sarif").Contains(want)
			log, err := jsonschema.UnmarshalJSON(strings.NewReader(result.Stdout))
			if err == nil {
				err = schema.Validate(log)
			}
			result.Expect(err == nil, "not SARIF 2.1.0: %v", err)
		}
	})
}
