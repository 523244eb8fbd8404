package cmd

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
)

// deploymentManifest has its count on line 6.
func deploymentManifest(name string, replicas any) string {
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: %s
spec:
  replicas: %v
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 100m}}}]}
`, name, replicas)
}

const hpaManifest = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 8}
`

func TestCheckPassesSoundManifestsAndSkipsUnknownKinds(t *testing.T) {
	inFolder(t, map[string]string{"web.yaml": deploymentManifest("web", 3) + "---\napiVersion: example.com/v1\nkind: Widget\nspec: {replicas: many}\n"})
	runCLI(t, "", "check -f web.yaml --fail-on=warning").exits(0).says("checked 1 target: 0 errors, 0 warnings, 1 info; skipped 1 object (Widget)")
}

func TestCheckCrossChecksFilesAndGatesOnSeverity(t *testing.T) {
	inFolder(t, map[string]string{"m/web.yaml": deploymentManifest("web", 3), "m/scaling/hpa.yaml": hpaManifest})
	runCLI(t, "", "check -f m --fail-on=warning").exits(0).omits("HPA_")
	runCLI(t, "", "check -f m -R").exits(0).says("web.yaml:6: warning: HPA_REPLICAS_IN_MANIFEST", "0 errors, 1 warning")
	runCLI(t, "", "check -f m -R --fail-on=warning").exits(2)
	runCLI(t, hpaManifest, "check -f m/web.yaml -f - --fail-on=warning").exits(2)
	runCLI(t, "", "check -f m -R --fail-on=warning --allow=HPA_REPLICAS_IN_MANIFEST").exits(0).says("allowed: HPA_REPLICAS_IN_MANIFEST", "1 allowed")

	result := runCLI(t, "", "check -f m -R --fail-on=warning -o json").exits(2)
	list := result.list()
	finding := list.Items[0].Findings[0]
	result.expect(list.Outcome == api.OutcomeRefused && strings.HasSuffix(finding.File, "web.yaml") && finding.Line == 6, "want a refusal with its place")
}

func TestCheckAnnotationAllowsOnlyItsObjectAndItsCodes(t *testing.T) {
	inFolder(t, nil)
	annotated := func(codes string) string {
		return strings.Replace(deploymentManifest("web", 3), "  name: web\n", "  name: web\n  annotations: {kubectl-styrmin/allow: '"+codes+"'}\n", 1) + "---\n"
	}
	const line = "check -f - --fail-on=warning"
	runCLI(t, annotated("LARGE_CHANGE, HPA_REPLICAS_IN_MANIFEST")+hpaManifest, line).exits(0).says("allowed: HPA_REPLICAS_IN_MANIFEST")
	runCLI(t, annotated("LARGE_CHANGE")+hpaManifest, line).exits(2)
	other := deploymentManifest("api", 3) + "---\n" + strings.ReplaceAll(hpaManifest, "web", "api")
	runCLI(t, annotated("HPA_REPLICAS_IN_MANIFEST")+hpaManifest+"---\n"+other, line).exits(2).says("1 warning, 1 allowed")
}

func TestCheckNeverPassesWhatItDidNotRead(t *testing.T) {
	inFolder(t, map[string]string{"broken.yaml": deploymentManifest("web", 3) + "---\na: b: c\n", "empty/notes.txt": ""})
	for _, stdin := range []string{"", "# only a comment\n---\n"} {
		runCLI(t, stdin, "check -f -").exits(1).says("no document was given").omits("no findings")
	}
	runCLI(t, "", "check -f empty").exits(1).says("no document was given")
	runCLI(t, "", "check -f - --allow=NOT_CHECKED").exits(0)
	runCLI(t, "", "check -f broken.yaml --allow=NOT_CHECKED").exits(1).says("broken.yaml:12: document 2: not valid YAML")
	runCLI(t, "", "check -f absent.yaml").exits(1).prints("").says("does not exist")
	for _, line := range []string{"check", "check -f - --live"} {
		runCLI(t, deploymentManifest("web", 3), line).exits(1).prints("").says("127.0.0.1:0")
	}
	result := runCLI(t, "", "check -f broken.yaml -o json").exits(1)
	result.expect(result.list().Outcome == api.OutcomeFailed, "want the failure as JSON")
}

func TestCheckNamesAFieldOfTheWrongType(t *testing.T) {
	inFolder(t, nil)
	for _, count := range []string{`"3"`, "2.5", "2147483648", "5000000000", "hunter2", "[3]"} {
		runCLI(t, deploymentManifest("web", count), "check -f -").exits(2).omits("hunter2").
			says("stdin:6: error: VALIDATION_ERROR: deployment/web: document 1: spec.replicas must be a whole number")
	}
	runCLI(t, deploymentManifest("web", -1), "check -f -").exits(2).says("stdin:6: error: INVALID_REPLICA_COUNT")
}

func TestCheckValidatesTheKindsThatNoRuleReads(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [{port: %s}]\n"
	inFolder(t, map[string]string{
		"prod/service.yaml": fmt.Sprintf(service, "80"), "prod/kustomization.yaml": "patches: [{path: service.yaml}]\n",
	})
	runCLI(t, fmt.Sprintf(service, "80"), "check -f -").exits(0).omits("no document was given")
	runCLI(t, fmt.Sprintf(service, `"80"`), "check -f -").exits(2).says("stdin:5: error: VALIDATION_ERROR: service/web")
	runCLI(t, "", "check -f prod").exits(1).says("no document was given", "patches of kustomizations: prod/service.yaml")
}

func TestAUsersProfileSeesTheServicesOfTheManifests(t *testing.T) {
	const pool = "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: web}\nspec: {size: 1}\n"
	inFolder(t, map[string]string{"profiles/pool.yaml": `apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Pool.example.com
title: the pool operator
upstream: {repository: example.com/pools, version: v1}
related:
  services: {resource: Service}
counts:
- path: spec.size
  podLabels: {pool: web}
  rules:
  - when: count < 2 && related.services.size() > 0
    effect: Warns
    message: one member cannot keep the Service up
    remedy: {text: run two}
`})
	const check = "check -f - --profiles=profiles --fail-on=warning"
	runCLI(t, pool, check).exits(0)
	runCLI(t, pool+"---\napiVersion: v1\nkind: Service\nmetadata: {name: web}\n", check).exits(2).says("cannot keep the Service up")
}

func TestCheckTakesBase64OnSeveralLinesAsTheAPIServerDoes(t *testing.T) {
	const webhook = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingWebhookConfiguration\nmetadata: {name: w}\n" +
		"webhooks:\n- clientConfig:\n    caBundle: |\n      QUJD\n      %s\n"
	inFolder(t, nil)
	runCLI(t, fmt.Sprintf(webhook, "REVG"), "check -f -").exits(0)
	runCLI(t, fmt.Sprintf(webhook, "R!"), "check -f -").exits(2).says("VALIDATION_ERROR")
}

func TestCheckWarnsOfAnEmptyCount(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, deploymentManifest("web", ""), "check -f - --fail-on=warning").exits(2).says("stdin:6: warning: REPLICAS_EMPTY")
}

func TestCheckDoesNotPassOverAMisspeltWorkload(t *testing.T) {
	inFolder(t, nil)
	for _, slip := range [][3]string{
		{"kind: Deployment", "kind: deployment", "stdin:2: error: VALIDATION_ERROR"},
		{"apps/v1", "v1", "must be apps/v1"},
		{"apps/v1", "extensions/v1beta1", "must be apps/v1"},
		{"name: web", "name:", "metadata.name is missing"},
		{"replicas:", "replica:", "stdin:6: error: VALIDATION_ERROR: deployment/web: document 1: a Deployment has no field spec.replica"},
	} {
		runCLI(t, strings.Replace(deploymentManifest("web", 3), slip[0], slip[1], 1), "check -f -").exits(2).says(slip[2])
	}
	runCLI(t, strings.Replace(deploymentManifest("web", 3), "apps/v1", "example.com/v1", 1), "check -f -").exits(0)
}

func TestCheckJudgesEachDefinitionOfANameInItsOwnFile(t *testing.T) {
	sound, unsound := deploymentManifest("web", 3), deploymentManifest("web", -1)
	inFolder(t, map[string]string{"a.yaml": sound, "b.yaml": unsound, "c.yaml": sound, "d.yaml": unsound})
	runCLI(t, "", "check -f .").exits(2).says("b.yaml:6: error", "d.yaml:6: error", "checked 4 targets: 2 errors").omits("a.yaml", "c.yaml")
}

func TestCheckUsageErrors(t *testing.T) {
	inFolder(t, nil)
	for line, want := range map[string]string{
		"check --fail-on=info":    "--fail-on must be error or warning",
		"check --skip=a":          "leaves out files of -f",
		"check -f . --skip=[":     "syntax error in pattern",
		"check -f . -k .":         "-k cannot be used with -f",
		"check --live":            "give them with -f",
		"check -f - -A":           "cannot be used with manifests",
		"check deploy/web -f -":   "not both",
		"check --allow=NOT_ACODE": "not a finding code",
		"check -o table":          `unknown output format "table"`,
	} {
		runCLI(t, "", line).exits(1).prints("").says(want)
	}
}

func TestCheckSkipsWhatIsPlainlyNoManifestInAFolder(t *testing.T) {
	inFolder(t, map[string]string{
		"repo/app/web.yaml":             deploymentManifest("web", 3),
		"repo/app/kustomization.yaml":   "resources: [web.yaml]\n",
		"repo/app/patch.json":           `[{"op": "remove", "path": "/spec/replicas"}]`,
		"repo/templates/api.yaml":       deploymentManifest("api", 3),
		"repo/.gitlab-ci.yml":           "test: {script: !reference [.setup, script]}\n",
		"repo/.hidden/db.yaml":          deploymentManifest("db", -1),
		"repo/chart/Chart.yaml":         "apiVersion: v2\nname: shop\n",
		"repo/chart/values.yaml":        "kind: Deployment\nreplicas: 2\n",
		"repo/chart/templates/all.yaml": "{{- if .Values.on }}\n",
	})
	const line = "check -f repo -R --fail-on=warning"
	runCLI(t, "", line).exits(0).says("checked 2 targets: 0 errors, 0 warnings",
		"kustomization.yaml", "-k", "patch.json", ".gitlab-ci.yml", ".hidden", "Chart.yaml", "values.yaml", "helm template").omits("api.yaml")
	result := runCLI(t, "", line+" -o json").exits(0)
	result.expect(len(result.list().Findings) == 4, "want one finding for each reason to skip")

	runCLI(t, "", "check -f repo/.hidden").exits(2)
	runCLI(t, "", "check -f repo/chart/values.yaml").exits(1).says("apiVersion is missing")
	runCLI(t, "", "check -f repo/chart -R").exits(1).says("no document was given", "helm template")
	runCLI(t, "", "scale -f repo/app --replicas=1").exits(1).says("kustomization.yaml:1")
}

func TestCheckSkipsByPattern(t *testing.T) {
	inFolder(t, map[string]string{"web.yaml": deploymentManifest("web", 3), "env/dev/a.tpl.yaml": "kind: spec: c"})
	for _, pattern := range []string{"*.tpl.yaml", "dev", "env/*", "./env/", "dev/a.*"} {
		runCLI(t, "", "check -f . -R --skip="+pattern).exits(0).says("skipped what --skip matches: env", "checked 1 target")
	}
	for _, pattern := range []string{"de", "*.tpl", "prod/a.*"} {
		runCLI(t, "", "check -f . -R --skip="+pattern).exits(1).says("a.tpl.yaml:1: document 1: not valid YAML")
	}
}

func TestCheckGoesOnAfterABrokenManifest(t *testing.T) {
	sound := deploymentManifest("web", 3)
	inFolder(t, map[string]string{
		"a.yaml": "a: b: c\n---\n" + deploymentManifest("api", -1),
		"b.yaml": strings.Replace(sound, "apiVersion: apps/v1\n", "", 1),
		"c.yaml": "replicas: 2\n---\n" + hpaManifest,
		"d.yaml": sound + sound,
		"e.yaml": sound,
	})
	says := []string{
		"a.yaml:1: document 1: not valid YAML", "b.yaml:1: document 1: apiVersion is missing", "c.yaml:1: document 1",
		"d.yaml:11: document 1", "INVALID_REPLICA_COUNT", "HPA_REPLICAS_IN_MANIFEST",
	}
	runCLI(t, "", "check -f . --allow=NOT_CHECKED").exits(1).says(says...)
	runCLI(t, "", "check -f . -o json").exits(1).says(says...)
}

func TestCheckWarnsOfARepeatedKeyAndTakesTheLast(t *testing.T) {
	inFolder(t, map[string]string{"web.yaml": deploymentManifest("web", "-1\n  replicas: 3")})
	runCLI(t, "", "check -f web.yaml").exits(0).says("web.yaml:7: warning: VALIDATION_ERROR", "set on line 6", "checked 1 target")
	runCLI(t, "", "check -f web.yaml --fail-on=warning").exits(2)
	runCLI(t, "", "scale -f web.yaml --replicas=1").exits(1).says("set on line 6")
	runCLI(t, deploymentManifest("web", "3\n  <<: {replicas: 4}"), "check -f - --fail-on=warning").exits(0)
}

func TestKustomizeErrorsShowNoSecret(t *testing.T) {
	inFolder(t, map[string]string{"k/kustomization.yaml": "secretGenerator: [{name: db, literals: [password=hunter2, slip]}]"})
	for _, line := range []string{"check -k k", "check -k k -o json", "scale -k k --replicas=1", "scale -k k --replicas=1 -o json"} {
		runCLI(t, "", line).exits(1).says("invalid literal source").omits("hunter2")
	}
}

func TestCheckSkipsWhatADeployToolCompletesLater(t *testing.T) {
	const vpa = "apiVersion: autoscaling.k8s.io/v1\nkind: VerticalPodAutoscaler\nmetadata: {name: web}\n" +
		"spec: {targetRef: {kind: Deployment, name: web}, resourcePolicy: {containerPolicies: [{maxAllowed: {cpu: '{{ .cpu }}'}}]}}\n"
	inFolder(t, map[string]string{
		"base/api.yaml":           deploymentManifest("api", 3),
		"base/web.yaml":           deploymentManifest("web", "${WEB_REPLICAS:=2}"),
		"base/hpa.yaml":           hpaManifest,
		"base/vpa.yaml":           vpa,
		"base/job.yaml":           "{{ if .on }}\n" + deploymentManifest("job", "{{ .count }}") + "{{ end }}\n",
		"base/jinja.yaml":         deploymentManifest("db", "{{ count }}"),
		"base/notes.yaml":         "receivers:\n- a: b\n   c: d\n",
		"prod/api.yaml":           "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: api}\nspec: {replicas: -1}\n",
		"prod/kustomization.yaml": "resources: [../base]\npatches: [{path: api.yaml}]\n",
	})
	runCLI(t, "", "check -f . -R --fail-on=warning").exits(0).says("checked 2 targets", "skipped 5 files or folders and 2 objects",
		"filled in later: base/vpa.yaml:1, base/web.yaml:1", "rendered: base/jinja.yaml, base/job.yaml", "patches of kustomizations: prod/api.yaml")
	runCLI(t, "", "check -f prod/api.yaml").exits(2)
	runCLI(t, "", "check -f base/jinja.yaml").exits(1).says("render it first")
}

func TestCheckStillFailsOnAFaultBesideAPlaceholder(t *testing.T) {
	inFolder(t, map[string]string{
		"typed/web.yaml":  strings.Replace(deploymentManifest("web", "many"), "100m", "'${CPU}'", 1),
		"syntax/web.yaml": deploymentManifest("web", 3) + "  note: '{{ $labels.job }}'\n   stray: indent\n",
	})
	runCLI(t, "", "check -f typed").exits(2).says("spec.replicas must be a whole number")
	runCLI(t, "", "check -f syntax").exits(1).says("not valid YAML")
}

func TestNoTargetIsNoCleanBill(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: site}}", "check -f -").exits(0).
		says("checked 0 targets: no count was checked; skipped 1 object (HelmRelease)").omits("no findings")
}

func TestFailOnTakesCodes(t *testing.T) {
	inFolder(t, map[string]string{"web.yaml": deploymentManifest("web", 3) + "---\n" + hpaManifest, "bad.yaml": deploymentManifest("web", -1)})
	for flags, code := range map[string]int{
		"-f web.yaml --fail-on=hpa_replicas_in_manifest":                                  2,
		"-f web.yaml --fail-on=HPA_DUPLICATE":                                             0,
		"-f web.yaml --fail-on=warning,HPA_DUPLICATE":                                     2,
		"-f web.yaml --fail-on=warning --fail-on=error":                                   0,
		"-f web.yaml --fail-on=HPA_REPLICAS_IN_MANIFEST --allow=HPA_REPLICAS_IN_MANIFEST": 0,
		"-f bad.yaml --fail-on=HPA_DUPLICATE":                                             2,
		"-f web.yaml --fail-on=":                                                          1,
	} {
		runCLI(t, "", "check "+flags).exits(code)
	}
}

func TestGitHubAnnotationsKeepTextFromFilesInert(t *testing.T) {
	hostile := deploymentManifest("web", -1)
	inFolder(t, map[string]string{
		"sub/a,b:100%.yaml":       "# a comment\n" + strings.Replace(hostile, "name: web", `name: "web\n::error::forged %0A"`, 1),
		"sub/\n::warning::x.yaml": "kind: Deployment\nspec: [",
	})
	root, _ := os.Getwd()
	t.Setenv("GITHUB_WORKSPACE", root)
	t.Chdir("sub")
	result := runCLI(t, "", "check -f . -o github").exits(1).
		says("::error title=INVALID_REPLICA_COUNT,file=sub/a%2Cb%3A100%25.yaml,line=7::", `web\n::error::forged %250A`, "%0Aset a count")
	result.expect(strings.Count(result.stdout, "\n") == 3 && result.stderr == "", "want two annotations and the closing line, and nothing else")
}

// So many documents are decoded in batches and judged in shares.
func TestALargeInputKeepsItsOrderItsLinesAndItsCrossChecks(t *testing.T) {
	const apps = 8300
	var workloads, autoscalers strings.Builder
	for i := range apps {
		fmt.Fprintf(&workloads, "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: app-%[1]d}\nspec:\n  replicas: 2\n"+
			"  selector: {matchLabels: {app: app-%[1]d}}\n  template: {metadata: {labels: {app: app-%[1]d}}}\n", i)
	}
	for _, i := range []int{0, apps - 1} {
		fmt.Fprintf(&autoscalers, "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: app-%[1]d}, "+
			"spec: {maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app-%[1]d}}}\n", i)
	}
	inFolder(t, nil)
	runCLI(t, workloads.String()+autoscalers.String(), "check -f -").exits(0).says(
		"stdin:6: warning: HPA_REPLICAS_IN_MANIFEST: deployment/app-0:",
		fmt.Sprintf("stdin:%d: warning: HPA_REPLICAS_IN_MANIFEST: deployment/app-%d:", 8*apps-2, apps-1),
		fmt.Sprintf("checked %d targets: 0 errors, 2 warnings", apps))
}

func TestAGateThatCouldNeverFailIsRefused(t *testing.T) {
	inFolder(t, nil)
	runCLI(t, "", "check -f - --fail-on=DEPLOY_DROPS_PODS").exits(1).says("needs -f and --live")
	runCLI(t, "{apiVersion: v1, kind: Service, metadata: {name: web}}", "check -f - --fail-on=HPA_DUPLICATE").exits(0)
}
