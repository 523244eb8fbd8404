package cmd

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
)

// completionPatience is how long a Tab press may block the shell.
const completionPatience = 10 * time.Second

// candidates returns values for the word that is being typed.
type candidates func(command *cobra.Command, args []string, typed string) []string

// addCompletions goes by the names of flags, which mean the same on every verb.
func (s *session) addCompletions(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	completeFlag(root, "namespace", s.completeNamespaces)
	completeFlag(root, "context", s.completeContexts)
	for _, name := range []string{"kubeconfig", "certificate-authority", "client-certificate", "client-key"} {
		cobra.CheckErr(root.MarkPersistentFlagFilename(name))
	}
	values := map[string]candidates{
		"component":  s.completeComponents,
		"allow":      s.completeCodes,
		"change":     s.completeChanges,
		"autoscaler": oneOf(string(framework.HoldFloor), string(framework.HoldPin)),
		"sort-by":    oneOf(slices.Collect(maps.Keys(columnPaths))...),
		"dry-run":    oneOf("none", engine.DryRunClient, engine.DryRunServer),
		"fail-on": func(command *cobra.Command, args []string, typed string) []string {
			return append([]string{string(api.SeverityError), string(api.SeverityWarning)}, s.completeCodes(command, args, typed)...)
		},
	}
	for _, verb := range root.Commands() {
		flags := verb.Flags()
		for name, complete := range values {
			if flags.Lookup(name) != nil {
				completeFlag(verb, name, complete)
			}
		}
		if flags.Lookup("filename") != nil {
			cobra.CheckErr(verb.MarkFlagFilename("filename", "yaml", "yml", "json"))
		}
		if flags.Lookup("kustomize") != nil {
			cobra.CheckErr(verb.MarkFlagDirname("kustomize"))
		}
		if verb.Name() == "undo" {
			verb.ValidArgsFunction = matching(s.completeChanges)
		}
		// Every verb that takes targets takes their components.
		if flags.Lookup("component") != nil {
			verb.ValidArgsFunction = matching(s.completeTargets)
		}
	}
}

func completeFlag(command *cobra.Command, name string, complete candidates) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, matching(complete)))
}

func matching(complete candidates) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		matches := slices.DeleteFunc(complete(command, args, typed), func(word string) bool {
			// A component's name may be any text, and only a plain word may be put on a command line.
			return !strings.HasPrefix(word, typed) || framework.ShellCommand(word) != word || slices.Contains(args, word)
		})
		slices.Sort(matches)
		return slices.Compact(matches), cobra.ShellCompDirectiveNoFileComp
	}
}

func oneOf(values ...string) candidates {
	return func(*cobra.Command, []string, string) []string { return slices.Clone(values) }
}

// completeCodes completes the last code of a list.
func (s *session) completeCodes(_ *cobra.Command, _ []string, typed string) []string {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	var lists []string
	for _, rule := range plan.Rules(s.plugins) {
		if rule.Severity != api.SeverityInfo && !strings.Contains(","+earlier, ","+rule.Code+",") {
			lists = append(lists, earlier+rule.Code)
		}
	}
	return lists
}

func (s *session) completeContexts(*cobra.Command, []string, string) []string {
	kubeconfig, _ := s.config.ToRawKubeConfigLoader().RawConfig()
	return slices.Collect(maps.Keys(kubeconfig.Contexts))
}

func (s *session) completeNamespaces(command *cobra.Command, _ []string, _ string) []string {
	return s.lookUp(command, func(ctx context.Context, e *engine.Engine) []string { return e.Namespaces(ctx) })
}

// completeTargets follows the spelling that the user has begun: "deploy web", "deploy/web", or none yet.
func (s *session) completeTargets(command *cobra.Command, args []string, typed string) []string {
	word, _, hasSlash := strings.Cut(typed, "/")
	prefix := word + "/"
	switch {
	case len(args) > 0 && !strings.Contains(args[0], "/"):
		word, prefix = args[0], ""
	case !hasSlash:
		return s.completeSubjects(command, nil, func(target api.Target) string { return target.Display })
	}
	return s.lookUp(command, func(ctx context.Context, e *engine.Engine) []string {
		names := e.NamesOf(ctx, word, command.Name() == "explain")
		for i := range names {
			names[i] = prefix + names[i]
		}
		return names
	})
}

func (s *session) completeChanges(command *cobra.Command, _ []string, _ string) []string {
	return s.lookUp(command, func(ctx context.Context, e *engine.Engine) (names []string) {
		for _, report := range e.Changes(ctx, engine.Targets{Namespace: e.Settings.Namespace}, engine.ChangeFilter{}).Items {
			for _, change := range report.Changes {
				names = append(names, change.Name)
			}
		}
		return names
	})
}

func (s *session) completeComponents(command *cobra.Command, args []string, _ string) []string {
	return s.completeSubjects(command, args, func(target api.Target) string { return target.Component })
}

func (s *session) completeSubjects(command *cobra.Command, args []string, spell func(api.Target) string) []string {
	return s.lookUp(command, func(ctx context.Context, e *engine.Engine) []string {
		targets, err := new(targetFlags).targets(s, args)
		if err != nil {
			return nil
		}
		var words []string
		for _, target := range e.Identify(ctx, targets) {
			words = append(words, spell(target))
		}
		return words
	})
}

// lookUp asks the cluster. Nothing may be printed into a line that is being typed, so a failure only gives no candidates.
func (s *session) lookUp(command *cobra.Command, ask func(context.Context, *engine.Engine) []string) []string {
	s.ErrOut = io.Discard
	if s.setUpLogging() != nil {
		return nil
	}
	e, err := s.connect()
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(command.Context(), completionPatience)
	defer cancel()
	return ask(ctx, e)
}
