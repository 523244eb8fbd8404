package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ReleaseSource returns a folder with the source of the commit that test/released-commit names.
func ReleaseSource(ctx context.Context) (string, error) {
	text, err := os.ReadFile(filepath.Join(Root(), "test", "released-commit"))
	if err != nil {
		return "", err
	}
	commit := strings.TrimSpace(string(text))
	return cached("release-"+commit, func(dir string) error {
		archive := filepath.Join(dir, "source.tar")
		if err := run(exec.CommandContext(ctx, "git", "-C", Root(), "archive", "--output="+archive, commit)); err != nil {
			return fmt.Errorf("this needs a git clone that has the released commit; in a shallow one, run `git fetch --unshallow`: %w", err)
		}
		return run(exec.CommandContext(ctx, "tar", "-xf", archive, "-C", dir))
	})
}

// ReleasedPlugin returns the path of the released kubectl-styrmin, and builds it on first use.
func ReleasedPlugin(ctx context.Context) (string, error) {
	source, err := ReleaseSource(ctx)
	if err != nil {
		return "", err
	}
	dir, err := cached(filepath.Base(source)+"-bin", func(dir string) error {
		return run(exec.CommandContext(ctx, "go", "build", "-C", source, "-buildvcs=false", "-o", dir, "./cmd/kubectl-styrmin"))
	})
	return filepath.Join(dir, "kubectl-styrmin"), err
}

// OutsidePlugin builds the program of test/outside against a source tree, Root or ReleaseSource, and returns its path.
func OutsidePlugin(ctx context.Context, source string) (string, error) {
	dir, unlock, err := lockCache("outside-" + digest([]byte(Root()+source)))
	if err != nil {
		return "", err
	}
	defer unlock()
	module, workspace := filepath.Join(Root(), "test", "outside"), filepath.Join(dir, "go.work")
	if err := os.RemoveAll(workspace); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "kubectl-styrmin")
	for _, args := range [][]string{{"work", "init", module, source}, {"build", "-buildvcs=false", "-o", path, module}} {
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK="+workspace)
		if err := run(cmd); err != nil {
			return "", err
		}
	}
	return path, nil
}
