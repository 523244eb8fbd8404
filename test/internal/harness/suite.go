package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/e2e-framework/pkg/env"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/envfuncs"
	"sigs.k8s.io/e2e-framework/support/kind"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	localProvider = "local"
	kindProvider  = "kind"
)

// What Main sets up, once for each test binary.
var (
	suite        env.Environment
	controlPlane *testbed.ControlPlane // nil on kind

	provider   = cmp.Or(os.Getenv("STYRMIN_TEST_PROVIDER"), localProvider)
	pluginPath = sync.OnceValues(func() (string, error) { return testbed.Plugin(context.Background()) })
)

// Main starts a cluster with the test CRDs, runs the package's tests and removes the cluster. TestMain calls it.
// Further set-up steps run when the cluster is ready.
func Main(m *testing.M, setup ...env.Func) int {
	suite = env.New()
	switch provider {
	case localProvider:
		suite.Setup(startLocal).Finish(stopLocal)
	case kindProvider:
		name := envconf.RandomName("styrmin", 16)
		suite.Setup(startKind(name)).Finish(envfuncs.DestroyCluster(name))
	default:
		fmt.Fprintf(os.Stderr, "STYRMIN_TEST_PROVIDER is %q: want %s or %s\n", provider, localProvider, kindProvider)
		return 1
	}
	return suite.Setup(installCRDs).Setup(setup...).Setup(awaitDiscovery).Run(m)
}

// lazyCollection is the GOGC of every program in a test. It trades memory for about a quarter of the suite's processor time.
const lazyCollection = "400"

func startLocal(ctx context.Context, config *envconf.Config) (context.Context, error) {
	if err := os.Setenv("GOGC", lazyCollection); err != nil {
		return ctx, err
	}
	var err error
	if controlPlane, err = testbed.Start(ctx, testbed.Options{}); err != nil {
		return ctx, err
	}
	config.WithKubeconfigFile(controlPlane.Kubeconfig)
	if err := controlPlane.AddNodes(ctx, 12, "64", "256Gi"); err != nil {
		return ctx, err
	}
	return ctx, controlPlane.WaitForNodes(ctx)
}

func stopLocal(ctx context.Context, _ *envconf.Config) (context.Context, error) {
	if controlPlane == nil {
		return ctx, nil
	}
	return ctx, controlPlane.Stop()
}

func startKind(name string) env.Func {
	return func(ctx context.Context, config *envconf.Config) (context.Context, error) {
		path, err := testbed.Tool(ctx, testbed.Kind)
		// kind adds its cluster to $KUBECONFIG, which must not be the user's.
		if err := errors.Join(err, os.Setenv("KUBECONFIG", filepath.Join(os.TempDir(), name+".kubeconfig"))); err != nil {
			return ctx, err
		}
		create := envfuncs.CreateClusterWithConfig(kind.NewProvider(), name, filepath.Join(testbed.Root(), "test", "kind.yaml"),
			kind.WithPath(path), kind.WithImage("kindest/node:v"+testbed.Version()))
		return create(ctx, config)
	}
}

func installCRDs(ctx context.Context, config *envconf.Config) (context.Context, error) {
	return ctx, testbed.InstallCRDs(ctx, config.KubeconfigFile())
}

// Install is a set-up step for Main that applies manifests which all tests share, such as CRDs.
func Install(files ...string) env.Func {
	return func(ctx context.Context, config *envconf.Config) (context.Context, error) {
		return ctx, testbed.Install(ctx, config.KubeconfigFile(), files...)
	}
}

func awaitDiscovery(ctx context.Context, config *envconf.Config) (context.Context, error) {
	client, err := testbed.LoadConfig(config.KubeconfigFile())
	if err != nil {
		return ctx, err
	}
	_ = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, Patience, true, func(ctx context.Context) (bool, error) {
		_, err = settledDiscovery(ctx, client) // the last error says more than the time-out
		return err == nil, nil
	})
	return ctx, err
}
