// Package install tests each way to install the plugin, and runs what was installed outside the checkout.
package install

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const version = "v1.2.3"

func TestMain(m *testing.M) {
	os.Exit(harness.Main(m))
}

// withKrew returns a handle that has krew, and the developer's Go with its caches.
func withKrew(h *harness.H) *harness.H {
	h.Must(os.Symlink(tool(h, testbed.Krew), filepath.Join(h.BinDir(), "kubectl-krew")))
	// A real krew has an index, without which it uninstalls nothing.
	h.Start("git", "init", filepath.Join(h.Home, ".krew", "index", "default")).Wait().Exits(0)
	settings, err := exec.CommandContext(h.Context(), "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	h.Must(err)
	paths := strings.Split(string(settings), "\n")
	path := strings.Join([]string{filepath.Join(h.Home, ".krew", "bin"), h.BinDir(), filepath.Join(paths[0], "bin"), "/usr/bin", "/bin"}, ":")
	// Without -trimpath the build shares the tests' cache.
	return h.WithEnv("KREW_NO_UPGRADE_CHECK=1", "PATH="+path, "GOCACHE="+paths[1], "GOMODCACHE="+paths[2], "GOFLAGS="+os.Getenv("GOFLAGS"), "DIST_BUILD_FLAGS=")
}

func TestKrewInstallsFromACheckout(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h.Start("make", "-C", testbed.Root(), "krew-install").Wait().Exits(2).StderrContains("needs kubectl and krew")
		h = withKrew(h)
		h.TryKubectl("styrmin version").Exits(1).StderrContains("unknown command")
		for _, version := range []string{"v1.2.2", version} {
			h.Start("make", "-C", testbed.Root(), "krew-install", "VERSION="+version).Wait().Exits(0)
			h.Kubectl("styrmin version").Contains(version)
		}
		doesTheMainJob(h)
	})
}

// TestDist validates the folder that `make check-dist` names, or else a build for this machine.
func TestDist(t *testing.T) {
	harness.Run(t, func(h *harness.H) {
		h = withKrew(h)
		dist := os.Getenv("STYRMIN_TEST_DIST")
		if dist == "" {
			dist = filepath.Join(h.Home, "dist")
			h.Start("make", "-C", testbed.Root(), "dist", "VERSION="+version, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "DIST_DIR="+dist).Wait().Exits(0)
		}
		// The validator downloads each archive, and none is published yet.
		release := httptest.NewServer(http.FileServer(http.Dir(dist)))
		defer release.Close()
		published, err := os.ReadFile(filepath.Join(dist, "styrmin.yaml"))
		h.Must(err)
		manifest := h.WriteFile("styrmin.yaml", regexp.MustCompile(`uri: ".*/`).ReplaceAllString(string(published), `uri: "`+release.URL+"/"))

		h.Start(tool(h, testbed.KrewValidator), "-manifest", manifest).Wait().Exits(0)
		h.TryKubectl("krew install", "--manifest="+manifest, "--archive="+h.WriteFile("other.tar.gz", "other")).Exits(1).StderrContains("checksum")
	})
}

func TestGoInstallFromAGitURL(t *testing.T) {
	if _, err := os.Stat(filepath.Join(testbed.Root(), ".git")); err != nil {
		t.Skip("this copy of the source is not a git repository")
	}
	harness.Run(t, func(h *harness.H) {
		clone := filepath.Join(h.Home, "clone")
		build(h, "git", "clone", "--depth=1", "file://"+testbed.Root(), clone)
		build(h, "env", "GOBIN="+h.BinDir(), "go", "install", "-C", clone, "./cmd/kubectl-styrmin")

		// "go install MODULE@VERSION" refuses a module that has either directive.
		module, err := os.ReadFile(filepath.Join(clone, "go.mod"))
		h.Must(err)
		if directive := regexp.MustCompile(`(?m)^(replace|exclude)\b`).Find(module); directive != nil {
			h.Errorf("go.mod has a %s directive", directive)
		}

		h.Must(os.RemoveAll(clone))
		doesTheMainJob(h)
	})
}

// doesTheMainJob goes through Kubectl, since Styrmin would put the checkout's own build on the PATH.
func doesTheMainJob(h *harness.H) {
	h.Helper()
	h.Apply(harness.Deployment("web", 2))
	h.WaitRollout("deploy/web")
	h.Kubectl("styrmin get").Contains("deployment/web", "2/2")
	h.Kubectl("styrmin explain deploy/web -o json").Source(api.SourceManifest).Healthy()
	h.Kubectl("styrmin scale deploy/web --replicas=3 -o json").Outcome(api.OutcomeScaled)
	h.WantReplicas("deploy/web", 3)
}

// build runs a command in the developer's environment, where Go and its caches are.
func build(h *harness.H, program string, args ...string) {
	h.Helper()
	cmd := exec.CommandContext(h.Context(), program, args...)
	if output, err := cmd.CombinedOutput(); err != nil {
		h.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func tool(h *harness.H, pkg string) string {
	h.Helper()
	path, err := testbed.Tool(h.Context(), pkg)
	h.Must(err)
	return path
}
