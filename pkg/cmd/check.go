package cmd

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const checkHelp = `List the findings of a namespace, a cluster or manifests, and fail on them.

With -f it needs no cluster, names file and line, and cross-checks the documents.
In a folder it skips, and names, the files that are plainly no manifests.
It also lists overrides, pins and stops with their author and age.

Exit codes: 0 passed, 2 findings at or above --fail-on, 1 no document, a broken
one or a failed read.
--allow, or the annotation ` + engine.AllowAnnotation + ` on an object, lets codes pass.`

const checkExamples = `  # Audit every namespace
  kubectl styrmin check -A

  # Gate a chart in CI, with no cluster
  helm template ./chart | kubectl styrmin check -f - --fail-on=warning

  # Check a repository, but for its patches
  kubectl styrmin check -f . -R --skip='*.patch.yaml'

  # Also compare the manifests with the cluster
  kubectl styrmin check -f deploy/ -R --live`

type checkOptions struct {
	*session
	targetFlags
	allow  allowFlag
	files  fileFlags
	output *outputFlags
	live   bool
	failOn string
	skip   []string
}

func newCheck(s *session) *cobra.Command {
	o := &checkOptions{session: s, output: newOutputFlags()}
	command := &cobra.Command{
		Use:     "check [KIND/NAME... | KIND [NAME...] | -f FILE]",
		Short:   "Audit a namespace, a cluster or manifests",
		Long:    checkHelp,
		Example: checkExamples,
		RunE:    s.run(o.check),
	}
	o.addSelector(command)
	o.addAllNamespaces(command)
	o.addComponent(command)
	o.files.addFlags(command, "Manifests to check")
	o.files.addKustomize(command)
	o.allow.addFlag(command, "Codes of findings that do not fail the check")
	o.output.addFlags(command)
	o.addNamespaceSelector(command)
	command.Flags().StringSliceVar(&o.skip, "skip", nil, "Leave out the files and folders of -f whose path ends in a `GLOB`, such as '*.patch.yaml'")
	command.Flags().BoolVar(&o.live, "live", false, "Also compare the manifests with the cluster")
	command.Flags().StringVar(&o.failOn, "fail-on", string(api.SeverityError), "Least severity that fails the check: error or warning")
	return command
}

func (o *checkOptions) validate(args []string) error {
	switch {
	case o.failOn != string(api.SeverityError) && o.failOn != string(api.SeverityWarning):
		return fmt.Errorf("--fail-on must be error or warning, not %q", o.failOn)
	case o.live && !o.files.given():
		return errors.New("--live compares manifests with the cluster: give them with -f")
	case o.files.given() && (o.selector != "" || o.allNamespaces):
		return errors.New("-l and -A cannot be used with manifests")
	case len(o.skip) > 0 && len(o.files.Paths) == 0:
		return errors.New("--skip leaves out files of -f: give some")
	}
	for _, pattern := range o.skip {
		if _, err := path.Match(filepath.ToSlash(pattern), ""); err != nil {
			return fmt.Errorf("--skip=%q: %w", pattern, err)
		}
	}
	return errors.Join(o.files.validate(args), o.allow.validate(o.session), o.output.validate())
}

func (o *checkOptions) check(ctx context.Context, _ *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	if err = errors.Join(err, o.validate(args)); err != nil {
		return err
	}
	result, err := o.audit(ctx, targets)
	if err != nil {
		result = engine.Failure(ctx, engine.Targets{}, err)
	}
	if o.live || !o.files.given() {
		result = o.inContext(result)
	}
	if o.output.structured() {
		err = o.output.print(o.Out, result.ReplicaReportList, false)
	} else {
		err = render.Findings(o.Out, result.ReplicaReportList)
	}
	if err != nil {
		return err
	}
	o.printFailures(result)
	return exitFor(ctx, result.Outcome)
}

func (o *checkOptions) audit(ctx context.Context, targets engine.Targets) (result engine.Result, err error) {
	gate := engine.Gate{FailOn: api.Severity(o.failOn), Allow: o.allow.codes}
	e := o.offline()
	if o.live || !o.files.given() {
		if e, err = o.connect(); err != nil {
			return result, err
		}
	}
	if !o.files.given() {
		return e.Check(ctx, targets, gate), nil
	}
	o.files.Stdin = o.In
	input, err := manifest.Survey(ctx, o.files.Sources, o.skip)
	if err != nil {
		return result, err
	}
	return e.CheckInput(ctx, input, gate), nil
}
