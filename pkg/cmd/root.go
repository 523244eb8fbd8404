// Package cmd is the command line of kubectl styrmin: flags, validation and wiring. No rule lives here.
package cmd

import (
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

const rootHelp = `Scale workloads, and know that the count holds.

kubectl styrmin says where a replica count comes from, predicts whether a new one
will hold and fit, writes it through the scale subresource, and proves that it
was reached or names the cause.

Styrmin is OpsMill's platform for deploying applications. The plugin follows its
rules for counts, and does not need it.`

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
		return s.fail(command, flagError(command, err))
	})
	s.addFlags(root)
	addVerbs(root, "Every day", newGet(s), newExplain(s), newScale(s), newChanges(s), newUndo(s))
	addVerbs(root, "Planning and pipelines", newCapacity(s), newCheck(s), newWait(s), newPostRender(s), newApply(s))
	addVerbs(root, "Setting up", newCompletion(s), newOptions(s), newVersion(s))
	s.addCompletions(root)
	return root
}
