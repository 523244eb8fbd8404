package cmd

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/install"
)

const completionHelp = `Print or install kubectl_complete-styrmin, the executable through which kubectl
completes this plugin's verbs, flags, targets, components and finding codes.

It works in every shell in which kubectl's own completion is set up.`

const completionExamples = `  # Put it beside the plugin
  kubectl styrmin completion --install

  # Or in a folder of your choice on the PATH
  kubectl styrmin completion --install --bin-dir ~/.local/bin`

func newCompletion(s *session) *cobra.Command {
	var flags launcherFlags
	command := &cobra.Command{
		Use:     "completion [--install]",
		Short:   "Set up shell completion through kubectl",
		Long:    completionHelp,
		Example: completionExamples,
		Args:    cobra.NoArgs,
		RunE: s.run(func(context.Context, *cobra.Command, []string) error {
			if flags.install {
				return s.installed(install.Completer.Install(flags.binDir))
			}
			err := flags.validate()
			if err == nil {
				_, err = io.WriteString(s.Out, install.Completer.Script())
			}
			return err
		}),
	}
	flags.addFlags(command, "Write the executable instead of printing it")
	return command
}
