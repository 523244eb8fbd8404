// Package harness makes an end-to-end test a few lines long. It runs an e2e-framework suite on the local control
// plane of package testbed or, with STYRMIN_TEST_PROVIDER=kind, on kind, and drives the plugin through real kubectl.
//
//	func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }
//
//	func TestScaleUp(t *testing.T) {
//		harness.Run(t, func(h *harness.H) {
//			h.Apply(harness.Deployment("web", 2))
//			h.WaitRollout("deploy/web")
//			h.Styrmin("scale deploy/web --replicas=3").Exits(0).Contains("2 → 3")
//			h.Styrmin("explain deploy/web -o json").Exits(0).LacksFinding("PODS_PENDING")
//		})
//	}
//
// Each test has a namespace, a home folder and a kubeconfig of its own, and runs beside the others unless it is
// marked Alone. Commands see none of the user's environment. Wherever a method takes a line and more arguments,
// the line is split at spaces and the further arguments are passed as they are. A failed step ends the test.
package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/pkg/envconf"
	"sigs.k8s.io/e2e-framework/pkg/features"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// Patience bounds every wait. It is generous because only a failing test uses it up.
const Patience = 3 * time.Minute

// Mark says what a test needs.
type Mark string

const (
	// Alone is for a test that changes or counts what the whole cluster shares. The harness deletes the CRDs,
	// webhooks and the like that it adds. Without the mark, a test that does either fails.
	Alone Mark = "alone"
	// LocalOnly is for a test that needs KWOK, a loopback server or the control plane's processes. kind skips it.
	LocalOnly Mark = "local-only"
)

// H is one test's handle on the cluster.
type H struct {
	*testing.T
	// Namespace is new, and the default of every command.
	Namespace string
	// Home is the commands' home and working folder.
	Home string
	// Kubeconfig is the path of the kubeconfig that commands use.
	Kubeconfig string
	// Config, Client and Dynamic are always an administrator's.
	Config  *rest.Config
	Client  kubernetes.Interface
	Dynamic dynamic.Interface

	env     []string
	stdin   string
	isAlone bool
}

// Run runs a test as a feature of the suite, in a new namespace.
func Run(t *testing.T, test func(h *H), marks ...Mark) {
	t.Helper()
	if slices.Contains(marks, LocalOnly) && provider != localProvider {
		t.Skip("needs the local control plane")
	}
	if leftOut(t.Name()) {
		t.Skip("runs in make test-e2e")
	}
	alone := slices.Contains(marks, Alone)
	if !alone {
		t.Parallel()
	}
	suite.Test(t, features.New("on").Assess(provider, func(ctx context.Context, t *testing.T, config *envconf.Config) context.Context {
		test(newH(t, config.KubeconfigFile(), alone))
		return ctx
	}).Feature())
}

func newH(t *testing.T, adminKubeconfig string, alone bool) *H {
	t.Helper()
	h := &H{T: t, Home: t.TempDir(), Kubeconfig: adminKubeconfig, isAlone: alone}
	var err error
	h.Config, err = testbed.LoadConfig(adminKubeconfig)
	h.Must(err)
	h.Client, h.Dynamic = kubernetes.NewForConfigOrDie(h.Config), dynamic.NewForConfigOrDie(h.Config)
	kubectl, err := testbed.Kubectl(t.Context())
	h.Must(err)
	h.Must(os.Mkdir(h.BinDir(), 0o750))
	h.Must(os.Symlink(kubectl, filepath.Join(h.BinDir(), "kubectl")))
	if alone {
		h.alone()
	} else {
		h.beside()
	}
	return h.NewNamespace()
}

// NewNamespace returns a handle whose commands default to another new namespace.
func (h *H) NewNamespace() *H {
	h.Helper()
	name := namespacePrefix + rand.String(6)
	_, err := h.Client.CoreV1().Namespaces().Create(h.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	h.Must(err)
	// Admission refuses pods until this account exists.
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	if _, err := h.Client.CoreV1().ServiceAccounts(name).Create(h.Context(), account, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		h.Must(err)
	}
	other := h.inNamespace(name)
	// Clean-ups run last to first: the pods are released once no new one can be created.
	h.Cleanup(func() { h.Must(other.releasePods(context.Background())) })
	h.deleteAtEnd(h.Client.CoreV1().Namespaces().Delete, name)
	return other
}

func (h *H) deleteAtEnd(remove func(context.Context, string, metav1.DeleteOptions) error, name string) {
	h.Cleanup(func() {
		if err := remove(context.Background(), name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
			h.Errorf("deleting %s: %v", name, err)
		}
	})
}

// Sub runs a subtest in the same namespace.
func (h *H) Sub(name string, test func(h *H)) {
	h.Helper()
	h.Run(name, func(t *testing.T) {
		sub := *h
		sub.T = t
		test(&sub)
	})
}

// Must ends the test on an error.
func (h *H) Must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// Eventually waits until a condition holds.
func (h *H) Eventually(what string, holds func() bool) {
	h.Helper()
	h.Until(func() error {
		if holds() {
			return nil
		}
		return fmt.Errorf("waiting for %s", what)
	})
}

// Until waits until a check returns no error, and fails with the last one.
func (h *H) Until(check func() error) {
	h.Helper()
	deadline := time.Now().Add(Patience)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			h.Fatalf("gave up after %s: %v", Patience, err)
		}
		time.Sleep(pause)
	}
}

// WriteFile writes a file under Home, with its folders, and returns its absolute path.
func (h *H) WriteFile(name, content string) string {
	h.Helper()
	path := filepath.Join(h.Home, name)
	h.Must(os.MkdirAll(filepath.Dir(path), 0o750))
	h.Must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// RestartAPIServer kills the API server and returns when it is ready again. Mark the test Alone and LocalOnly.
func (h *H) RestartAPIServer() {
	h.Helper()
	h.Must(controlPlane.RestartAPIServer(h.Context()))
}
