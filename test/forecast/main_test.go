// Package forecast proves forecasts by letting them come true: it forecasts, scales, lets the real tool act, and compares.
//
// By default only the situations marked quick run. STYRMIN_TEST_FORECAST=all, which `make test-forecast` sets, runs
// them all, and builds Argo CD, Flux and KEDA on first use.
package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m, harness.ServeMetrics, installCRDs)) }

func runsAll() bool { return os.Getenv("STYRMIN_TEST_FORECAST") == "all" }

// installCRDs installs the kinds of every tool that will run, so that all situations see the same cluster.
func installCRDs(ctx context.Context, config *envconf.Config) (context.Context, error) {
	files := []string{testdata("widget.yaml")}
	if runsAll() {
		argo, argoErr := testbed.Upstream(ctx, "argocd", "github.com/argoproj/argo-cd/v3")
		flux, fluxErr := testbed.Upstream(ctx, "flux", kustomizeController)
		keda, kedaErr := testbed.Upstream(ctx, "keda", kedaModule)
		helm, helmErr := testbed.Upstream(ctx, "helm-controller", helmController)
		source, sourceErr := testbed.Upstream(ctx, "helm-controller", sourceController)
		if err := errors.Join(argoErr, fluxErr, kedaErr, helmErr, sourceErr); err != nil {
			return ctx, err
		}
		for _, name := range []string{"application", "applicationset", "appproject"} {
			files = append(files, argo+"/manifests/crds/"+name+"-crd.yaml")
		}
		for _, module := range []string{flux, helm, source, keda} {
			files = append(files, module+"/config/crd/bases")
		}
	}
	return harness.Install(files...)(ctx, config)
}

// groups is the table, in the order of the docs.
func groups() []group {
	return []group{
		hpaSituations(),
		kedaSituations(),
		helmSituations(),
		argoSituations(),
		kustomizationSituations(),
		helmReleaseSituations(),
	}
}

// group is the situations of one tool.
type group struct {
	tool       string
	situations []situation
}

// situation is one row of the table.
type situation struct {
	name  string
	quick bool
	// arrange deploys the workload.
	arrange func(h *harness.H) scene
	// verdict is the forecast, and what has to happen. finding is the code that comes with it, or "".
	verdict api.Verdict
	finding string
	// truth is what has to happen where the verdict is UNKNOWN.
	truth api.Verdict
}

// scene is a workload that is ready to be scaled, and the ways in which its tool acts.
type scene struct {
	// target is "deploy/web" unless set, and flags are "--replicas=5" unless set.
	target, flags string
	// user runs the plugin, where that is not an administrator.
	user *harness.H
	// read returns the value that has to last. Unless set, it is the target's count.
	read func() string
	// wrote is what read returns after the write. Unless set, it is the number after --replicas.
	wrote string
	// racing says that the tool may act before anyone has looked at the write.
	racing bool
	// idle gives the tool one whole chance to act by itself.
	idle func()
	// deploy makes the next deploy, of an unrelated change, and says whether it succeeded.
	deploy func() bool
	// observe replaces idle and deploy, for what they cannot tell, such as AUTOSCALED.
	observe func() api.Verdict
}

// deployFindings are the codes that no situation may raise unless it names them.
var deployFindings = []string{"HELM_UPGRADE_CONFLICT", "HELM_UPGRADE_RESETS", "GITOPS_WILL_REVERT"}

func needsAll(t *testing.T) {
	t.Helper()
	if !runsAll() {
		t.Skip("runs in make test-forecast")
	}
}

func TestForecastsComeTrue(t *testing.T) {
	for _, g := range groups() {
		for _, s := range g.situations {
			t.Run(g.tool+"/"+s.name, func(t *testing.T) {
				if !s.quick {
					needsAll(t)
				}
				harness.Run(t, s.prove, harness.LocalOnly)
			})
		}
	}
}

func (s situation) prove(h *harness.H) {
	c := s.arrange(h).withDefaults(h)
	scale := fmt.Sprintf("scale %s %s --wait=false -o json", c.target, c.flags)
	if s.finding != "" {
		scale += " --allow=" + s.finding
	}
	forecast := s.check(c.user.Styrmin(scale + " --dry-run=client").Exits(0))
	c.user.Styrmin(scale).Exits(0)
	if !c.racing {
		c.wantValue(h, c.wrote)
		// The write has taken the field, and the forecast has to be the same.
		s.check(c.user.Styrmin("explain -o json", c.target).Exits(0))
	}

	want := cmp.Or(s.truth, s.verdict)
	happened, deployed := c.letHappen(h, want)
	if happened != want {
		h.Fatalf("what happened is %s, and the forecast was %s: %s", happened, forecast.Verdict, forecast.Message)
	}
	if conflict := s.finding == "HELM_UPGRADE_CONFLICT"; s.finding != "" && conflict == deployed {
		h.Fatalf("the finding is %s, and the deploy succeeded: %t", s.finding, deployed)
	}
	if forecast.Count != nil && deployed && want != api.VerdictHolds && c.observe == nil {
		h.WantReplicas(c.target, int(*forecast.Count))
	}
}

func (s situation) check(result *harness.Result) *api.Forecast {
	result.Verdict(s.verdict).LacksFinding(slices.DeleteFunc(slices.Clone(deployFindings), func(code string) bool { return code == s.finding })...)
	if s.finding != "" {
		result.HasFinding(s.finding)
	}
	return result.Report().Forecast
}

func (c scene) withDefaults(h *harness.H) scene {
	c.target, c.flags, c.user = cmp.Or(c.target, "deploy/web"), cmp.Or(c.flags, "--replicas=5"), cmp.Or(c.user, h)
	if c.read == nil {
		c.read = func() string { return h.Field(c.target, ".spec.replicas") }
	}
	if _, rest, found := strings.Cut(c.flags, "--replicas="); found && c.wrote == "" {
		c.wrote, _, _ = strings.Cut(rest, " ")
	}
	if c.idle == nil {
		c.idle = func() {}
	}
	return c
}

func (c scene) wantValue(h *harness.H, want string) {
	h.Helper()
	if got := c.read(); got != want {
		h.Fatalf("the value is %s, want %s", strconv.Quote(got), want)
	}
}

// letHappen returns the verdict that would have been right, and whether any deploy succeeded.
func (c scene) letHappen(h *harness.H, expected api.Verdict) (happened api.Verdict, deployed bool) {
	if c.observe != nil {
		return c.observe(), true
	}
	undone := func() bool {
		c.idle()
		return c.read() != c.wrote
	}
	if expected == api.VerdictReverts {
		h.Eventually("the tool to undo the write", undone)
		return api.VerdictReverts, true
	}
	if undone() {
		return api.VerdictReverts, true
	}
	if deployed = c.deploy == nil || c.deploy(); !deployed || undone() {
		return api.VerdictUntilNextDeploy, deployed
	}
	return api.VerdictHolds, true
}
