package testbed

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const kedaModule = "github.com/kedacore/keda/v2"

// KEDA returns the path of KEDA's operator and the folder of its CRDs, and builds the operator on first use.
// It has a module of its own, since it needs older Kubernetes libraries than the other tools.
func KEDA(ctx context.Context) (operator, crds string, err error) {
	module := filepath.Join(Root(), "test", "tools", "keda")
	versions, err := os.ReadFile(filepath.Join(module, "go.mod"))
	if err != nil {
		return "", "", err
	}
	dir, err := cached("keda-"+digest(versions), func(dir string) error {
		// The operator links some 2,000 packages, and compiles much sooner without optimisation.
		// Its file name becomes its field manager, which is "keda" in KEDA's image.
		build := exec.CommandContext(ctx, "go", "build", "-C", module, "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w",
			"-o", filepath.Join(dir, "keda"), kedaModule+"/cmd/operator")
		if err := run(build); err != nil {
			return err
		}
		source, err := exec.CommandContext(ctx, "go", "list", "-C", module, "-m", "-f", "{{.Dir}}", kedaModule).Output()
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(dir, "crds"), os.DirFS(filepath.Join(strings.TrimSpace(string(source)), "config", "crd", "bases")))
	})
	return filepath.Join(dir, "keda"), filepath.Join(dir, "crds"), err
}
