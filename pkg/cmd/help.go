package cmd

import (
	"io"

	"github.com/spf13/cobra"
)

const helpColumns = 100

// usageTemplate leaves the connection flags to a page of their own, as kubectl does, since they would bury a verb's.
const usageTemplate = `Usage:
  {{if .HasParent}}{{.UseLine}}{{else}}{{.CommandPath}} VERB [flags]{{end}}
{{- if .HasAvailableSubCommands}}

Verbs:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}}  {{.Short}}{{end}}{{end}}
{{- end}}
{{- if .HasExample}}

Examples:
{{.Example}}
{{- end}}
{{- if .HasParent}}

Flags:
{{.LocalFlags.FlagUsagesWrapped 100 | trimTrailingWhitespaces}}

-n, --context and kubectl's other connection flags work too: see 'kubectl styrmin options'.
{{- else}}

See 'kubectl styrmin VERB --help' for a verb, and 'kubectl styrmin options' for the connection flags.
{{- end}}
`

func newOptions(s *session) *cobra.Command {
	return &cobra.Command{
		Use:     "options",
		Short:   "List the flags that every verb takes",
		Long:    "List the flags that every verb takes. Give them after the word styrmin: kubectl rejects flags before it.",
		Example: "  # How to name a context, a namespace or a user\n  kubectl styrmin options",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := io.WriteString(s.Out, command.InheritedFlags().FlagUsagesWrapped(helpColumns))
			return err
		},
	}
}
