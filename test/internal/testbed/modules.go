package testbed

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Controller returns the path of a program of a module under test/tools, and builds it on first use. Each such
// module has the Kubernetes libraries that its upstream needs. The flags are for go build.
func Controller(ctx context.Context, module, pkg string, flags ...string) (string, error) {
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
	dir, err := cached(module+"-"+digest(inputs), func(dir string) error {
		build := []string{"build", "-C", source, "-o", filepath.Join(dir, module), "-ldflags=-s -w"}
		return run(exec.CommandContext(ctx, "go", slices.Concat(build, flags, []string{pkg})...))
	})
	return filepath.Join(dir, module), err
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
