package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// released returns a handle whose commands run the released binary.
func released(h *harness.H) *harness.H {
	h.Helper()
	path, err := testbed.ReleasedPlugin(h.Context())
	h.Must(err)
	return h.WithPlugin(path)
}

// counts are those of Deployments, by name.
type counts map[string]int

// releasesChart is the counts that the shop was deployed with.
var releasesChart = counts{"web": 2, "single": 3, "both": 2, "parked": 4, "floored": 2, "pinned": 2, "paused": 3, "worker": 1, "synced": 2}

const releasesPause = `.metadata.annotations.autoscaling\.keda\.sh/paused-replicas`

// deployShop creates the workloads with no applied manifest, so that only the ledger knows their counts later.
// Flux has applied "synced" on the server side, so a write of its count leaves a declared_ note.
func deployShop(h *harness.H) {
	var objects []any
	for name, count := range releasesChart {
		workload := componentWorkload(name, name, int32(count))
		if name != "synced" {
			objects = append(objects, workload)
			continue
		}
		workload.Labels["kustomize.toolkit.fluxcd.io/name"], workload.Labels["kustomize.toolkit.fluxcd.io/namespace"] = "apps", h.Namespace
		h.WithStdin(h.YAML(workload)).Kubectl("apply --server-side --field-manager=kustomize-controller -f -")
	}
	h.WithStdin(h.YAML(append(objects, harness.HPA("floored", 2, 6), harness.HPA("pinned", 2, 7),
		`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: paused},
  spec: {scaleTargetRef: {name: paused}, minReplicaCount: 1, triggers: [{type: cron}]}}`,
		`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {interval: 1h}}`)...)).
		Kubectl("create -f -")
}

func scaleEach(h *harness.H, lines ...string) {
	h.Helper()
	for _, line := range lines {
		wantSoundLedger(h.Styrmin("scale --wait=false -o json " + line).Exits(0))
	}
}

// changeShop makes an entry of every family, and returns the counts that stand afterwards.
func changeShop(h *harness.H) counts {
	h.Helper()
	h.WithStdin(postRenderDriver).Styrmin("apply -f - --wait=false").Exits(0)
	scaleEach(h,
		"deploy/web --replicas=5",
		"deploy/single --stop",
		"deploy/both --replicas=6", "deploy/both --stop",
		"deploy/floored --replicas=4 --autoscaler=floor",
		"deploy/pinned --replicas=3 --autoscaler=pin",
		"deploy/paused --stop",
		"styrmin/shop --component=worker --replicas=4",
		"deploy/synced --replicas=5 --allow=GITOPS_WILL_REVERT",
	)
	return counts{"web": 5, "single": 0, "both": 0, "parked": 4, "floored": 4, "pinned": 3, "paused": 0, "worker": 4, "synced": 5}
}

func wantSoundLedger(result *harness.Result) *harness.Result {
	for _, finding := range result.Findings() {
		result.Expect(!strings.HasPrefix(finding.Code, "LEDGER_") && finding.Code != "NOT_RECORDED", "want no %s", finding.Code)
	}
	return result
}

func wantCounts(h *harness.H, want counts) {
	h.Helper()
	for name, count := range want {
		h.WantReplicas("deploy/"+name, count)
	}
}

// wantCells asserts that get reads the whole ledger, and what the REPLICAS cell of each named row starts with.
func wantCells(h *harness.H, want map[string]string) {
	h.Helper()
	listing := wantSoundLedger(h.Styrmin("get deploy -o json").Exits(0))
	for name, cell := range want {
		listing.Expect(strings.HasPrefix(listing.Item(name).Source.Display, cell), "want the cell of %s to start with %q", name, cell)
	}
}

var changedShopCells = map[string]string{
	"web": "5 (override)", "both": "6 (override), stopped", "worker": "4 (override)",
	"floored": "4 (hpa/floored, 4-6, floor, was 2-6)", "pinned": "3 (hpa/pinned, pinned, was 2-7)",
}

// wantRendered sends the chart's workloads through post-render.
func wantRendered(h *harness.H, want counts) {
	h.Helper()
	var chart []any
	for name := range want {
		chart = append(chart, componentWorkload(name, name, int32(releasesChart[name])))
	}
	result := h.WithStdin(h.YAML(chart...)).Styrmin("post-render -n " + h.Namespace).Exits(0).Lacks("LEDGER_")
	documents := regexp.MustCompile(`(?m)^---$`).Split(result.Stdout, -1)
	result.Expect(len(documents) == len(want), "want %d documents", len(want))
	for _, document := range documents {
		var workload appsv1.Deployment
		h.Must(yaml.Unmarshal([]byte(document), &workload))
		result.Expect(int(*workload.Spec.Replicas) == want[workload.Name], "want %d replicas of %s", want[workload.Name], workload.Name)
	}
}

func wantBounds(h *harness.H, hpa, want string) {
	h.Helper()
	if got := h.Field("hpa/"+hpa, ".spec.minReplicas}-{.spec.maxReplicas"); got != want {
		h.Fatalf("hpa/%s allows %s, want %s", hpa, got, want)
	}
}

// giveShopBack undoes changeShop and a later --stop --all, one step at a time.
func giveShopBack(h *harness.H, changed counts) {
	h.Helper()
	scaleEach(h, "--all --start --allow=GITOPS_WILL_REVERT")
	wantCounts(h, changed)
	scaleEach(h, "deploy/single --start", "deploy/both --start", "deploy/paused --start")
	wantCounts(h, counts{"single": 3, "both": 6, "paused": 3})
	scaleEach(h, "deploy web both floored pinned synced --clear", "styrmin/shop --component=worker --clear")
	wantCounts(h, counts{"web": 2, "both": 2, "synced": 2, "worker": 3}) // 3 is the driver's default
	wantBounds(h, "floored", "2-6")
	wantBounds(h, "pinned", "2-7")
	h.WaitField("scaledobject/paused", releasesPause, "")
	wantRendered(h, counts{"web": 2, "single": 3, "both": 2, "parked": 4, "worker": 3})
	wantSoundLedger(h.Styrmin("check -o json").Exits(0)).LacksFinding("OVERRIDE_LEFT_OVER", "OVERRIDE_DRIFT", "AUTOSCALER_HELD", "HOLD_LEFT_OVER")
}

func TestReleasedLedgerOpensWhole(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		deployShop(h)
		changed := changeShop(released(h))
		for _, family := range []string{"workload", "hold", "component", "driver", "deployment", "declared"} {
			if len(overrideEntries(h, family+"_")) == 0 {
				h.Fatalf("the released binary wrote no %s entry: %v", family, overrideEntries(h, ""))
			}
		}
		h.WaitField("scaledobject/paused", releasesPause, "0")

		wantCells(h, changedShopCells)
		wantRendered(h, counts{"web": 5, "single": 0, "both": 0, "parked": 4, "worker": 4})
		// The write took the field from Flux, so only the note says what Git declares.
		synced := h.Styrmin("explain deploy/synced -o json").Exits(0).Verdict(api.VerdictReverts)
		synced.Expect(ptr.Deref(synced.Report().Forecast.Count, 0) == 2, "want the count that Flux declares")

		scaleEach(released(h), "--all --stop --allow=GITOPS_WILL_REVERT")
		wantCounts(h, counts{"web": 0, "parked": 0, "floored": 0, "pinned": 0, "worker": 0, "synced": 0})
		wantRendered(h, counts{"web": 0, "parked": 0, "worker": 0})
		giveShopBack(h, changed)
	})
}

func TestReleasedBinaryReadsOurLedger(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		old := released(h)
		deployShop(h)
		changed := changeShop(h)
		standing := counts{"web": 5, "single": 0, "both": 0, "parked": 4, "worker": 4, "synced": 5}
		wantCells(old, changedShopCells)
		wantRendered(old, standing)

		// Our post-render notes the chart's values.
		wantRendered(h, counts{"web": 5, "single": 0, "both": 0, "parked": 4, "worker": 4})
		wantCells(old, changedShopCells)
		wantRendered(old, standing)

		scaleEach(h, "--all --stop --allow=GITOPS_WILL_REVERT")
		wantCells(old, map[string]string{"web": "5 (override), stopped", "worker": "4 (override), stopped"})
		wantRendered(old, counts{"web": 0, "parked": 0, "worker": 0})

		// Whatever we keep of ended entries is neither damage nor a count.
		giveShopBack(h, changed)
		wantCells(old, map[string]string{"floored": "4 (hpa/floored, 2-6)", "worker": "3 (driver default)"})
		wantRendered(old, counts{"web": 2, "single": 3, "both": 2, "parked": 4, "worker": 3, "synced": 2})
		wantSoundLedger(old.Styrmin("check -o json").Exits(0))
	})
}

// A turn is one command, and the count that follows from it.
type releasesTurn struct {
	flags string
	count int
	// bounds are the HPA's, where there is one.
	bounds string
}

func TestReleasesTakeTurnsOnOneEntry(t *testing.T) {
	t.Parallel()
	for name, turns := range map[string][]releasesTurn{
		"web": {
			{flags: "--replicas=5", count: 5}, {flags: "--replicas=6", count: 6}, {flags: "--stop"}, {flags: "--start", count: 6},
			{flags: "--replicas=4", count: 4}, {flags: "--clear", count: 2},
			{flags: "--stop"}, {flags: "--replicas=3", count: 3}, {flags: "--clear", count: 2},
		},
		"worker": {
			{flags: "--replicas=5", count: 5}, {flags: "--replicas=6", count: 6}, {flags: "--stop"}, {flags: "--start", count: 6},
			{flags: "--replicas=4", count: 4}, {flags: "--clear", count: 3},
		},
		"pinned": {
			{"--replicas=4 --autoscaler=floor", 4, "4-7"}, {"--replicas=9 --autoscaler=pin", 9, "9-9"},
			{"--replicas=5 --autoscaler=pin", 5, "5-5"}, {"--stop", 0, "5-5"}, {"--start", 5, "5-5"}, {"--clear", 5, "2-7"},
		},
	} {
		for first, who := range []string{"the release begins", "we begin"} {
			t.Run(name+"/"+who, func(t *testing.T) {
				harness.Run(t, func(h *harness.H) { takeTurns(h, name, first, turns) })
			})
		}
	}
}

func takeTurns(h *harness.H, name string, first int, turns []releasesTurn) {
	h.WithStdin(h.YAML(componentWorkload(name, name, int32(releasesChart[name])))).Kubectl("create -f -")
	binaries := []*harness.H{released(h), h}
	switch name {
	case "worker":
		binaries[1-first].WithStdin(postRenderDriver).Styrmin("apply -f - --wait=false").Exits(0)
	case "pinned":
		h.WithStdin(harness.HPA(name, 2, 7)).Kubectl("create -f -")
	}
	for i, turn := range turns {
		scaleEach(binaries[(first+i)%2], "deploy/"+name+" "+turn.flags)
		h.WaitField("deploy/"+name, ".spec.replicas", strconv.Itoa(turn.count))
		for _, binary := range binaries {
			wantSoundLedger(binary.Styrmin("get -o json").Exits(0)).LacksFinding("OVERRIDE_DRIFT", "HOLD_NOT_IN_EFFECT")
			if turn.bounds == "" {
				wantRendered(binary, counts{name: turn.count})
			}
		}
		if turn.bounds != "" {
			wantBounds(h, name, turn.bounds)
		}
	}
}
