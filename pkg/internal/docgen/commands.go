package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/cmd"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins"
)

func rootCommand() *cobra.Command {
	root := cmd.New("dev", plugins.All(), genericiooptions.NewTestIOStreamsDiscard())
	// The real default is under the home folder of whoever runs this.
	root.PersistentFlags().Lookup("cache-dir").DefValue = "~/.kube/cache"
	return root
}

func commandsPage(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString(generatedNote + "# Commands\n\n| Verb | Job |\n|---|---|\n")
	for _, verb := range root.Commands() {
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s |\n", verb.Name(), verb.Short)
	}
	for _, verb := range root.Commands() {
		fmt.Fprintf(&page, "\n## %s\n\n```\n%s\n```\n\n%s\n", verb.Name(), verb.UseLine(), verb.Long)
		if verb.Name() == "options" {
			page.WriteString(flagTable(root.PersistentFlags()))
			continue
		}
		examples := strings.ReplaceAll("\n"+verb.Example, "\n  ", "\n")
		fmt.Fprintf(&page, "%s\n```sh%s\n```\n", flagTable(verb.LocalFlags()), examples)
	}
	return page.String()
}

func flagTable(flags *pflag.FlagSet) string {
	var table strings.Builder
	table.WriteString("\n| Flag | Default | Meaning |\n|---|---|---|\n")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		spelling := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			spelling = "-" + flag.Shorthand + ", " + spelling
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", spelling, defaultOf(flag), strings.ReplaceAll(usage, "|", `\|`))
	})
	return table.String()
}

func defaultOf(flag *pflag.Flag) string {
	switch flag.DefValue {
	case "", "false", "0", "0s", "[]":
		return ""
	default:
		return "`" + flag.DefValue + "`"
	}
}
