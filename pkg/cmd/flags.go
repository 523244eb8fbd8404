package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/spelling"
)

// targetFlags are the flags that pick targets. Each verb adds those that it has.
type targetFlags struct {
	selector          string
	allNamespaces     bool
	component         string
	namespaceSelector nonEmpty
}

func (f *targetFlags) addSelector(command *cobra.Command) {
	command.Flags().StringVarP(&f.selector, "selector", "l", "", "Label selector, such as app=web,tier!=cache")
}

func (f *targetFlags) addAllNamespaces(command *cobra.Command) {
	command.Flags().BoolVarP(&f.allNamespaces, "all-namespaces", "A", false, "Look in every namespace")
}

func (f *targetFlags) addNamespaceSelector(command *cobra.Command) {
	command.Flags().Var(&f.namespaceSelector, "namespace-selector", "Every namespace whose labels match `SELECTOR`, in place of -n")
	for _, other := range []string{"all-namespaces", "filename", "kustomize"} {
		if command.Flags().Lookup(other) != nil {
			command.MarkFlagsMutuallyExclusive("namespace-selector", other)
		}
	}
}

func (f *targetFlags) addComponent(command *cobra.Command) {
	command.Flags().StringVar(&f.component, "component", "", "One count of a target that has several, such as a node set of elasticsearch/NAME")
}

func (f *targetFlags) targets(s *session, args []string) (engine.Targets, error) {
	names, err := engine.ParseNames(args)
	if err != nil {
		return engine.Targets{}, err
	}
	namespace, _ := s.namespace()
	targets := engine.Targets{Names: names, Namespace: namespace, AllNamespaces: f.allNamespaces, Labels: f.selector, Component: f.component}
	if targets.NamespaceSelector = string(f.namespaceSelector); f.namespaceSelector != "" && *s.config.Namespace != "" {
		return targets, errors.New("give -n or --namespace-selector, not both")
	}
	return targets, targets.Validate()
}

// fileFlags are the flags that name manifests.
type fileFlags struct{ manifest.Sources }

func (f *fileFlags) addFlags(command *cobra.Command, usage string) {
	command.Flags().StringSliceVarP(&f.Paths, "filename", "f", nil, usage+": a file, a directory, a URL, or - for stdin")
	command.Flags().BoolVarP(&f.Recursive, "recursive", "R", false, "Read the directories of -f recursively")
}

func (f *fileFlags) addKustomize(command *cobra.Command) {
	command.Flags().StringVarP(&f.Kustomize, "kustomize", "k", "", "A kustomization directory, in place of -f")
}

func (f *fileFlags) given() bool { return len(f.Paths) > 0 || f.Kustomize != "" }

func (f *fileFlags) validate(args []string) error {
	switch {
	case f.Kustomize != "" && (len(f.Paths) > 0 || f.Recursive):
		return errors.New("-k cannot be used with -f or -R")
	case f.given() && len(args) > 0:
		return errors.New("give targets or manifests, not both")
	}
	return nil
}

// readInNamespace reads the manifests. It refuses, as kubectl does, a manifest that contradicts -n.
func (f *fileFlags) readInNamespace(ctx context.Context, s *session) ([]framework.Document, error) {
	f.Stdin = s.In
	documents, err := manifest.Read(ctx, f.Sources)
	return documents, cmp.Or(err, s.checkNamespaces(documents))
}

// surveyInNamespace is readInNamespace for what was deployed already. It passes over files that are plainly no manifests.
func (f *fileFlags) surveyInNamespace(ctx context.Context, s *session) ([]framework.Document, error) {
	f.Stdin = s.In
	input, err := manifest.Survey(ctx, f.Sources, nil)
	switch {
	case err != nil:
	case len(input.Broken) > 0:
		err = input.Broken[0]
	case len(input.Documents) == 0:
		err = errors.New("the manifests are empty")
	}
	return input.Documents, cmp.Or(err, s.checkNamespaces(input.Documents))
}

func (s *session) checkNamespaces(documents []framework.Document) error {
	namespace, explicit := s.namespace()
	for _, document := range documents {
		if own := document.Content.GetNamespace(); explicit && own != "" && own != namespace {
			return fmt.Errorf("%s:%d: the namespace %q does not match -n %s", document.File, document.Line("metadata", "namespace"), own, namespace)
		}
	}
	return nil
}

// allowFlag is --allow.
type allowFlag struct{ codes []string }

func (f *allowFlag) addFlag(command *cobra.Command, usage string) {
	command.Flags().StringSliceVar(&f.codes, "allow", nil, usage)
}

// validate refuses a misspelt code, which would otherwise allow nothing without a word.
func (f *allowFlag) validate(s *session) error {
	for i, code := range f.codes {
		var known bool
		if f.codes[i], known = s.findingCode(code); !known {
			return fmt.Errorf("--allow: %q is not a finding code%s", code, s.codeHint(code))
		}
	}
	return nil
}

func (s *session) findingCode(typed string) (code string, known bool) {
	code = strings.ToUpper(strings.TrimSpace(typed))
	return code, slices.ContainsFunc(plan.Rules(s.plugins), func(rule framework.Rule) bool { return rule.Code == code })
}

func (s *session) codeHint(typed string) string {
	var codes []string
	for _, rule := range plan.Rules(s.plugins) {
		codes = append(codes, rule.Code)
	}
	return spelling.Hint(typed, "", codes)
}

// flagError suggests the flag that a mistyped one was meant to be, or else points to the help.
func flagError(command *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				names = append(names, flag.Name)
			}
		})
		if hint := spelling.Hint(unknown.GetSpecifiedName(), "--", names); hint != "" {
			return fmt.Errorf("%w%s", err, hint)
		}
	}
	return fmt.Errorf("%w; see '%s --help'", err, command.CommandPath())
}

// firstError runs validations in order, and stops at the first that fails.
func firstError(validations ...func() error) error {
	for _, validate := range validations {
		if err := validate(); err != nil {
			return err
		}
	}
	return nil
}
