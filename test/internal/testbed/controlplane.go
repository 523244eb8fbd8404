// Package testbed runs a private Kubernetes control plane on loopback, for the tests, the demo and the benchmark.
//
// etcd, kube-apiserver, kube-controller-manager and kube-scheduler are the real programs, with RBAC and admission
// on. KWOK stands in for the kubelets, as stages.yaml scripts it. Every program is fetched on first use into
// kubectl-styrmin-testbed in the user's cache folder.
package testbed

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const (
	startTimeout = 5 * time.Minute
	maxRestarts  = 10
)

// supervisor creates the cluster, and deletes it when its standard input closes. The kernel closes that pipe
// however this process ends, so not even SIGKILL or a test time-out leaves a control plane behind.
const supervisor = `
trap '' PIPE
"$0" create cluster "$@" </dev/null >"$KWOK_WORKDIR/kwokctl.log" 2>&1
echo $?
read -r _
"$0" delete cluster >/dev/null 2>&1
rm -rf "$KWOK_WORKDIR"
`

// Version returns the Kubernetes version to run: STYRMIN_TEST_KUBE_VERSION, or the newest that is supported.
func Version() string {
	return strings.TrimPrefix(cmp.Or(os.Getenv("STYRMIN_TEST_KUBE_VERSION"), "1.34.3"), "v")
}

// Options vary a control plane. The zero value is a whole one.
type Options struct {
	// APIServerOnly leaves out the controllers, the scheduler and KWOK, so that objects stay as they are written.
	APIServerOnly bool
}

// ControlPlane is a running control plane. It starts with no nodes.
type ControlPlane struct {
	// Kubeconfig is the path of an administrator's kubeconfig.
	Kubeconfig string
	// Config is the same, for clients.
	Config *rest.Config
	// EtcdURL is where the API server stores its objects.
	EtcdURL string

	dir        string
	kwokctl    string
	supervisor *exec.Cmd
	lifeline   io.Closer
}

// Start starts a control plane on free ports and waits until it is ready. It lasts until Stop or the process's end.
func Start(ctx context.Context, options Options) (*ControlPlane, error) {
	flags, err := createFlags(ctx, options)
	if err != nil {
		return nil, err
	}
	c := &ControlPlane{}
	if c.kwokctl, err = Tool(ctx, kwokctl); err != nil {
		return nil, err
	}
	if c.dir, err = os.MkdirTemp("", "styrmin-testbed-"); err != nil {
		return nil, err
	}
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	if err := c.start(ctx, flags, options); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *ControlPlane) start(ctx context.Context, flags []string, options Options) (err error) {
	if err := c.create(flags); err != nil {
		return err
	}
	if c.Config, err = LoadConfig(c.Kubeconfig); err != nil {
		return err
	}
	if err := c.waitReady(ctx); err != nil || options.APIServerOnly {
		return err
	}
	return c.waitForControllers(ctx)
}

// LoadConfig reads a kubeconfig for clients that are not throttled.
func LoadConfig(kubeconfig string) (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

func (c *ControlPlane) create(flags []string) error {
	config, err := c.writeKwokConfig()
	if err != nil {
		return err
	}
	cmd := c.command(context.Background(), "sh", append([]string{"-c", supervisor, c.kwokctl, "--config=" + config}, flags...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of Ctrl-C's reach
	if c.lifeline, err = cmd.StdinPipe(); err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.supervisor = cmd
	if status, _ := bufio.NewReader(stdout).ReadString('\n'); status != "0\n" {
		return fmt.Errorf("kwokctl could not create the control plane:\n%s", c.logs())
	}
	return nil
}

// command prepares a program that sees this control plane alone, and never the user's kubeconfig.
func (c *ControlPlane) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "HOME="+c.dir, "KWOK_WORKDIR="+c.dir, "KUBECONFIG="+c.Kubeconfig, "KWOK_KUBE_VERSION=v"+Version())
	return cmd
}

func (c *ControlPlane) waitReady(ctx context.Context) error {
	client, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	return c.poll(ctx, "the API server", func(ctx context.Context) bool {
		return client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil
	})
}

// waitForControllers waits for the first thing that the controller manager does.
func (c *ControlPlane) waitForControllers(ctx context.Context) error {
	client, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return err
	}
	return c.poll(ctx, "the controller manager", func(ctx context.Context) bool {
		_, err := client.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err == nil
	})
}

// poll waits for a condition, and meanwhile starts again any program that has ended. On a busy machine the
// controller manager does: it gives the API server only ten seconds to turn healthy.
func (c *ControlPlane) poll(ctx context.Context, what string, ready func(context.Context) bool) error {
	restarts := 0
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		ended := c.ended()
		if ended == "" {
			return ready(ctx), nil
		}
		if restarts++; restarts > maxRestarts {
			return false, fmt.Errorf("%s keeps ending", ended)
		}
		return false, c.startEnded(ctx)
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w\n%s", what, err, c.logs())
	}
	return nil
}

func (c *ControlPlane) startEnded(ctx context.Context) error {
	return run(c.command(ctx, c.kwokctl, "start", "cluster")) // leaves the running programs alone
}

// ended returns the name of a program that no longer runs, if there is one.
func (c *ControlPlane) ended() string {
	files, _ := filepath.Glob(c.clusterFile("pids", "*.pid"))
	for _, file := range files {
		if program := strings.TrimSuffix(filepath.Base(file), ".pid"); c.signal(program, 0) != nil {
			return program
		}
	}
	return ""
}

func (c *ControlPlane) signal(program string, signal syscall.Signal) error {
	text, err := os.ReadFile(c.clusterFile("pids", program+".pid"))
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return err
	}
	return syscall.Kill(pid, signal)
}

// RestartAPIServer kills the API server, starts it again on the same port and data, and waits until it is ready.
func (c *ControlPlane) RestartAPIServer(ctx context.Context) error {
	// The pid file goes too, or kwokctl would take a process that nobody has reaped yet for a running one.
	const program = "kube-apiserver"
	if err := errors.Join(c.signal(program, syscall.SIGKILL), os.Remove(c.clusterFile("pids", program+".pid"))); err != nil {
		return err
	}
	// A killed program keeps its port until its memory is freed. A successor that starts sooner ends at once.
	if err := waitForFreePort(ctx, strings.TrimPrefix(c.Config.Host, "https://")); err != nil {
		return fmt.Errorf("waiting for the API server's port: %w", err)
	}
	if err := c.startEnded(ctx); err != nil {
		return err
	}
	return c.waitReady(ctx)
}

func waitForFreePort(ctx context.Context, address string) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, startTimeout, true, func(context.Context) (bool, error) {
		listener, err := net.Listen("tcp", address)
		return err == nil && listener.Close() == nil, nil
	})
}

// Stop ends every process of the control plane and removes its files.
func (c *ControlPlane) Stop() error {
	if c.supervisor == nil {
		return os.RemoveAll(c.dir)
	}
	return errors.Join(c.lifeline.Close(), c.supervisor.Wait())
}

func (c *ControlPlane) clusterFile(folder, name string) string {
	return filepath.Join(c.dir, "clusters", "kwok", folder, name)
}

// logs returns the end of each program's log.
func (c *ControlPlane) logs() string {
	const tail = 1500
	files, _ := filepath.Glob(c.clusterFile("logs", "*.log"))
	var out strings.Builder
	for _, file := range append(files, filepath.Join(c.dir, "kwokctl.log")) {
		text, _ := os.ReadFile(file)
		fmt.Fprintf(&out, "--- %s\n%s\n", filepath.Base(file), text[max(0, len(text)-tail):])
	}
	return out.String()
}
