package forecast

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

const createNamespace = "CreateNamespace=true"

func argoProofs() []holdProof {
	return []holdProof{
		{name: "Application", arrange: lineage{automated: selfHeal}.arrange},
		{name: "Application that applies server-side", arrange: lineage{automated: selfHeal, options: serverSide}.arrange},
		{name: "Application without self-heal", arrange: lineage{automated: "automated: {},"}.arrange, lenient: true},
		{name: "app of apps", arrange: lineage{automated: selfHeal, options: createNamespace, parent: true}.arrange},
		{name: "app of apps that declares neither list", arrange: lineage{automated: selfHeal, parent: true}.arrange},
		{name: "app of apps that applies server-side", arrange: lineage{automated: selfHeal, options: serverSide, parent: true, parentOptions: serverSide}.arrange},
		{name: "app of apps that replaces", arrange: lineage{automated: selfHeal, parent: true, parentOptions: "Replace=true"}.arrange},
		{name: "app of apps that tracks by label", arrange: lineage{automated: selfHeal, options: createNamespace, parent: true, settings: byLabel}.arrange},
		{name: "app of apps that deploys itself", arrange: lineage{automated: selfHeal, options: createNamespace, parent: true, parentOptions: createNamespace, recursive: true}.arrange},
		{name: "ApplicationSet", arrange: lineage{generated: true}.arrange},
		{name: "ApplicationSet in an app of apps", arrange: lineage{generated: true, parent: true}.arrange},
		{name: "Application in a Kustomization", arrange: lineage{automated: selfHeal, options: createNamespace, underFlux: true}.arrange},
	}
}

// lineage is an Application, and what deploys it.
type lineage struct {
	automated, options, settings string
	// generated has an ApplicationSet make it, beside one that syncs by hand.
	generated bool
	// parent has an Application deploy that, and with recursive itself too. UnderFlux has a Kustomization do so.
	parent, recursive, underFlux bool
	parentOptions                string
}

// argoEstate is a lineage in a cluster.
type argoEstate struct {
	lineage
	home      *harness.H
	app, root application
	set       string
	workloads []string
	number    int
	source    string
	flux      *fluxSource
}

func (l lineage) arrange(h *harness.H, objects []string) estate {
	home := h.NewNamespace()
	e := &argoEstate{lineage: l, home: home, workloads: objects, set: "applicationsets.argoproj.io/all"}
	e.app = application{home, "applications.argoproj.io/" + home.Namespace}
	e.root = application{home, e.app.name + "-root"}
	e.source = home.WriteFile("source.json", strings.Join(objects, "\n"))
	home.Apply(argoInstallation(l.settings)...)
	forsake(home, "applications.argoproj.io")
	startArgoCD(home.WithEnv("APPLICATION_SETS=" + map[bool]string{true: "on"}[l.generated]))
	result := estate{home: home, edited: []string{e.app.name}, deploy: e.deploy, commit: e.commit, idle: e.idle}
	switch {
	case l.parent:
		e.publishParent()
		home.Apply(e.rootApplication())
		if l.options != "" || l.parentOptions != "" || l.generated {
			result.edited = append(result.edited, e.root.name)
		} else {
			result.spared = append(result.spared, e.root.name)
		}
	case l.underFlux:
		startKustomizeController(home)
		e.flux = newKustomization(home, "apps", "interval: 1h")
		e.publishParent()
		result.edited = append(result.edited, kustomizationName)
	default:
		home.Apply(e.child())
	}
	if l.generated {
		result.edited, result.spared = append(result.edited, e.set), append(result.spared, e.app.name+"-manual")
		home.WaitField(e.app.name+"-manual", ".kind", "Application")
	}
	home.WaitField(e.app.name, ".status.operationState.phase", "Succeeded")
	return result
}

func (e *argoEstate) spec(source, automated, options string) string {
	if options != "" {
		options = "syncOptions: [" + options + "]"
	}
	policy := ""
	if automated+options != "" {
		policy = "syncPolicy: {" + automated + options + "},"
	}
	return fmt.Sprintf(`{project: default, source: {repoURL: "file:///unused", path: %q}, %s info: [{name: commit, value: "%d"}],
	  destination: {server: "https://kubernetes.default.svc", namespace: %s}}`, source, policy, e.number, e.home.Namespace)
}

// child is the Application, or its set. That sets the policy in templatePatch, as Argo CD's manual does, and declares the list that a hold edits.
func (e *argoEstate) child() string {
	name := e.home.Namespace
	if !e.generated {
		return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %[1]s, namespace: %[1]s}, spec: %s}`,
			name, e.spec(e.source, e.automated, e.options))
	}
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: all, namespace: %[1]s}, spec: {
	  goTemplate: true, ignoreApplicationDifferences: [{jsonPointers: [/spec/revisionHistoryLimit]}],
	  generators: [{list: {elements: [{name: %[1]s, source: %[2]q, auto: true}, {name: %[1]s-manual, source: %[3]q, auto: false}]}}],
	  template: {metadata: {name: "{{.name}}"}, spec: %[4]s},
	  templatePatch: "{{if .auto}}spec: {syncPolicy: {automated: {selfHeal: true} } }{{else}}spec: {}{{end}}"}}`,
		name, e.source, e.home.WriteFile("empty.json", ""), e.spec("{{.source}}", "", ""))
}

func (e *argoEstate) rootApplication() string {
	return fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %[1]s-root, namespace: %[1]s}, spec: %s}`,
		e.home.Namespace, e.spec(e.home.Home+"/root.json", selfHeal, e.parentOptions))
}

func (e *argoEstate) publishParent() {
	objects := []string{asJSON(e.home, e.child())}
	if e.recursive {
		objects = append(objects, asJSON(e.home, e.rootApplication()))
	}
	if e.flux != nil {
		e.flux.deploy(objects)
	} else {
		e.home.WriteFile("root.json", strings.Join(objects, "\n"))
	}
}

func (e *argoEstate) idle() {
	if e.parent {
		e.root.refresh()
	}
	if e.flux != nil {
		e.flux.reconcile()
	}
	if e.generated {
		e.home.Kubectl("annotate", e.set, "argocd.argoproj.io/application-set-refresh=true")
		e.home.WaitField(e.set, `.metadata.annotations.argocd\.argoproj\.io/application-set-refresh`, "")
	}
	e.app.refresh()
}

func (e *argoEstate) publish() {
	e.home.WriteFile("source.json", strings.Join(e.workloads, "\n")+strings.Repeat("\n", e.number))
}

func (e *argoEstate) deploy(objects []string) {
	e.workloads = objects
	e.publish()
	e.app.awaitSync()
}

func (e *argoEstate) commit(number int) {
	e.number = number
	e.publish()
	switch {
	case e.parent || e.flux != nil:
		e.publishParent()
	case e.generated:
		e.home.Kubectl("patch --type=merge", e.set, "-p", fmt.Sprintf(`{"spec": {"template": {"spec": {"info": [{"name": "commit", "value": "%d"}]}}}}`, number))
	default:
		e.idle()
		return
	}
	e.home.Eventually("the parent to deploy the Application", func() bool {
		e.idle()
		return e.home.Field(e.app.name, ".spec.info[0].value") == fmt.Sprint(number)
	})
}

func TestApplyingTheSetEndsAHoldAsTheOutputSaid(t *testing.T) {
	needsAll(t)
	harness.Run(t, func(h *harness.H) {
		e := lineage{generated: true}.arrange(h, declares.documents(h))
		const set = "applicationsets.argoproj.io/all"
		e.idle()
		manifest, before := e.home.Kubectl("apply view-last-applied", set).Stdout, e.states(e.edited)
		h.Styrmin("scale deploy/web --replicas=5 --hold --change=incident --wait=false").Exits(0).
			Contains("the next kubectl apply of applicationset/all itself would undo its edit")

		e.home.WithStdin(manifest).Kubectl("apply -f -")
		h.Eventually("the count to be undone", func() bool {
			e.idle()
			return h.Field("deploy/web", ".spec.replicas") == "3"
		})
		h.Styrmin("check -o json").HasFinding("HOLD_LOST")
		h.Styrmin("undo incident --wait=false").Exits(0)
		e.idle()
		wantSame(h, "after the undo", before, e.states(e.edited))
	}, harness.LocalOnly)
}
