package cmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpColumns = 80

// usageTemplate leaves the connection flags to a page of their own, as kubectl does, since they would bury a verb's.
const usageTemplate = `Usage:
  {{if .HasParent}}{{.UseLine}}{{else}}{{.CommandPath}} VERB [flags]{{end}}
{{- if .HasAvailableSubCommands}}

{{verbUsages .}}
{{- end}}
{{- if .HasExample}}

Examples:
{{.Example}}
{{- end}}
{{- if .HasParent}}

{{flagUsages .}}

For -n, --context and the other connection flags, see 'kubectl styrmin options'.
{{- else}}

See 'kubectl styrmin VERB --help' for a verb, and 'kubectl styrmin options' for
the connection flags.
{{- end}}
`

func init() {
	cobra.AddTemplateFunc("verbUsages", verbUsages)
	cobra.AddTemplateFunc("flagUsages", flagUsages)
}

// rankAnnotation holds a verb's place in its group. cobra's own switch for that would change the order of every command in the process.
const rankAnnotation = "rank"

// addVerbs adds verbs under a heading of the help, in this order.
func addVerbs(root *cobra.Command, heading string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading})
	for i, verb := range verbs {
		verb.GroupID, verb.Annotations = heading, map[string]string{rankAnnotation: strconv.Itoa(i)}
		root.AddCommand(verb)
	}
}

func verbUsages(root *cobra.Command) string {
	verbs := slices.SortedStableFunc(slices.Values(root.Commands()), func(a, b *cobra.Command) int {
		return cmp.Compare(a.Annotations[rankAnnotation], b.Annotations[rankAnnotation])
	})
	var sections []string
	// A program that embeds the plugin may add verbs that have no group.
	for _, group := range append(slices.Clone(root.Groups()), &cobra.Group{Title: "Other verbs"}) {
		var lines strings.Builder
		for _, verb := range verbs {
			if verb.GroupID == group.ID && verb.IsAvailableCommand() {
				fmt.Fprintf(&lines, "\n  %-*s  %s", verb.NamePadding(), verb.Name(), verb.Short)
			}
		}
		if lines.Len() > 0 {
			sections = append(sections, group.Title+":"+lines.String())
		}
	}
	return strings.Join(sections, "\n\n")
}

type flagGroup struct {
	heading string
	names   []string
}

// flagGroups holds the headings of the verbs that have too many flags for one list.
var flagGroups = map[string][]flagGroup{"scale": {
	{"The count", []string{"replicas", "by", "times", "clear", "stop", "start"}},
	{"The targets", []string{"all", "selector", "exclude", "component", "namespace-selector", "filename", "recursive", "kustomize"}},
	{"Making it last", []string{"hold", "autoscaler", "min", "max"}},
	{"Naming the change", []string{"change", "reason", "expires-in"}},
	{"Stopping a namespace", []string{"order", "cronjobs", "strict"}},
	{"Checks", []string{"dry-run", "allow", "limit", "current-replicas", "resource-version"}},
	{"The wait", []string{"wait", "timeout", "verify-for"}},
}}

func flagUsages(verb *cobra.Command) string {
	var sections, listed []string
	add := func(heading string, flags *pflag.FlagSet) {
		sections = append(sections, heading+":\n"+strings.TrimRight(flags.FlagUsagesWrapped(helpColumns), "\n "))
	}
	rest, heading := &pflag.FlagSet{SortFlags: true}, "Flags"
	for _, group := range flagGroups[verb.Name()] {
		flags := &pflag.FlagSet{}
		for _, name := range group.names {
			flags.AddFlag(verb.Flags().Lookup(name))
		}
		add(group.heading, flags)
		listed, heading = append(listed, group.names...), "Other flags"
	}
	verb.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(listed, flag.Name) {
			rest.AddFlag(flag)
		}
	})
	add(heading, rest)
	return strings.Join(sections, "\n\n")
}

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
