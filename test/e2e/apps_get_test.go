package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

func TestAppsGetFormats(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		empty := h.Styrmin("get").Exits(0)
		empty.Expect(empty.Stdout == "" && empty.Stderr != "", "an empty namespace is not told on stderr alone")
		h.Apply(harness.Deployment("web", 2), harness.StatefulSet("db", 1), appsPool("blue", "{workers: {count: 0}}"))
		h.WaitRollout("deploy/web", "sts/db")
		h.WriteFile("template", "{{range .items}}{{.target.name}};{{end}}")
		for args, pattern := range map[string]string{
			"":                        `^NAME +REPLICAS +READY +REVISION +UNDONE-BY +FINDINGS\n(.*\n){3}$`,
			"deploy web --no-headers": `^deployment/web +2 \(manifest\) +2/2 +1 +-\s*$`,
			"sts --no-headers":        `^statefulset/db +1 \(manifest\) +1/1 +1 +-\s*$`,
			"pools --no-headers":      `^pool.testbed/blue +0 \(manifest\) `,
			"-l app=db -o name":       `^statefulset.apps/db\n$`,
			"deploy/web -o wide":      `WRITTEN-BY.*\n.*kubectl-client-side-apply`,
			"deploy/web -o yaml":      `(?m)^kind: ReplicaReport$`,
			"deploy/web -o kyaml":     `kind: "ReplicaReport",`,
			"deploy -o json":          `"kind": "ReplicaReportList"`,
			"deploy/web -o jsonpath={.replicas.ready}":                            `^2$`,
			"deploy/web -o jsonpath-as-json={.source.type}":                       `"MANIFEST"`,
			"deploy/web -o go-template={{.forecast.verdict}}":                     `^HOLDS$`,
			"deploy/web sts/db -o go-template-file=template":                      `^web;db;$`,
			"deploy,sts -o custom-columns=N:.target.name,COUNT:.replicas.desired": `^N +COUNT\nweb +2\ndb +1\n$`,
		} {
			result := h.Styrmin("get " + args).Exits(0)
			result.Expect(regexp.MustCompile(pattern).MatchString(result.Stdout) && result.Stderr == "", "stdout does not match %s, or stderr is not empty", pattern)
		}
		h.Styrmin("get rs").Matches(`replicaset/web-\w+ +2 \(deployment/web\)`)
	})
}

func TestAppsGetWatch(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		watch := h.StartStyrmin("get -w").WaitFor("1/1")
		h.Kubectl("scale deploy/web --replicas=3")
		watch.WaitFor("3 (manual)").WaitFor("3/3")
		h.Apply(harness.StatefulSet("db", 2))
		watch.WaitFor("statefulset/db").WaitFor("2/2")
		result := watch.Signal(os.Interrupt).Wait().Lacks("replicaset/", "error")
		result.Expect(strings.Count(result.Stdout, "REPLICAS") == 1, "the header is repeated")
	})
}

func TestAppsExplainWritesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		h.WaitRollout("deploy/web")
		page := h.Styrmin("explain deploy web").Exits(0).Contains("2/2 ready", "2 (manifest)").Lacks("warning", "Stuck")
		page.Expect(strings.Count(page.Stdout, "\n") <= 16, "the page of a healthy target is long")
		h.Styrmin("explain deploy/web --replicas=3 -o json").Exits(0).Healthy().Verdict(api.VerdictUntilNextDeploy)
		h.Styrmin("explain deploy/web --replicas=300").Exits(0).Contains("would be refused", "LARGE_CHANGE")
		h.WantReplicas("deploy/web", 2)
		h.Kubectl("get configmaps -o name").Lacks("styrmin")
	})
}
