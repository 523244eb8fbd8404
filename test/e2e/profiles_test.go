package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/standin"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	rabbit      = "rabbitmqcluster/mq"
	rabbitChild = "statefulset/mq-server"
)

func rabbitManifest(replicas int) string {
	return fmt.Sprintf("apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nmetadata: {name: mq}\nspec:\n  replicas: %d\n", replicas)
}

func startRabbit(h *harness.H, replicas int) {
	startStandIn(h, standin.RabbitMQ)
	h.WithStdin(rabbitManifest(replicas)).Kubectl("create -f -")
	h.WaitPods("", replicas, "Ready")
	h.WaitRollout(rabbitChild)
}

func TestAnOperatorWithNoScaleSubresource(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startRabbit(h, 3)
		h.TryKubectl("scale --replicas=5", rabbit).Exits(1)
		h.Styrmin("get").Exits(0).Matches(`rabbitmqcluster\S*/mq .* 3/3`)

		refusal := h.Styrmin("scale --replicas=5 -o=json", rabbitChild).Exits(2).Finding("OWNED_BY_CONTROLLER")
		_, command, _ := strings.Cut(refusal.Remedy, ":  ")
		h.Shell(command).Exits(0).Contains("3 → 5", "5/5")
		h.WaitField(rabbitChild, ".status.readyReplicas", "5")

		h.Styrmin("scale --replicas=1 -o=json", rabbit).Exits(2).HasFinding("OPERATOR_RULE", "never shrinks")
		h.WantReplicas(rabbit, 5)
		// A return to a recorded count is never refused, but it is not called done.
		h.Styrmin("scale --clear", rabbit).Exits(3).StderrContains("never shrinks")
		h.Styrmin("check --fail-on=warning -o=json").Exits(2).HasFinding("OPERATOR_RULE", "5 nodes stay")
		h.Styrmin("scale --replicas=5", rabbit).Exits(0)

		h.Styrmin("scale --all --stop").Exits(0)
		h.WantReplicas(rabbit, 5)
		h.Styrmin("scale --all --start").Exits(0).Lacks("name its kind")
		h.Styrmin("scale --stop --change=night", rabbit).Exits(0)
		h.WantReplicas(rabbitChild, 0)
		h.Styrmin("undo night").Exits(0).Contains("0 → 5")
		h.WantReplicas(rabbitChild, 5)
	})
}

func TestAPausedOperatorLeavesItsChildAlone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startRabbit(h, 3)
		h.Kubectl("label", rabbit, "rabbitmq.com/pauseReconciliation=true")
		h.Styrmin("scale --replicas=5", rabbit).Exits(2).StderrContains("pauseReconciliation")
		h.Styrmin("scale --replicas=1", rabbitChild).Exits(0).Contains("1/1")
		h.Kubectl("label", rabbit, "rabbitmq.com/pauseReconciliation-")
		h.WaitField(rabbitChild, ".spec.replicas", "3")
	})
}

func TestPostRenderKeepsAnOperatorsCount(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startRabbit(h, 3)
		h.Styrmin("scale --replicas=5", rabbit).Exits(0)
		h.WithStdin(rabbitManifest(3)).Styrmin("post-render -n", h.Namespace).Exits(0).Contains("replicas: 5")
	})
}

func TestAProfileThatMayNotBeReadChangesNoExitCode(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		startRabbit(h, 1)
		h.Apply(harness.Deployment("web", 1))
		user := h.AsUser(harness.Rule("get,list,watch,patch,create", ",apps,autoscaling,policy,batch", "*"))
		user.Styrmin("get").Exits(0).Contains("deployment/web")
		user.Styrmin("scale deploy/web --replicas=2").Exits(0)
		user.Styrmin("scale --replicas=2", rabbitChild).Exits(2).StderrContains("OWNED_BY_CONTROLLER")
	})
}

func TestAProfileCostsOneListOnceItsKindIsInstalled(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1))
		h.WaitRollout("deploy/web")
		proxy := faultProxy(h)
		h.WithServer(proxy.URL).Styrmin("get").Exits(0)
		for group, want := range map[string]int{"/rabbitmq.com/": 1, "/monitoring.coreos.com/": 0, "/kube-green.com/": 0} {
			if got := watchCount(proxy, "GET", group); got != want {
				h.Errorf("%d requests to %s, want %d", got, group, want)
			}
		}
	}, harness.LocalOnly)
}

func TestTheWriterProfileInTheDocs(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		page, err := os.ReadFile(filepath.Join(testbed.Root(), "docs", "reference", "profiles.md"))
		h.Must(err)
		h.WriteFile("profiles/sizer.yaml", regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(page))[1])
		h.Apply(harness.Deployment("web", 1))
		const scale = "scale deploy/web --replicas=2 --dry-run=client --profiles=profiles -o=json"
		h.Styrmin(scale).Exits(0).LacksFinding("WRITER_WILL_REVERT")
		h.Kubectl("annotate deploy/web example.com/sized=true")
		h.Styrmin(scale).Exits(2).Verdict(api.VerdictReverts).HasFinding("WRITER_WILL_REVERT", "within the hour")
	})
}

const poolProfile = `apiVersion: kubectl-styrmin/v1
kind: OperatorProfile
resource: Pool.testbed.example
title: the pool operator
upstream: {repository: example.com/pools, version: v1}
counts:
- path: spec.workers.count
  scale: true
  ready: status.?workers.orValue(0)
  rules:
  - when: count == 7
    effect: Refuses
    message: 7 is unlucky
    remedy: {text: for one more, replicas: count + 1}
`

func TestAnOrderedUndoPassesAnObjectOnWhichAProfileFails(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), `{apiVersion: testbed.example/v1, kind: Pool, metadata: {name: blue}, spec: {workers: {count: 2}}}`)
		h.Styrmin("scale deploy --all --stop --order=kind --change=night").Exits(0)
		h.WriteFile("profiles/pool.yaml", strings.Replace(poolProfile, "status.?workers.orValue(0)", "spec.missing", 1))
		h.Styrmin("get --profiles=profiles").Exits(1)
		h.Styrmin("undo night --profiles=profiles").Exits(0)
		h.WantReplicas("deploy/web", 1)
	})
}

func TestABadProfileStopsTheCommandBeforeItsWrite(t *testing.T) {
	const ten = "[0,1,2,3,4,5,6,7,8,9]"
	harness.Run(t, func(h *harness.H) {
		h.Apply(`{apiVersion: testbed.example/v1, kind: Pool, metadata: {name: blue}, spec: {workers: {count: 2}}}`)
		scale := func(from, to string) *harness.Result {
			dir := filepath.Dir(h.WriteFile("profiles/pool.yaml", strings.Replace(poolProfile, from, to, 1)))
			return h.WithEnv("STYRMIN_PROFILES=" + dir).Styrmin("scale pool/blue --replicas=3 --wait=false -o=json")
		}
		for _, c := range []struct{ from, to, says string }{
			{"count == 7", "count ==", "pool.yaml:11: counts[0].rules[0].when: "},
			{"count == 7", "count + 1", "counts[0].rules[0].when: it gives int, not bool"},
			{"count == 7", "cuont == 7", "undeclared reference to 'cuont'"},
			{"count == 7", strings.Repeat("true && ", 300) + "true", "counts[0].rules[0].when: "},
			{"effect:", "efect:", "pool.yaml:12: counts[0].rules[0].efect: there is no such field"},
			{"Refuses", "Denies", "counts[0].rules[0].effect: \"Denies\" is none of"},
			{"scale: true", "scale: [true]", "counts.scale: cannot be an array"},
			{"path: spec.workers.count", "path: metadata.generation", "pool.yaml:7: counts[0].path: must be a field of the object's own spec"},
			{"Pool.testbed.example", "Deployment.apps", "pool.yaml:3: resource: must be a custom kind"},
			{"kubectl-styrmin/v1", "kubectl-styrmin/v2", "a later format needs a later release"},
			{"title: the pool operator\n", "", "title: it is required"},
			{"7 is unlucky", "'{{ count'", "counts[0].rules[0].message: a {{ is empty, or is not closed"},
			{"counts:", "variables: {a: variables.b, b: variables.a}\ncounts:", "variables."},
			{"counts:", "related: {keys: {resource: Secret}}\ncounts:", "related.keys: its resource must be Kind.group, and no Secret"},
			{"counts:", "counts: [", "pool.yaml"},
			{"counts:", "#" + strings.Repeat("x", 256<<10) + "\ncounts:", "pool.yaml is larger than the limit of 256 KiB"},
			{poolProfile, "", "pool.yaml is empty"},
			{poolProfile, poolProfile + "---\n" + poolProfile, "has a profile in"},
		} {
			scale(c.from, c.to).Exits(1).StderrContains(c.says)
		}
		costly := strings.Repeat(ten+".all(n, ", 9) + "n >= 0" + strings.Repeat(")", 9)
		scale("count == 7", "'"+costly+"'").Exits(2).HasFinding("PROFILE_INVALID", "pool.yaml:11: counts[0].rules[0].when", "too costly")
		scale("count == 7", "spec.absent == 7").Exits(2).HasFinding("PROFILE_INVALID", "counts[0].rules[0].when", "absent")
		h.WaitField("pool/blue", ".spec.workers.count", "2")
		h.Styrmin("get --profiles=nowhere").Exits(1).StderrContains("nowhere")

		scale("", "").Exits(0).LacksFinding("PROFILE_INVALID")
		h.WaitField("pool/blue", ".spec.workers.count", "3")
	})
}

func TestAProfileAsUsersSaveIt(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WriteFile("pool.yaml", "apiVersion: testbed.example/v1\nkind: Pool\nmetadata: {name: blue}\nspec: {workers: {count: 7}}\n")
		for name, text := range map[string]string{
			"crlf/p.yaml":  "\ufeff# ours\r\n---\r\n" + strings.ReplaceAll(poolProfile, "\n", "\r\n") + "---\r\n",
			"list/p.yml":   "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(poolProfile, "\n", "\n  "),
			"upper/P.YAML": poolProfile,
		} {
			h.WriteFile(filepath.Dir(name)+"/README.md", "Not a profile.")
			h.Styrmin("check -f pool.yaml -o=json --profiles", filepath.Dir(h.WriteFile(name, text))).Exits(2).HasFinding("OPERATOR_RULE", "7 is unlucky")
		}
	})
}

func TestComponentsInAListAreScaledByName(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		const sizes = ".spec.racks[*].size"
		h.WriteFile("profiles/racks.yaml", `{"apiVersion": kubectl-styrmin/v1, kind: OperatorProfile, resource: Store.racks.example, title: racks,
  upstream: {repository: example.com/racks, version: v1}, counts: [{path: 'spec.racks[name].size', ready: item.size}]}`)
		h.Apply(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: stores.racks.example}, spec: {group: racks.example,
  scope: Namespaced, names: {kind: Store, plural: stores}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
		h.Cleanup(func() { h.Kubectl("delete crd stores.racks.example") })
		h.WaitDiscovery()
		store := func(racks string) string {
			return "apiVersion: racks.example/v1\nkind: Store\nmetadata: {name: s}\nspec:\n  racks: " + racks + "\n"
		}
		deploy := func(racks string) *harness.Result {
			return h.WithStdin(store(racks)).TryKubectl("apply --server-side -f -")
		}
		deploy("[{name: hot, size: 2}, {name: cold, size: 1}]").Exits(0)
		user := h.WithEnv("STYRMIN_PROFILES=profiles")
		user.Styrmin("get store").Exits(0).Contains("2 (manifest)", "1 (manifest)")
		user.Styrmin("scale store/s --component=hot --replicas=3 --change=try -o=json").Exits(0).Verdict(api.VerdictUntilNextDeploy)
		user.Styrmin("changes").Exits(0).Contains("store.racks/s hot")
		deploy("[{name: hot, size: 2}, {name: cold, size: 1}]").Exits(1).StderrContains("conflict")
		user.Styrmin("undo try -o=json").Exits(0).Lacks("UNKNOWN")
		deploy("[{name: hot, size: 2}, {name: cold, size: 1, zone: a}]").Exits(0)

		// The list is atomic, so it goes back to kubectl only with its last override.
		for _, undone := range [][]string{{"a", "b"}, {"b", "a"}} {
			user.Styrmin("scale store/s --component=hot --by=2 --change=a").Exits(0)
			user.Styrmin("scale store/s --component=cold --by=2 --change=b").Exits(0)
			for _, name := range undone {
				user.Styrmin("undo", name).Exits(0)
			}
			h.WaitField("store/s", sizes, "2 1")
			deploy("[{name: hot, size: 2}, {name: cold, size: 1, zone: from-" + undone[0] + "}]").Exits(0)
		}
		user.Styrmin("scale store --all --times=2 --change=both").Exits(0)
		h.WaitField("store/s", sizes, "4 2")
		user.Styrmin("undo both").Exits(0)
		deploy("[{name: hot, size: 2}, {name: cold, size: 1}]").Exits(0)

		user.Styrmin("scale store/s --replicas=4").Exits(1).StderrContains("hot", "cold")
		user.Styrmin("scale store/s --component=cold --replicas=4 --change=grow -o=json").Exits(0).Outcome(api.OutcomeScaled)
		h.WaitField("store/s", sizes, "2 4")
		user.WithStdin(store("[{name: cold, size: 1}, {name: hot, size: 2}]")).Styrmin("post-render -n", h.Namespace).Exits(0).Contains("{name: cold, size: 4}, {name: hot, size: 2}")

		h.Kubectl("patch store/s --type=merge -p", `{"spec": {"racks": [{"name": "cold", "size": 4}, {"name": "hot", "size": 2}]}}`)
		// Without the profile the record must outlast a command that cannot read it.
		h.Styrmin("undo grow")
		user.Styrmin("undo grow").Exits(0)
		h.WaitField("store/s", sizes, "1 2")
	}, harness.Alone)
}
