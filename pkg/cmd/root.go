// Package cmd is the command line of kubectl styrmin: flags, validation and wiring. No rule lives here.
package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const rootHelp = `Scale workloads, and know that the count holds.

kubectl styrmin says where a replica count comes from, predicts whether a new one
will hold and fit, writes it through the scale subresource, and proves that it
was reached or names the cause.`

const rootExamples = `  # See every count in the namespace, with its source and forecast
  kubectl styrmin get

  # Find out why a workload runs the count that it does
  kubectl styrmin explain deploy/web

  # Check, write, wait and confirm
  kubectl styrmin scale deploy/web --replicas=5`

// New returns the root command. It prints its own errors. One that has a
// method `ExitCode() int` gives the process's exit code; for any other it is 1.
func New(version string, plugins []framework.Plugin, streams genericiooptions.IOStreams) *cobra.Command {
	s := newSession(releaseOf(version), plugins, streams)
	root := &cobra.Command{
		Use:          "kubectl-styrmin",
		Short:        "Scale workloads, and know that the count holds",
		Long:         rootHelp,
		Example:      rootExamples,
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl styrmin"},
		SilenceUsage: true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	root.SetUsageTemplate(usageTemplate)
	root.SetErrPrefix("error:")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return s.fail(command, fmt.Errorf("%w; see '%s --help'", err, command.CommandPath()))
	})
	s.addFlags(root)
	root.AddCommand(
		newGet(s),
		newExplain(s),
		newScale(s),
		newChanges(s),
		newUndo(s),
		newCheck(s),
		newCapacity(s),
		newWait(s),
		newApply(s),
		newPostRender(s),
		newCompletion(s),
		newOptions(s),
		newVersion(s),
	)
	s.addCompletions(root)
	return root
}
