package testbed

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Unoptimised is a flag for [Controller]. A controller links some 2,000 packages, which compile much sooner so.
const Unoptimised = "-gcflags=all=-N -l -dwarf=false"

// Controller returns the path of a program of a module under test/tools, and builds it on first use. Each such
// module has the Kubernetes libraries that its upstream needs. The flags are for go build.
func Controller(ctx context.Context, module, pkg string, flags ...string) (string, error) {
	dir, err := buildModule(ctx, module, module, pkg, flags...)
	return filepath.Join(dir, module), err
}

// builtKubernetes says whether Version is the one of test/tools/kubernetes, which conda-forge does not have.
func builtKubernetes() bool {
	text, err := os.ReadFile(filepath.Join(Root(), "test", "tools", "kubernetes", "go.mod"))
	return err == nil && regexp.MustCompile(`k8s.io/kubernetes v`+regexp.QuoteMeta(Version())+`\s`).Match(text)
}

// buildKubernetes returns a folder with the control plane's programs and kubectl.
func buildKubernetes(ctx context.Context) (string, error) {
	major, rest, _ := strings.Cut(Version(), ".")
	minor, _, _ := strings.Cut(rest, ".")
	stamp := []string{"-ldflags=-s -w"}
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		stamp = append(stamp, fmt.Sprintf("-X %[1]s.gitVersion=v%[2]s -X %[1]s.gitMajor=%[3]s -X %[1]s.gitMinor=%[4]s", pkg, Version(), major, minor))
	}
	return buildModule(ctx, "kubernetes", "", "tool", strings.Join(stamp, " "), "-gcflags=all=-dwarf=false")
}

// buildModule builds packages of a module under test/tools into a folder of the cache. With no name, each keeps its own.
func buildModule(ctx context.Context, module, name, pkg string, flags ...string) (string, error) {
	source := filepath.Join(Root(), "test", "tools", module)
	inputs := []byte(pkg)
	err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		inputs = append(inputs, content...)
		return err
	})
	if err != nil {
		return "", err
	}
	return cached(module+"-"+digest(inputs), func(dir string) error {
		build := []string{"build", "-C", source, "-o", filepath.Join(dir, name), "-ldflags=-s -w"}
		return run(exec.CommandContext(ctx, "go", slices.Concat(build, flags, []string{pkg})...))
	})
}

// Upstream returns the folder of a dependency of a module under test/tools, which is where its CRDs are.
func Upstream(ctx context.Context, module, dependency string) (string, error) {
	source := filepath.Join(Root(), "test", "tools", module)
	if err := run(exec.CommandContext(ctx, "go", "-C", source, "mod", "download", dependency)); err != nil {
		return "", err
	}
	dir, err := exec.CommandContext(ctx, "go", "list", "-C", source, "-m", "-f", "{{.Dir}}", dependency).Output()
	if err != nil {
		return "", fmt.Errorf("finding %s: %w", dependency, err)
	}
	return strings.TrimSpace(string(dir)), nil
}
