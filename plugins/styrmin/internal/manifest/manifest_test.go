package manifest

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

func document(t *testing.T, text string) *framework.Document {
	t.Helper()
	content := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &content.Object); err != nil {
		t.Fatal(err)
	}
	return &framework.Document{
		Content: content, File: "f.yml", Index: 2,
		Line: func(...string) int { return 1 }, Keys: func(...string) []string { return nil },
	}
}

func expect(t *testing.T, input string, problems []api.Finding, want string) {
	t.Helper()
	if want == "" && len(problems) == 0 || len(problems) == 1 && want != "" && strings.HasPrefix(problems[0].Message, "f.yml, document 2: "+want) {
		return
	}
	t.Errorf("%s: got %v, want %q", input, problems, want)
}

func TestDriverProblemsNameTheirField(t *testing.T) {
	const label = "identifier: {label: {tier: web}}"
	for component, want := range map[string]string{
		"count: 3, cpu: 4, " + label:                "",
		"singleton: true, replicas: 1, " + label:    "",
		"singleton: true, replicas: 2, " + label:    "spec.components.web: is a singleton",
		"replicas: 0, " + label:                     "spec.components.web: has replicas 0",
		"replicas: '3', " + label:                   "spec.components.web.replicas: must be a whole number, not a string",
		"replicas: true, " + label:                  "spec.components.web.replicas: must be a whole number, not a boolean",
		"replicas: 2.5, " + label:                   "spec.components.web.replicas: 2.5 is not",
		"replicas: 2147483648, " + label:            "spec.components.web.replicas: 2147483648 is not",
		"singleton: 'true', " + label:               "spec.components.web.singleton: must be true or false",
		"replicas: 2":                               "spec.components.web.identifier.label: is required",
		"identifier: {label: {}}":                   "spec.components.web.identifier.label: needs a label",
		"identifier: {label: {tier: 3}}":            "spec.components.web.identifier.label.tier: must be a string",
		"identifier: {label: {tier: 'a,other=b'}} ": "spec.components.web.identifier.label.tier: is not a Kubernetes label",
	} {
		text := "metadata: {name: acme/shop}\nspec: {version: '3', supported_versions: '>=2', components: {web: {" + component + "}}}"
		expect(t, component, ReadDriver(document(t, text)).Problems, want)
	}
	for spec, want := range map[string]string{
		"version: '3', supported_versions: '', container_overrides: []": "",
		"version: 3, supported_versions: '>=2'":                         "spec.version: must be a string",
		"version: '3', supported_versions: two":                         "spec.supported_versions: \"two\" is not a PEP 440 range",
		"version: '3', supported_versions: '>=2', component: 1":         "spec.component: is not a field",
	} {
		expect(t, spec, ReadDriver(document(t, "metadata: {name: shop}\nspec: {"+spec+"}")).Problems, want)
	}
}

func readDeployment(t *testing.T, spec string) Deployment {
	t.Helper()
	return ReadDeployment(document(t, "metadata: {name: eu}\nspec: {driver: shop, "+spec+"}"), func(string) string { return "" })
}

func TestDeploymentProblemsNameTheirField(t *testing.T) {
	for spec, want := range map[string]string{
		"environment: prod":   "spec.version: is required, here or in STYRMIN_VERSION",
		"version: 2.10":       "spec.version: must be a string",
		"version: latest":     "spec.version: \"latest\" is not a PEP 440 version",
		"version: '2', v: {}": "spec.v: is not a field",
		"version: '2', config: {components: {web: {replicas: 3}}}":      "spec.config.components: must be a list",
		"version: '2', config: {component: []}":                         "spec.config.component: is not a field",
		"version: '2', config: {components: [{name: web, replica: 3}]}": "spec.config.components.0.replica: is not a field",
		"version: '2', config: {components: [{replicas: 3}]}":           "spec.config.components.0.name: is required",
		"version: '2', config: {components: [{name: web, image: x}]}":   "",
	} {
		expect(t, spec, readDeployment(t, spec).Problems, want)
	}
}

func TestOnlyAConfigWithContentReplacesTheStoredOne(t *testing.T) {
	for config, want := range map[string]bool{
		"null": false, "{}": false, "{components: null}": false, "{service_name_overrides: []}": false,
		"{components: []}": true, "{envVars: []}": true,
	} {
		if got := readDeployment(t, "version: '2', config: "+config).Replaces; got != want {
			t.Errorf("config %s replaces: %t", config, got)
		}
	}
}

func TestVariablesComeBeforeTheFile(t *testing.T) {
	variables := map[string]string{"STYRMIN_NAME": "us", "STYRMIN_VERSION": "3.1"}
	got := ReadDeployment(document(t, "spec: {driver: shop, version: '2'}"), func(name string) string { return variables[name] })
	if got.Name != "us" || got.Version != "3.1" || len(got.Problems) > 0 {
		t.Errorf("got %+v", got)
	}
}
