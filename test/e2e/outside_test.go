package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// outsideBuilds are the program of test/outside, built against this source and against the release.
// What passes on the release is what was promised.
var outsideBuilds = map[string]func() (string, error){
	"checkout": sync.OnceValues(func() (string, error) { return testbed.OutsidePlugin(context.Background(), testbed.Root()) }),
	"release": sync.OnceValues(func() (string, error) {
		source, err := testbed.ReleaseSource(context.Background())
		if err != nil {
			return "", err
		}
		return testbed.OutsidePlugin(context.Background(), source)
	}),
}

func runOutside(t *testing.T, test func(h *harness.H)) {
	t.Parallel()
	for name, build := range outsideBuilds {
		t.Run(name, func(t *testing.T) {
			harness.Run(t, func(h *harness.H) {
				path, err := build()
				h.Must(err)
				test(h.WithPlugin(path))
			})
		})
	}
}

// outsideWorkload is a Deployment of two pods with one of the annotations that the outside plugins act on.
func outsideWorkload(name, annotation, value string, options ...harness.PodOption) *appsv1.Deployment {
	workload := harness.Deployment(name, 2, options...)
	workload.Annotations = map[string]string{"outside.example/" + annotation: value}
	return workload
}

func wantEntries(h *harness.H, family string, want int) {
	h.Helper()
	if entries := overrideEntries(h, family+"_"); len(entries) != want {
		h.Fatalf("want %d entries of the family %s, have %v", want, family, entries)
	}
}

func TestOutsideRules(t *testing.T) {
	runOutside(t, func(h *harness.H) {
		h.Apply(outsideWorkload("web", "roster", "day"), outsideWorkload("api", "roster", "day"))
		h.Kubectl("create service clusterip web --clusterip=None")
		h.Kubectl("create service clusterip lone --clusterip=None")
		h.Sub("Prefetcher", func(h *harness.H) {
			h.Styrmin("get -v=6").Exits(0).StderrContains("/namespaces/" + h.Namespace + "/podtemplates")
		})
		h.Sub("Source", func(h *harness.H) {
			h.Styrmin("get deploy/web -o json").Exits(0).Source(api.SourceGitOps).Contains("the roster")
		})
		h.Sub("Forecaster", func(h *harness.H) {
			h.Styrmin("explain deploy/web --replicas=3 -o json").Exits(0).Verdict(api.VerdictReverts).Contains("will not keep 3")
		})
		h.Sub("Explainer, Store and Object", func(h *harness.H) {
			h.Styrmin("explain deploy/web").Exits(0).Contains("Roster", "read [Deployment] and found web")
		})
		h.Sub("Redirector", func(h *harness.H) {
			h.Styrmin("explain service/web").Exits(0).Contains("deployment/web", "reached through service web")
			h.Styrmin("explain service/lone").Exits(1).StderrContains("nothing is behind this service")
		})
		h.Sub("Auditor", func(h *harness.H) {
			h.Styrmin("check --fail-on=warning -o json").Exits(2).HasFinding("OUTSIDE_LONE_SERVICE", "service lone")
		})
		h.Sub("JointChecker", func(h *harness.H) {
			h.Styrmin("scale deploy web api --replicas=6 -o json").Exits(2).HasFinding("OUTSIDE_CROWDED", "12 in all")
			h.WantReplicas("deploy/api", 2)
		})
		h.Sub("Checker and Plugin", func(h *harness.H) {
			h.Styrmin("scale deploy/web --replicas=7 -o json").Exits(2).HasFinding("OUTSIDE_UNLUCKY", "2 to 7")
			h.WantReplicas("deploy/web", 2)
			// --allow takes only the codes that some plugin's Rules lists.
			h.Styrmin("scale deploy/web --replicas=7 --allow=OUTSIDE_UNLUCKY --wait=false").Exits(0)
			h.WantReplicas("deploy/web", 7)
		})
	})
}

func TestOutsideSeesTheModes(t *testing.T) {
	runOutside(t, func(h *harness.H) {
		web := outsideWorkload("web", "roster", "day", harness.Unschedulable)
		h.Apply(web)
		h.WriteFile("web.yaml", h.YAML(web))
		h.Styrmin("get").Exits(0).Contains("modes [wide brief]")
		h.Styrmin("get deploy/web").Exits(0).Contains("modes [brief]")
		for line, want := range map[string]string{
			"get":                "[wide]",
			"explain deploy/web": "[]",
			"check":              "[wide audit]",
			"check deploy/web":   "[audit]",
			"check -f web.yaml":  "[audit offline]",
			"scale deploy/web --replicas=3 --dry-run=client": "[]",
		} {
			h.Sub(line, func(h *harness.H) { h.Styrmin(line+" -o json").Exits(0).HasFinding("OUTSIDE_MODES", want) })
		}
		h.Styrmin("scale deploy/web --replicas=3 --timeout=1s -o json").Exits(3).HasFinding("OUTSIDE_MODES", "[impatient]")
	})
}

func TestOutsideKind(t *testing.T) {
	runOutside(t, func(h *harness.H) {
		h.Apply(appsPool("blue", "{workers: {count: 0}}"))
		h.Sub("Historian", func(h *harness.H) {
			h.Styrmin("get pool/blue --revisions").Exits(0).Contains("41 (current)")
		})
		h.Sub("ComponentJudge", func(h *harness.H) {
			h.Styrmin("scale pool/blue --component=deep --replicas=1 -o json").Exits(2).HasFinding("OUTSIDE_POOL_IS_WHOLE", "deep")
		})
		h.Sub("Shaper and Resizer", func(h *harness.H) {
			h.Apply(roomQuota("450m"))
			h.WaitField("quota/compute", `.status.used.requests\.cpu`, "0")
			h.Styrmin("scale pool/blue --replicas=5 -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", "4 of 5")
			h.Kubectl("annotate pool/blue outside.example/cpu=200m")
			h.Styrmin("scale pool/blue --replicas=5 -o json").Exits(2).HasFinding("QUOTA_EXCEEDED", "2 of 5")
			h.Kubectl("delete quota/compute")
		})
		h.Sub("Kind", func(h *harness.H) {
			waiting := h.StartStyrmin("scale pool/blue --replicas=2 -o json").WaitFor("0 of 2 at work")
			h.Kubectl("annotate pool/blue outside.example/working=2")
			waiting.Wait().Exits(0).Outcome(api.OutcomeScaled)
			h.WaitField("pool/blue", ".spec.workers.count", "2")

			h.Apply(harness.Deployment("blue", 1, harness.StuckTerminating))
			h.WaitRollout("deploy/blue")
			h.Kubectl("scale deploy/blue --replicas=0")
			h.WaitPods("app=blue", 1, "Terminating")
			h.Styrmin("get pool/blue -o jsonpath={.replicas.terminating}").Exits(0).Matches(`^1$`)
		})
	})
}

func TestOutsideFinder(t *testing.T) {
	runOutside(t, func(h *harness.H) {
		h.Apply(harness.Deployment("web", 1), harness.Deployment("api", 1))
		h.Kubectl("label deploy web api team=shop")
		wantTeam := func(h *harness.H, count int) {
			h.Helper()
			h.WantReplicas("deploy/web", count)
			h.WantReplicas("deploy/api", count)
		}
		h.Sub("Finder and Keeper", func(h *harness.H) {
			h.Styrmin("get team/shop").Exits(0).Contains("team/shop")
			h.Styrmin("get team/none").Exits(1).StderrContains("nobody is in team none")
			h.Styrmin("scale team/shop --replicas=2 -o json").Exits(0).Outcome(api.OutcomeScaled)
			wantTeam(h, 2)
			if told, err := os.ReadFile(filepath.Join(h.Home, "shop.told")); string(told) != "2" {
				h.Errorf("the remote write left %q: %v", told, err)
			}
		})
		h.Sub("ComponentStandIn", func(h *harness.H) {
			h.Styrmin("scale team/shop --component=cooks --replicas=4 -o json").Exits(2).HasFinding("OUTSIDE_NO_SUCH_CREW", "no cooks to bring to 4")
		})
		h.Sub("Applier", func(h *harness.H) {
			h.Apply(componentWorkload("worker", "worker", 1))
			h.WithStdin(postRenderDriver).Styrmin("apply -f -").Exits(0)
			wantTeam(h, 3)
			wantEntries(h, "team", 1)
			h.WantReplicas("deploy/worker", 3)
		})
	})
}

func TestOutsideOnPlainWorkloads(t *testing.T) {
	runOutside(t, func(h *harness.H) {
		h.Apply(outsideWorkload("web", "pairs", "yes"), outsideWorkload("api", "scaler", "yes"))
		h.Sub("Keeper", func(h *harness.H) {
			h.Styrmin("scale deploy/web --replicas=3").Exits(0).Contains("in pairs")
			h.WantReplicas("deploy/web", 4)
			wantEntries(h, "pairs", 1)
			wantEntries(h, "workload", 0)
			h.Styrmin("scale deploy/web --stop").Exits(1).StderrContains("pairs cannot stop")
			h.Styrmin("scale deploy/web --clear").Exits(0)
			h.WantReplicas("deploy/web", 2)
			wantEntries(h, "pairs", 0)
		})
		h.Sub("Holder", func(h *harness.H) {
			const held = `.metadata.annotations.outside\.example/held`
			h.Styrmin("scale deploy/api --replicas=3 --autoscaler=pin").Exits(0)
			h.WantReplicas("deploy/api", 3)
			h.WaitField("deploy/api", held, "pin 3")
			wantEntries(h, "scaler", 1)
			h.Styrmin("scale deploy/api --clear").Exits(0)
			h.WaitField("deploy/api", held, "")
			wantEntries(h, "scaler", 0)
			h.Styrmin("scale deploy/api --replicas=8").Exits(0)
			h.WantReplicas("deploy/api", 5)
		})
		h.Sub("Overrider", func(h *harness.H) {
			day := outsideWorkload("shop", "roster", "day")
			day.Spec.RevisionHistoryLimit = new(int32(1))
			render := func(manifest string) *harness.Result {
				return h.WithStdin(manifest).Styrmin("post-render -n " + h.Namespace)
			}
			render(h.YAML(day)).Exits(0).Contains("replicas: 9\n", "revisionHistoryLimit: 4\n").StderrContains("day shift")
			render(strings.Replace(h.YAML(day), "day", "night", 1)).Exits(1).StderrContains(`no shift "night"`)
		})
	})
}
