// Package controllers holds the profiles of some operators against the real programs, on loopback.
//
// It runs with STYRMIN_TEST_CONTROLLERS=all, which `make test-controllers` sets, and builds each program on first use.
package controllers

import (
	"context"
	"errors"
	"os"
	"testing"

	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

func wanted() bool { return os.Getenv("STYRMIN_TEST_CONTROLLERS") == "all" }

func TestMain(m *testing.M) {
	if !wanted() {
		os.Exit(m.Run())
	}
	os.Exit(harness.Main(m, installCRDs))
}

// installCRDs puts upstream's own in the place of our reductions.
func installCRDs(ctx context.Context, config *envconf.Config) (context.Context, error) {
	rollouts, rolloutsErr := testbed.Upstream(ctx, "rollouts", rolloutsModule)
	prometheus, prometheusErr := testbed.Upstream(ctx, "prometheus-operator", prometheusModule)
	vpa, vpaErr := testbed.Upstream(ctx, "vpa", vpaModule)
	postgres, postgresErr := testbed.Upstream(ctx, "cloudnativepg", postgresModule)
	karpenter, karpenterErr := testbed.Upstream(ctx, "karpenter", "sigs.k8s.io/karpenter")
	if err := errors.Join(rolloutsErr, prometheusErr, vpaErr, postgresErr, karpenterErr); err != nil {
		return ctx, err
	}
	files := []string{
		prometheus + "/example/prometheus-operator-crd",
		vpa + "/deploy/vpa-v1-crd-gen.yaml",
		postgres + "/config/crd/bases/postgresql.cnpg.io_clusters.yaml",
		karpenter + "/pkg/apis/crds", karpenter + "/kwok/apis/crds",
	}
	for _, name := range []string{"rollout", "experiment", "analysis-run", "analysis-template", "cluster-analysis-template"} {
		files = append(files, rollouts+"/manifests/crds/"+name+"-crd.yaml")
	}
	return harness.Install(files...)(ctx, config)
}

func run(t *testing.T, test func(h *harness.H), marks ...harness.Mark) {
	t.Helper()
	if !wanted() {
		t.Skip("runs in make test-controllers")
	}
	harness.Run(t, test, append(marks, harness.LocalOnly)...)
}

func start(h *harness.H, module, pkg string, args ...string) {
	program, err := testbed.Controller(h.Context(), module, pkg, testbed.Unoptimised)
	h.Must(err)
	h.Start(program, args...)
}

// create leaves no applied manifest, which would have a say in the forecast.
func create(h *harness.H, object any) { h.WithStdin(h.YAML(object)).Kubectl("create -f -") }
