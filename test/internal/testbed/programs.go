package testbed

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// Programs that Tool builds, at the versions in test/tools/go.mod.
const (
	Kind          = "sigs.k8s.io/kind"
	Krew          = "sigs.k8s.io/krew/cmd/krew"
	KrewValidator = "sigs.k8s.io/krew/cmd/validate-krew-manifest"
	etcd          = "go.etcd.io/etcd/server/v3"
	kwok          = "sigs.k8s.io/kwok/cmd/kwok"
	kwokctl       = "sigs.k8s.io/kwok/cmd/kwokctl"
)

var helmVersions = map[int]string{3: "3.19.0", 4: "4.2.0"}

// Root returns the top of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Plugin builds the checkout's kubectl-styrmin and returns its path.
func Plugin(ctx context.Context) (string, error) {
	return Build(ctx, "./cmd/kubectl-styrmin")
}

// Build builds a program of the checkout and returns its path. An unchanged one is not linked again.
func Build(ctx context.Context, pkg string) (string, error) {
	dir, unlock, err := lockCache("checkout-" + digest([]byte(Root())))
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(dir, filepath.Base(pkg))
	return path, run(exec.CommandContext(ctx, "go", "build", "-C", Root(), "-ldflags=-w", "-o", path, pkg))
}

// Tool returns the path of a program of the tools module, and builds it on first use.
func Tool(ctx context.Context, pkg string) (string, error) {
	tools := filepath.Join(Root(), "test", "tools")
	versions, err := os.ReadFile(filepath.Join(tools, "go.mod"))
	if err != nil {
		return "", err
	}
	name := filepath.Base(pkg)
	if pkg == etcd {
		name = "etcd"
	}
	dir, err := cached(name+"-"+digest(versions), func(dir string) error {
		return run(exec.CommandContext(ctx, "go", "build", "-C", tools, "-o", filepath.Join(dir, name), pkg))
	})
	return filepath.Join(dir, name), err
}

// Kubectl returns the path of the kubectl that matches Version, and fetches it on first use.
func Kubectl(ctx context.Context) (string, error) {
	if builtKubernetes() {
		bin, err := buildKubernetes(ctx)
		return filepath.Join(bin, "kubectl"), err
	}
	if hasMicromamba() {
		bin, err := conda(ctx, "kubernetes-client", Version())
		return filepath.Join(bin, "kubectl"), err
	}
	dir, err := cached("kubectl-"+Version(), func(dir string) error {
		url := fmt.Sprintf("https://dl.k8s.io/release/v%s/bin/%s/%s/kubectl", Version(), runtime.GOOS, runtime.GOARCH)
		return download(ctx, url, filepath.Join(dir, "kubectl"))
	})
	return filepath.Join(dir, "kubectl"), err
}

// Helm returns the path of Helm 3 or 4, and fetches it on first use.
func Helm(ctx context.Context, major int) (string, error) {
	version, ok := helmVersions[major]
	if !ok {
		return "", fmt.Errorf("the test bed has Helm 3 and 4, not %d", major)
	}
	if hasMicromamba() {
		bin, err := conda(ctx, "kubernetes-helm", version)
		return filepath.Join(bin, "helm"), err
	}
	dir, err := cached("helm-"+version, func(dir string) error {
		install := exec.CommandContext(ctx, "go", "install", fmt.Sprintf("helm.sh/helm/v%d/cmd/helm@v%s", major, version))
		install.Env = append(os.Environ(), "GOBIN="+dir)
		return run(install)
	})
	return filepath.Join(dir, "helm"), err
}

func hasMicromamba() bool {
	_, err := exec.LookPath("micromamba")
	return err == nil
}

// conda installs one conda-forge package and returns its bin folder.
func conda(ctx context.Context, pkg, version string) (string, error) {
	dir, err := cached(pkg+"-"+version, func(dir string) error {
		return run(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--override-channels",
			"--channel=conda-forge", "--prefix="+filepath.Join(dir, "env"), pkg+"="+version))
	})
	return filepath.Join(dir, "env", "bin"), err
}

func download(ctx context.Context, url, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	program, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o700)
}

// cached returns a folder of the cache, filled once however many processes ask at the same time.
func cached(name string, fill func(dir string) error) (string, error) {
	dir, unlock, err := lockCache(name)
	if err != nil {
		return "", err
	}
	defer unlock()
	complete := filepath.Join(dir, ".complete")
	if _, err := os.Stat(complete); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "testbed: fetching %s, once\n", name)
	if err := os.RemoveAll(dir); err != nil { // what an interrupted fill left
		return "", err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil { // a caller that waits for the lock may have made it again
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", fmt.Errorf("fetching %s: %w", name, err)
	}
	return dir, os.WriteFile(complete, nil, 0o600)
}

func cacheDir(name string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "kubectl-styrmin-testbed", name)
	return dir, os.MkdirAll(dir, 0o750)
}

func lockCache(name string) (dir string, unlock func(), err error) {
	if dir, err = cacheDir(name); err != nil {
		return "", nil, err
	}
	lock, err := os.Create(dir + ".lock")
	if err != nil {
		return "", nil, err
	}
	unlock = func() { _ = lock.Close() }
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		unlock()
		return "", nil, err
	}
	return dir, unlock, nil
}

func digest(data []byte) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(data))
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
