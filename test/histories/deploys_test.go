package histories

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// tool is what deploys the apps of a history.
type tool string

const (
	helm3             tool = "Helm 3"
	helm4ServerSide   tool = "Helm 4, server-side"
	helm4ClientSide   tool = "Helm 4, client-side"
	helm3And4         tool = "Helm 3 and 4 in turn, client-side"
	kubectlClientSide tool = "kubectl apply"
	kubectlServerSide tool = "kubectl apply --server-side"
	kubectlCreate     tool = "kubectl create, so nothing is declared"
)

// tools is what consecutive seeds use.
var tools = []tool{
	helm4ServerSide, helm3, kubectlClientSide, helm4ServerSide, helm4ClientSide,
	kubectlServerSide, helm4ServerSide, helm3And4, kubectlCreate,
}

func (t tool) serverSide() bool { return t == helm4ServerSide || t == kubectlServerSide }

func (t tool) isHelm() bool { return strings.HasPrefix(string(t), "Helm") }

var (
	chartDir      = filepath.Join(testbed.Root(), "test", "histories", "testdata", "chart")
	chartTemplate = template.Must(template.ParseFiles(filepath.Join(chartDir, "templates", "apps.yaml")))
)

// withHelmPlugins gives a Helm its own folder of plugins, since Helm 3 cannot load one that holds Helm 4's.
func withHelmPlugins(h *harness.H, major int) *harness.H {
	return h.WithEnv("HELM_PLUGINS=" + filepath.Join(h.Home, fmt.Sprint("plugins", major)))
}

// charts says what a manifest declares for each app.
type charts map[*app]values

// helmValues returns the values that make the chart declare that, and the flag that sets them.
func (y *history) helmValues(next charts) (map[string]any, string) {
	paused := strconv.FormatBool(!y.pods)
	apps, settings := map[string]map[string]string{}, []string{"paused=" + paused}
	for _, a := range y.apps {
		apps[a.name] = map[string]string{}
		for i, value := range []int{next[a].count, next[a].min, next[a].max} {
			if key := []string{"replicas", "min", "max"}[i]; value != none {
				apps[a.name][key] = strconv.Itoa(value)
				settings = append(settings, fmt.Sprintf("app.%s.%s=%d", a.name, key, value))
			}
		}
	}
	return map[string]any{"app": apps, "paused": paused}, "--set-string " + strings.Join(settings, ",")
}

// kubectl sends the chart's manifest to kubectl, rendered here to save a run of "helm template".
func (y *history) kubectl(line string, next charts) {
	chartValues, flag := y.helmValues(next)
	var manifest strings.Builder
	y.h.Must(chartTemplate.Execute(&manifest, map[string]any{"Values": chartValues}))
	y.note(fmt.Sprintf("helm template chart %s | kubectl %s -f -", flag, line))
	y.last = y.h.WithStdin(manifest.String()).TryKubectl(line + " -f - --validate=false")
}

func (y *history) helm(line string, args ...string) {
	major := 4
	if y.tool == helm3 || y.tool == helm3And4 && y.oneIn(2) {
		major = 3
	} else {
		line += " --server-side=" + strconv.FormatBool(y.tool.serverSide())
	}
	y.note(fmt.Sprintf("helm%d %s", major, strings.ReplaceAll(line, y.h.Namespace, "$NS")))
	y.last = withHelmPlugins(y.h, major).Helm(major, line, args...)
}

func (y *history) helmInstallOrUpgrade(verb string, next charts, postRendered bool, flags string) {
	_, set := y.helmValues(next)
	if postRendered {
		flags += " --post-renderer styrmin --post-renderer-args=--namespace=" + y.h.Namespace
	}
	y.helm(verb+" shop ./chart "+set+flags, "--disable-openapi-validation")
}

func (y *history) applyLine() string {
	if y.tool.serverSide() {
		return "apply --server-side"
	}
	return "apply --openapi-patch=false"
}

// install deploys the first manifest.
func (y *history) install() {
	first := charts{}
	for _, a := range y.apps {
		first[a] = y.firstChart()
	}
	switch {
	case y.tool.isHelm():
		y.helmInstallOrUpgrade("install", first, y.oneIn(2), "")
	case y.tool == kubectlCreate:
		y.kubectl("create", first)
	default:
		y.kubectl(y.applyLine(), first)
	}
	y.last.Exits(0)
	for _, a := range y.apps {
		a.live, a.revisions = first[a], []revision{{first[a], first[a]}}
		if a.live.count == none {
			a.live.count = 1
		}
		declared := first[a]
		if y.tool == kubectlCreate {
			declared = values{none, none, none}
		}
		a.states = []workload{newWorkload(a.live, declared)}
	}
	y.verify(y.predict(nil, nil))
}

func (y *history) nextCharts() charts {
	next := charts{}
	for _, a := range y.apps {
		next[a] = y.nextChart(a.deployed().declared)
	}
	return next
}

// forceFlag forces a server-side apply only where it has a fair reason to conflict. Every other deploy has to pass.
func (y *history) forceFlag(predictions map[*app][]transition) string {
	for _, transitions := range predictions {
		if slices.ContainsFunc(transitions, func(t transition) bool { return t.mayConflict }) {
			y.tally.add("rules", "deploy: forced past a fair conflict")
			return " --force-conflicts"
		}
	}
	if slices.ContainsFunc(y.apps, func(a *app) bool { return predictions[a][0].changesOurValue }) {
		y.tally.add("rules", "deploy: server-side, changes a value that we wrote last, and must not conflict")
	}
	return ""
}

func (y *history) wantDeployed() {
	if y.last.ExitCode != 0 {
		y.mismatch("the deploy failed, and would have passed without us")
	}
}

func (y *history) kubectlApply() bool {
	if y.tool != kubectlClientSide && y.tool != kubectlServerSide {
		return false
	}
	next := y.nextCharts()
	predictions := y.predict(y.apps, func(a *app, t *transition) { t.deploy(a.deployed(), revision{next[a], next[a]}) })
	y.kubectl(y.applyLine()+y.forceFlag(predictions), next)
	y.wantDeployed()
	for _, a := range y.apps {
		if a.live.autoscaled() && !next[a].autoscaled() {
			y.note("kubectl delete hpa/" + a.name)
			y.h.Kubectl("delete --wait=false hpa/" + a.name)
		}
		a.revisions = append(a.revisions, revision{next[a], next[a]})
	}
	y.verify(predictions)
	return true
}

func (y *history) helmUpgrade(postRendered bool) bool {
	if !y.tool.isHelm() {
		return false
	}
	next := y.nextCharts()
	predictions := y.predict(y.apps, func(a *app, t *transition) {
		if postRendered {
			t.deployPostRendered(a.deployed(), next[a])
		} else {
			t.deploy(a.deployed(), revision{next[a], next[a]})
		}
	})
	y.helmInstallOrUpgrade("upgrade", next, postRendered, y.forceFlag(predictions))
	y.wantDeployed()
	y.verify(predictions)

	applied := y.releaseManifest(len(y.apps[0].revisions) + 1)
	for _, a := range y.apps {
		added := next[a].count == none && applied[a.name].count != none
		if added && !slices.ContainsFunc(predictions[a], func(t transition) bool { return t.mayAddCount }) {
			y.mismatch("post-render added a count of %d to %s, which the deploy would leave alone or an autoscaler owns",
				applied[a.name].count, a.name)
		}
		a.revisions = append(a.revisions, revision{next[a], applied[a.name]})
	}
	return true
}

func (y *history) helmRollback() bool {
	const reach = 4
	deploys := len(y.apps[0].revisions)
	if !y.tool.isHelm() || deploys < 2 {
		return false
	}
	to := y.between(max(1, deploys-reach), deploys-1)
	predictions := y.predict(y.apps, func(a *app, t *transition) { t.deploy(a.deployed(), a.revisions[to-1]) })
	y.helm(fmt.Sprint("rollback shop ", to, y.forceFlag(predictions)))
	y.wantDeployed()
	for _, a := range y.apps {
		a.revisions = append(a.revisions, a.revisions[to-1])
	}
	y.verify(predictions)
	return true
}

func (y *history) restore() bool {
	predictions := y.predict(y.apps, func(_ *app, t *transition) { t.restore() })
	y.note("# Delete the Deployments and HPAs, and create them again as they were, with their managed fields.")
	y.recreate(deployments)
	y.recreate(hpas)
	y.verify(predictions)
	return true
}
