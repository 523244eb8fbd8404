package cmd

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const versionExamples = `  # The version of the plugin
  kubectl styrmin version

  # For a bug report
  kubectl styrmin version -o yaml`

type versionInfo struct {
	Version   string `json:"version"`
	GoVersion string `json:"goVersion"`
	Platform  string `json:"platform"`
}

func newVersion(s *session) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Long:    "Print the version of the plugin. It needs no cluster.",
		Example: versionExamples,
		Args:    cobra.NoArgs,
		RunE:    s.run(func(context.Context, *cobra.Command, []string) error { return s.printVersion(format) }),
	}
	command.Flags().StringVarP(&format, "output", "o", "", "Output format: json or yaml")
	completeFlag(command, "output", oneOf("json", "yaml"))
	return command
}

func (s *session) printVersion(format string) error {
	info := versionInfo{s.version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	switch format {
	case "":
		_, err := fmt.Fprintln(s.Out, "kubectl-styrmin", info.Version)
		return err
	case "json":
		return render.JSON(s.Out, info)
	case "yaml":
		text, err := yaml.Marshal(info)
		if err == nil {
			_, err = s.Out.Write(text)
		}
		return err
	default:
		return fmt.Errorf("--output must be json or yaml, not %q", format)
	}
}

// releaseOf falls back on the module's version for a build that was not stamped, such as one of `go install`.
func releaseOf(stamped string) string {
	if build, ok := debug.ReadBuildInfo(); ok && stamped == "dev" && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return stamped
}
