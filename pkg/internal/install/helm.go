package install

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// helmName is what follows --post-renderer: an executable for Helm 3, and a plugin for Helm 4.
const helmName = "styrmin"

// helmPlugin has a version of its own, since it only starts whichever release is on the PATH.
const helmPlugin = "# " + signature + `.
apiVersion: v1
type: postrenderer/v1
name: ` + helmName + `
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: ` + program + `
    args: [post-render]
`

// PostRenderer installs what the given helm program needs, and returns the file that it wrote.
// It never installs both forms: Helm 3 cannot load its plugins once one of Helm 4 is among them.
func PostRenderer(ctx context.Context, helm, binDir string) (string, error) {
	version, err := helmOutput(ctx, helm, "version", "--template={{.Version}}")
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(version, "v3.") {
		return Launcher{Name: helmName, Verb: "post-render"}.Install(binDir)
	}
	folders, err := helmOutput(ctx, helm, "env", "HELM_PLUGINS")
	if err != nil {
		return "", err
	}
	if folders == "" {
		return "", fmt.Errorf("%s env names no folder for plugins", helm)
	}
	path := filepath.Join(filepath.SplitList(folders)[0], helmName, "plugin.yaml")
	return path, write(path, helmPlugin, 0o644)
}

func helmOutput(ctx context.Context, helm string, args ...string) (string, error) {
	answer, err := exec.CommandContext(ctx, helm, args...).Output()
	if err != nil {
		return "", fmt.Errorf("cannot run %s %s: %w; name the program with --helm", helm, args[0], err)
	}
	return strings.TrimSpace(string(answer)), nil
}
