package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

// states returns the changes of a target, oldest first, such as "first SUPERSEDED, second IN_EFFECT".
func states(h *harness.H, target string) string {
	h.Helper()
	var all []string
	for _, report := range h.Styrmin("changes -o json " + target).Exits(0).List().Items {
		for _, change := range report.Changes {
			all = append(all, fmt.Sprint(change.Name, " ", change.State))
		}
	}
	return strings.Join(all, ", ")
}

func wantStates(h *harness.H, target, want string) {
	h.Helper()
	if got := states(h, target); got != want {
		h.Fatalf("the changes of %s are %q, want %q", target, got, want)
	}
}

func TestChangeDoublesANamespaceAndIsUndone(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		c := newCart(h, 3)
		c.upgrade("replicas=4").Exits(0)
		h.Apply(harness.Deployment("api", 3, harness.CPURequest), harness.HPA("api", 3, 10), harness.StatefulSet("db", 2),
			harness.Deployment("idle", 0), componentWorkload("worker", "worker", 1))
		h.WithStdin(postRenderDriver).Styrmin("apply -f - --wait=false").Exits(0)
		workers := h.Field("deploy/worker", ".spec.replicas")

		const double = "scale --all --times=2 --hold --change=INC-4211 --expires-in=48h"
		h.Styrmin(double, "--reason=traffic x3").Exits(0).
			Matches(`deployment/api +3 → 6 +hpa/api 3-10 → 6-20`).Matches(`statefulset/db .*name its kind`).
			Contains("kubectl styrmin undo INC-4211 -n " + h.Namespace)
		doubled := h.Field("deploy/worker", ".spec.replicas")
		h.Styrmin(double + " -o json").Exits(0)
		wantCounts(h, counts{"api": 6, "cart": 8, "idle": 0})
		h.WantReplicas("sts/db", 2)
		wantBounds(h, "api", "6-20")
		if again := h.Field("deploy/worker", ".spec.replicas"); again != doubled || doubled == workers {
			h.Fatalf("the component went from %s to %s, and to %s when the command ran again", workers, doubled, again)
		}

		c.postRender("replicas=4").Exits(0)
		h.Styrmin("changes").Exits(0).Matches(`INC-4211 +deployment/cart +4 +8 +\S+ +\S+ +in (47h|2d) +in effect`).
			Matches(`INC-4211 +hpa/api +3-10 +6-20`).Contains("INC-4211: traffic x3")
		h.Styrmin("get -o wide").Exits(0).Contains("INC-4211", "traffic x3")
		h.Styrmin("check -o json").HasFinding("CHANGE_STANDS", "INC-4211", "traffic x3")

		c.upgrade("replicas=5").Exits(0)
		h.Styrmin("changes deploy/cart").Exits(0).Matches(`lost \S+ ago: helm set 5`)

		undone := h.Styrmin("undo INC-4211 -o json").Exits(0).LacksFinding("UNDO_LEFT_FIELD")
		undone.Expect(undone.List().Kind == api.KindReportList, "want a list")
		c.runs(5)
		h.WaitField("deploy/worker", ".spec.replicas", workers)
		wantBounds(h, "api", "3-10")
		h.Styrmin("changes").Exits(0).StderrContains("No changes found")
		h.Styrmin("undo INC-4211 -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		h.Styrmin("undo INC-4212").Exits(1).StderrContains("no change is named INC-4212")
	})
}

func TestChangesStackAndEndInAnyOrder(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2))
		scaleEach(h, "deploy/web --replicas=4 --change=a", "deploy/web --replicas=6 --change=b", "deploy/web --replicas=8 --change=c",
			"deploy/web --stop --change=night")
		wantStates(h, "deploy/web", "a SUPERSEDED, b SUPERSEDED, c SUPERSEDED, night IN_EFFECT")
		h.Styrmin("__complete undo n").Exits(0).Matches(`^night\n:`)

		for _, step := range []struct {
			undo  string
			count int
		}{{"c", 0}, {"night", 6}, {"a", 6}} {
			h.Styrmin("undo " + step.undo).Exits(0)
			h.WantReplicas("deploy/web", step.count)
		}
		h.Styrmin("changes").Exits(0).Matches(`b +deployment/web +2 +6 `)
		h.Styrmin("undo b --dry-run").Exits(0)
		h.WantReplicas("deploy/web", 6)
		h.Styrmin("undo b").Exits(0)
		h.WantReplicas("deploy/web", 2)
	})
}

func TestChangesPastTenMergeAndKeepTheWayBack(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WithStdin(h.YAML(harness.Deployment("web", 1))).Kubectl("create -f -")
		var names []string
		for count := 2; count <= 13; count++ {
			names = append(names, h.Styrmin(fmt.Sprint("scale deploy/web --wait=false -o json --replicas=", count)).Exits(0).Report().Change)
		}
		h.Styrmin("changes").Exits(0).Matches(names[2]+` +deployment/web +1 +4 `).Lacks(names[0], names[1])
		h.Styrmin("undo --wait=false", names[2:]...).Exits(0)
		h.WantReplicas("deploy/web", 1)
	})
}

func TestUndoLeavesWhatSomeoneElseHasSet(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.Deployment("api", 2, harness.CPURequest), harness.HPA("api", 2, 5), harness.Deployment("pay", 1))
		scaleEach(h, "deploy --all --times=2 --hold --change=peak")
		h.Kubectl("scale deploy/web --replicas=7")
		h.Kubectl("patch hpa/api -p", `{"spec":{"maxReplicas":30}}`)
		wantStates(h, "", "peak LOST, peak IN_EFFECT, peak LOST")

		h.Styrmin("undo peak --only=deploy/pay -o json").Exits(0).LacksFinding("UNDO_LEFT_FIELD")
		wantCounts(h, counts{"web": 7, "pay": 1})
		wantBounds(h, "api", "4-30")
		h.Styrmin("undo peak -o json").Exits(0).HasFinding("UNDO_LEFT_FIELD", "stays at 7").HasFinding("UNDO_LEFT_FIELD", "maxReplicas 30")
		h.WantReplicas("deploy/web", 7)
		wantBounds(h, "api", "2-30")
		wantStates(h, "", "")
	})
}

func TestChangeExpires(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2), harness.Deployment("pay", 2), harness.Deployment("api", 2, harness.CPURequest), harness.HPA("api", 2, 3))
		h.Styrmin("undo --expired -o json").Exits(0).Outcome(api.OutcomeUnchanged)
		scaleEach(h, "deploy/web deploy/api --times=2 --hold --change=brief --expires-in=1s", "deploy/pay --replicas=3 --change=long --expires-in=7d")
		h.Eventually("the change to expire", func() bool { return states(h, "--expired") == "brief EXPIRED, brief EXPIRED" })
		h.Styrmin("get deploy/web -o json").Exits(0).HasFinding("CHANGE_EXPIRED")
		wantRendered(h, counts{"web": 4})

		// Given again on one target, the expiry counts from now for the whole change.
		scaleEach(h, "deploy/web --times=2 --change=brief --expires-in=1h")
		wantStates(h, "--expired", "")
		scaleEach(h, "deploy/web --times=2 --change=brief --expires-in=1s")
		h.Eventually("the change to expire again", func() bool { return states(h, "--expired") != "" })

		h.Styrmin("undo --expired -o json").Exits(0).HasFinding("UNDO_POSTPONED", "maximum of 3")
		wantCounts(h, counts{"web": 2, "pay": 3, "api": 4})
		wantBounds(h, "api", "4-6")
		h.Styrmin("undo brief").Exits(0)
		wantBounds(h, "api", "2-3")
		h.WantReplicas("deploy/api", 3)
	})
}

func TestChangeOfBounds(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		c := newCart(h, 4)
		c.upgrade("min=2").Exits(0)
		h.Apply(harness.Deployment("plain", 1))
		h.Styrmin("get hpa/cart").Exits(0).Contains("deployment/cart")
		h.Styrmin("explain hpa/cart").Exits(0).Contains("deployment/cart")

		h.Styrmin("scale hpa/cart --max=40 --change=room").Exits(0)
		h.Styrmin("scale --all --min=5 --change=warm").Exits(0).Matches(`deployment/plain .*no autoscaler`)
		c.runs(5)
		c.postRender("min=3").Exits(0)
		wantBounds(h, "cart", "5-40")
		wantSoundLedger(released(h).Styrmin("get -o json").Exits(0))

		h.Styrmin("undo room").Exits(0)
		wantBounds(h, "cart", "5-20")
		h.Styrmin("undo warm -o json").Exits(0).LacksFinding(helmAlarms...)
		wantBounds(h, "cart", "3-20")
		c.upgrade("min=4").Exits(0)
		wantBounds(h, "cart", "4-20")

		h.Styrmin("scale deploy/plain --max=4").Exits(1).StderrContains("need an HPA")
		h.Styrmin("scale deploy --all --replicas=6 --autoscaler=floor").Exits(0)
		wantCounts(h, counts{"plain": 6, "cart": 6})
	})
}

func TestChangeOfAScaledObject(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("jobs", 3), `{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: queue},
  spec: {scaleTargetRef: {name: jobs}, minReplicaCount: 1, triggers: [{type: cron}]}}`)
		settings := func() string {
			return h.Kubectl("get scaledobject/queue -o jsonpath={.spec}{.metadata.annotations}").Stdout
		}
		original := settings()

		scaleEach(h, "scaledobject/queue --times=2 --hold --change=peak", "scaledobject/queue --stop --change=night")
		h.Styrmin("changes").Exits(0).Matches(`peak +scaledobject/queue +1-unset +6-200`).Matches(`night +scaledobject/queue .*paused at 0`)
		h.Styrmin("undo peak --wait=false").Exits(0)
		h.WantReplicas("deploy/jobs", 0)
		h.WaitField("scaledobject/queue", releasesPause, "0")
		h.Styrmin("undo night --wait=false").Exits(0)
		if now := settings(); now != original {
			h.Fatalf("the ScaledObject was %s, and is %s", original, now)
		}
	})
}

func TestChangeOfAComponentGivesBackItsConfiguration(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		web := harness.Deployment("web", 2)
		web.Labels = map[string]string{"tier": "web"}
		h.Apply(web)
		h.WithStdin(faultManifests).Styrmin("apply -f -").Exits(0)
		wantStates(h, "", "")

		scaleEach(h, "styrmin/shop --component=web --replicas=7 --change=peak", "deploy/web --stop --change=night")
		h.Styrmin("undo night").Exits(0)
		h.WantReplicas("deploy/web", 7)
		h.Styrmin("undo peak").Exits(0)
		h.WantReplicas("deploy/web", 3)
		h.Styrmin("get deploy/web").Contains("3 (override)")
	})
}

func TestUndoOfWhatTheReleaseRecorded(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.WithStdin(h.YAML(harness.Deployment("web", 2))).Kubectl("create -f -")
		scaleEach(released(h), "deploy/web --replicas=4")
		recorded, _, _ := strings.Cut(states(h, ""), " ")
		scaleEach(h, "deploy/web --replicas=6 --change=peak")
		wantStates(h, "", recorded+" SUPERSEDED, peak IN_EFFECT")
		h.Styrmin("undo peak").Exits(0)
		h.WantReplicas("deploy/web", 4)
		h.Styrmin("undo " + recorded).Exits(0)
		h.WantReplicas("deploy/web", 2)

		// What the release has cleared does not come back.
		scaleEach(h, "deploy/web --replicas=5 --change=old")
		scaleEach(released(h), "deploy/web --clear")
		scaleEach(h, "deploy/web --replicas=7 --change=new")
		h.Styrmin("undo new").Exits(0)
		h.WantReplicas("deploy/web", 2)
	})
}

func TestChangeThatEndedABoundKeepsItEnded(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 3, harness.CPURequest), harness.HPA("web", 2, 8))
		scaleEach(h, "deploy/web --min=3 --change=first", "deploy/web --replicas=6 --autoscaler=pin --change=second", "deploy/web --max=14 --change=second")
		wantBounds(h, "web", "2-14")
		h.Styrmin("changes").Exits(0).Contains("first", "second").Lacks("lost")
		h.Styrmin("undo second").Exits(0)
		wantBounds(h, "web", "3-8")
	})
}

func TestChangeAcrossNamespaces(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		other, selector := h.NewNamespace(), " --namespace-selector=group="+h.Namespace
		for _, each := range []*harness.H{h, other} {
			each.Apply(harness.Deployment("web", 1))
			h.Kubectl("label namespace " + each.Namespace + " group=" + h.Namespace)
		}
		name := "peak-" + h.Namespace
		h.Styrmin("scale --all --times=3 --change=" + name + selector).Exits(0).Contains("undo " + name + selector)
		h.Styrmin("changes -A --change="+name).Exits(0).Contains("NAMESPACE", h.Namespace, other.Namespace)
		h.Styrmin("undo " + name + selector).Exits(0)
		h.WantReplicas("deploy/web", 1)
		other.WantReplicas("deploy/web", 1)
	}, harness.Alone)
}

func TestChangeWithBadInputWritesNothing(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 2, harness.CPURequest), harness.HPA("web", 2, 5))
		for _, flags := range [][]string{
			{"--replicas=3", "--change="}, {"--replicas=3", "--change=a b"}, {"--replicas=3", "--change=-a"},
			{"--replicas=3", "--change=" + strings.Repeat("a", 64)}, {"--replicas=3", "--reason=" + strings.Repeat("é", 257)},
			{"--replicas=3", "--expires-in=soon"}, {"--replicas=3", "--expires-in=0"}, {"--replicas=3", "--expires-in=-1h"},
			{"--replicas=3", "--expires-in=9999d"}, {"--times=0"}, {"--times=-2"}, {"--times=NaN"}, {"--times=1e9"}, {"--times=2", "--by=1"},
			{"--min=5", "--max=4"}, {"--max=0"}, {"--min=-1"}, {"--stop", "--max=4"}, {"--clear", "--change=a"}, {"--start", "--hold"},
		} {
			h.Styrmin("scale deploy/web", flags...).Exits(1).StderrContains("--")
		}
		for _, line := range []string{"undo", "undo a --expired", "undo a/b", "undo a --only=deploy", "changes --change=a/b"} {
			h.Styrmin(line).Exits(1)
		}
		h.WantReplicas("deploy/web", 2)
		wantBounds(h, "web", "2-5")
		if entries := faultLedger(h); entries != "map[]" {
			h.Fatalf("the ledger has %s", entries)
		}

		h.Styrmin("scale deploy/web --max=6 --change=a", "--reason=\x1b[2Jtwo\nlines").Exits(0)
		for _, line := range []string{"changes", "get -o wide", "explain deploy/web", "check"} {
			h.Styrmin(line).Contains("lines").Lacks("\x1b", "two\nlines")
		}
	})
}
