package forecast

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// argo is an installation of Argo CD with one Application. Its text fields are entries of a YAML flow mapping or list.
type argo struct {
	manifest  manifest
	automated string
	options   string
	ignore    string
	settings  string
}

const (
	selfHeal       = "automated: {selfHeal: true},"
	respect        = "RespectIgnoreDifferences=true"
	serverSide     = "ServerSideApply=true"
	ignoreReplicas = "{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}"
	byLabel        = "application.resourceTrackingMethod: label"
	untilUndone    = "until it is undone"
	systemIgnore   = `"jsonPointers: [/spec/replicas]"`
)

func argoSituations() group {
	healing := func(m manifest, options, ignore, settings string) arranger {
		return argo{manifest: m, automated: selfHeal, options: options, ignore: ignore, settings: settings}.arrange
	}
	rule := func(entry string) arranger {
		return healing(declares, respect, "{group: apps, kind: Deployment, "+entry+"}", "")
	}
	system := func(entry string) arranger { return healing(declares, respect, "", entry) }
	reverting := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: then(arrange, racing), verdict: reverts, finding: willRevert}
	}
	waiting := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: arrange, verdict: untilDeploy, finding: willRevert}
	}
	holding := func(name string, arrange arranger) situation {
		return situation{name: name, arrange: arrange, verdict: holds}
	}
	return group{"Argo CD", []situation{
		reverting("self-heal", healing(declares, "", "", "")),
		reverting("self-heal, tracking by label", system(byLabel)),
		reverting("self-heal, tracking by a label of another name", system(byLabel+", application.instanceLabelKey: example.com/app")),
		reverting("self-heal, tracking by annotation and label", system("application.resourceTrackingMethod: annotation+label")),
		reverting("self-heal, server-side apply", healing(declares, serverSide, "", "")),
		reverting("self-heal, a custom resource", healing(widget, "", "", "")),
		reverting("self-heal, a stop", then(healing(declares, "", "", ""), with("--stop", "0"))),
		reverting("self-heal, a pin on its HPA", then(healing(autoscaled, "", "", ""), pinned)),
		holding("self-heal, the manifest leaves the count out", healing(omits, "", "", "")),
		holding("self-heal, server-side apply, the manifest leaves the count out", healing(omits, serverSide, "", "")),
		{name: "self-heal, `Replace=true`, a count of 1 that may be the default", arrange: healing(omits, "Replace=true", "", ""), verdict: unknown, truth: untilDeploy},
		waiting("manual sync, `Replace=true`, the manifest leaves the count out", argo{manifest: omits, options: "Replace=true"}.arrange),
		holding("self-heal, held by the finding's command", then(healing(declares, "", "", ""), followRemedy(untilUndone))),
		holding("self-heal, held, a custom resource", then(healing(widget, "", "", ""), with("--replicas=5 --hold", "5"))),
		holding("self-heal, held, `Replace=true`", then(healing(declares, "Replace=true", "", ""), with("--replicas=5 --hold", "5"))),
		reverting("automated without self-heal, after a commit that changed nothing here", then(argo{manifest: declares, automated: "automated: {},"}.arrange, afterIdleCommit)),
		waiting("automated without self-heal", argo{manifest: declares, automated: "automated: {},"}.arrange),
		waiting("self-heal with `automated.enabled: false`", argo{manifest: declares, automated: "automated: {selfHeal: true, enabled: false},"}.arrange),
		waiting("manual sync", argo{manifest: declares}.arrange),
		waiting("manual sync, server-side apply", argo{manifest: declares, options: serverSide}.arrange),
		waiting("manual sync, a pin on its HPA", then(argo{manifest: autoscaled}.arrange, pinned)),
		waiting("`jsonPointers` without `RespectIgnoreDifferences`", healing(declares, "", ignoreReplicas, "")),
		holding("`jsonPointers`, respected", rule("jsonPointers: [/spec/replicas]")),
		holding("`jsonPointers`, respected, server-side apply", healing(declares, respect+","+serverSide, ignoreReplicas, "")),
		holding("`jsonPointers` with globs, respected", healing(declares, respect, `{group: "*", kind: "{Deployment,StatefulSet}", jsonPointers: [/spec/replicas]}`, "")),
		reverting("`jsonPointers` without a `group`", healing(declares, respect, "{kind: Deployment, jsonPointers: [/spec/replicas]}", "")),
		reverting("`jsonPointers` for another name", rule("name: api, jsonPointers: [/spec/replicas]")),
		holding("`jqPathExpressions`, respected", rule("jqPathExpressions: [.spec.replicas]")),
		reverting("`jqPathExpressions` for another field", rule(`jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "x")']`)),
		{name: "`jqPathExpressions` with a condition", arrange: rule(`jqPathExpressions: ['select(.metadata.name == "web") | .spec.replicas']`), verdict: unknown, truth: holds},
		reverting("`managedFieldsManagers` trusts only `kube-controller-manager`", rule("managedFieldsManagers: [kube-controller-manager]")),
		holding("`managedFieldsManagers` trusts `styrmin`, respected", rule("managedFieldsManagers: [styrmin]")),
		reverting("`managedFieldsManagers` trusts `styrmin`, scaled to zero", then(rule("managedFieldsManagers: [styrmin]"), with("--replicas=0", "0"))),
		holding("argocd-cm ignores the count of Deployments, respected", system("resource.customizations.ignoreDifferences.apps_Deployment: "+systemIgnore)),
		holding("argocd-cm ignores the count of all kinds, respected", system("resource.customizations.ignoreDifferences.all: "+systemIgnore)),
		holding("argocd-cm ignores it in the older `resource.customizations`, respected",
			system(`resource.customizations: '{apps/Deployment: {ignoreDifferences: `+systemIgnore+`}}'`)),
		{name: "the user may not read the Application", arrange: then(then(healing(declares, "", "", ""), asViewer), racing), verdict: unknown, truth: reverts},
	}}
}

func racing(_ *harness.H, c scene) scene {
	c.racing = true
	return c
}

// afterIdleCommit gives the source a new revision with the same objects, which leaves the Application in sync with no sync.
func afterIdleCommit(h *harness.H, c scene) scene {
	h.WriteFile("source.json", strings.Join(declares.documents(h), "\n")+"\n")
	c.idle()
	return c
}

// followRemedy pastes the command that GITOPS_WILL_REVERT gives for a purpose.
func followRemedy(purpose string) func(*harness.H, scene) scene {
	return func(h *harness.H, c scene) scene {
		finding := h.Styrmin("explain deploy/web --replicas=5 -o json").Finding(willRevert, purpose)
		for line := range strings.Lines(finding.Remedy) {
			if what, command, _ := strings.Cut(line, ":  "); strings.Contains(what, purpose) {
				h.Shell(strings.TrimSpace(command) + " --wait=false").Exits(0)
			}
		}
		return c
	}
}

// arrange runs a controller for this test alone, so that its argocd-cm is the test's too.
func (a argo) arrange(h *harness.H) scene {
	app := application{H: h.NewNamespace(), name: "applications.argoproj.io/" + h.Namespace}
	publish := func(m manifest) string { return h.WriteFile("source.json", strings.Join(m.documents(h), "\n")) }
	app.Apply(a.objects(h.Namespace, publish(a.manifest))...)
	startArgoCD(app.H)
	automated := a.automated != "" && !strings.Contains(a.automated, "enabled: false")
	sync := func() bool {
		if app.refresh(); !automated {
			app.Kubectl("patch --type=merge", app.name, "-p", `{"operation": {"sync": {"syncOptions": [`+quoted(a.options)+`]}}}`)
		}
		app.awaitSync()
		return app.Field(app.name, ".status.operationState.phase") == "Succeeded"
	}
	if !sync() {
		h.Fatalf("the first sync failed: %s", app.Field(app.name, ".status.operationState.message"))
	}
	return scene{target: a.manifest.target(), idle: app.refresh, deploy: func() bool {
		a.manifest.revision++
		publish(a.manifest)
		return sync()
	}}
}

func quoted(list string) string {
	if list == "" {
		return ""
	}
	return `"` + strings.ReplaceAll(list, ",", `","`) + `"`
}

// build leaves a controller unoptimised, which halves the time that it takes.
func build(h *harness.H, module, pkg string) string {
	program, err := testbed.Controller(h.Context(), module, pkg, testbed.Unoptimised)
	h.Must(err)
	return program
}

func startArgoCD(h *harness.H) {
	logOnFailure(h, h.Start(calledAs(h, build(h, "argocd", "."), "argocd-application-controller"), h.Namespace))
}

func argoInstallation(settings string) []any {
	const partOf = "labels: {app.kubernetes.io/part-of: argocd}"
	const watched = `resource.inclusions: '[{apiGroups: [apps, autoscaling, batch, forecast.example.com, argoproj.io],
	  kinds: [CronJob, Deployment, HorizontalPodAutoscaler, Widget, Application, ApplicationSet], clusters: ["*"]}]'`
	return []any{
		fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, %s}, data: {%s, %s}}`, partOf, watched, cmp.Or(settings, "unused: none")),
		fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret, %s}, stringData: {server.secretkey: unused}}`, partOf),
		`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default},
		  spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}]}}`,
	}
}

func (a argo) objects(namespace, source string) []any {
	return append(argoInstallation(a.settings),
		fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %[1]s}, spec: {
		  project: default, source: {repoURL: "file:///unused", path: %[2]q}, destination: {server: "https://kubernetes.default.svc", namespace: %[1]s},
		  syncPolicy: {%[3]s syncOptions: [%[4]s]}, ignoreDifferences: [%[5]s]}}`, namespace, source, a.automated, a.options, a.ignore))
}

// application is a handle on the namespace of Argo CD.
type application struct {
	*harness.H
	name string
}

// refresh has the controller compare the Application, and waits for any sync that it starts.
func (a application) refresh() {
	a.Kubectl("annotate --overwrite", a.name, "argocd.argoproj.io/refresh=hard")
	a.Eventually("Argo CD to come to rest", func() bool {
		busy := a.Field(a.name, `.metadata.annotations.argocd\.argoproj\.io/refresh}{.operation}{.status.operationState.phase`)
		return busy == "" || busy == "Succeeded" || busy == "Failed" || busy == "Error"
	})
}

// awaitSync waits until a sync of the present revision has ended.
func (a application) awaitSync() {
	a.Eventually("the revision to be synced", func() bool {
		a.refresh()
		revisions := strings.Fields(a.Field(a.name, ".status.sync.revision} {.status.operationState.syncResult.revision"))
		return len(revisions) == 2 && revisions[0] == revisions[1]
	})
}

// calledAs gives a program the name that it has in production, from which the API server derives its field manager.
func calledAs(h *harness.H, program, name string) string {
	link := filepath.Join(h.BinDir(), name)
	h.Must(os.Symlink(program, link))
	return link
}

func logOnFailure(h *harness.H, controller *harness.Process) {
	h.Cleanup(func() {
		if output := controller.Output(); h.Failed() {
			h.Logf("the controller's log ends:\n%s", output[max(0, len(output)-3000):])
		}
	})
}
