package cmd

import (
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

func TestOutputFormats(t *testing.T) {
	inFolder(t, map[string]string{
		"m.yaml":   deploymentManifest("web", 3) + "---\n" + deploymentManifest("api", 0),
		"path":     "{.items[*].replicas.desired}",
		"template": "{{len .items}}",
		"columns":  "\uFEFFNAME  COUNT\r\ntarget.name  {.replicas.desired}\r\n",
	})
	for format, want := range map[string]string{
		"name":                                  "deployment.apps/web\ndeployment.apps/api\n",
		"jsonpath={.items[*].target.name}":      "web api",
		"jsonpath-file=path":                    "3 0",
		"jsonpath-as-json={.kind}":              "[\n    \"ReplicaReportList\"\n]\n",
		"go-template={{(index .items 0).kind}}": "ReplicaReport",
		"go-template-file=template":             "2",
		"custom-columns-file=columns":           "NAME  COUNT\nweb   3\napi   0\n",
		"custom-columns=N:.target.name,X:.x":    "N    X\nweb  <none>\napi  <none>\n",
	} {
		runCLI(t, "", "check -f m.yaml -o", format).exits(0).prints(want)
	}
	runCLI(t, "", "check -f m.yaml --template={{.kind}}").prints("ReplicaReportList")
	runCLI(t, "", "check -f m.yaml -o yaml").says("\nkind: ReplicaReportList\n", "findings: []", "desired: 0")
	runCLI(t, "", "check -f m.yaml -o kyaml").says(`kind: "ReplicaReportList",`)
}

func TestABadTemplateFailsBeforeAnyRequest(t *testing.T) {
	inFolder(t, map[string]string{"columns": "A B\n.a\n"})
	for _, format := range []string{
		"jsonpath={.a", "go-template={{", "jsonpath", "jsonpath-file=absent", "wide",
		"custom-columns", "custom-columns=A", "custom-columns=A:.a[", "custom-columns-file=columns",
	} {
		runCLI(t, "", "scale deploy/web --replicas=1 -o", format).exits(1).prints("").says("error: ").omits("127.0.0.1")
	}
}

func TestNamesAreThoseThatCommandsAccept(t *testing.T) {
	graph := api.Target{APIVersion: "nvidia.com/v1beta1", Kind: "DynamoGraphDeployment", Name: "llm", Display: "dynamographdeployment.nvidia/llm"}
	reports := []api.ReplicaReport{
		{Target: api.Target{APIVersion: "v1", Kind: "ReplicationController", Name: "old", Display: "replicationcontroller/old"}},
		{Target: graph},
		{Target: graph},
		{Target: api.Target{APIVersion: "styrmin/v1", Kind: "Deployment", Name: "shop", Display: "styrmin/shop"}},
		{Target: api.Target{Display: "deployment/absent"}, Outcome: api.OutcomeFailed},
		{Target: api.Target{Display: "deployment/refused"}, Outcome: api.OutcomeRefused, Written: api.WrittenNo},
	}
	reports[1].Target.Component, reports[2].Target.Component = "prefill", "decode"
	var out strings.Builder
	if err := printNames(&out, reports); err != nil || out.String() != "replicationcontroller/old\ndynamographdeployment.nvidia.com/llm\nstyrmin/shop\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
