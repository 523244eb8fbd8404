package cmd

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const checkHelp = `List the findings of a namespace, a cluster or manifests, and fail on them.

With -f it needs no cluster, names file and line, and cross-checks the documents.
In a folder it skips, and names, the files that are plainly no manifests. With --live
it also says what a deploy would do to each count, and whether the new pods fit.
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

  # Before a deploy: fail if it would drop pods or undo a change
  kubectl styrmin check -f deploy/ -R --live --fail-on=DEPLOY_DROPS_PODS,DEPLOY_UNDOES_CHANGE

  # Annotate a pull request on GitHub
  kubectl styrmin check -f . -R -o github`

const (
	formatSARIF  = "sarif"
	formatGitHub = "github"
)

type checkOptions struct {
	*session
	targetFlags
	allow  allowFlag
	files  fileFlags
	output *outputFlags
	live   bool
	failOn []string
	skip   []string
}

func newCheck(s *session) *cobra.Command {
	o := &checkOptions{session: s, output: newOutputFlags(formatSARIF, formatGitHub)}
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
	command.Flags().StringSliceVar(&o.failOn, "fail-on", []string{string(api.SeverityError)},
		"What fails the check: the least severity, error or warning, and the codes of further findings")
	return command
}

func (o *checkOptions) validate(args []string) error {
	switch {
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

func (o *checkOptions) gate() (gate engine.Gate, err error) {
	gate.FailOn, gate.Allow = api.SeverityError, o.allow.codes
	if len(o.failOn) == 0 {
		o.failOn = []string{""}
	}
	for _, word := range o.failOn {
		switch code, known := o.findingCode(word); {
		case word == string(api.SeverityError), word == string(api.SeverityWarning):
			gate.FailOn = api.Severity(word)
		case known && strings.HasPrefix(code, "DEPLOY_") && !o.live:
			return gate, fmt.Errorf("--fail-on=%s needs -f and --live: only the cluster shows what a deploy would do", code)
		case known:
			gate.Codes = append(gate.Codes, code)
		default:
			return gate, fmt.Errorf("--fail-on must be error or warning, or a finding code, not %q%s", word, o.codeHint(word))
		}
	}
	return gate, nil
}

func (o *checkOptions) check(ctx context.Context, _ *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	err = errors.Join(err, o.validate(args))
	gate, gateErr := o.gate()
	if err = errors.Join(err, gateErr); err != nil {
		return err
	}
	result, err := o.audit(ctx, targets, gate)
	if err != nil {
		result = engine.Failure(ctx, engine.Targets{}, err)
	}
	if o.live || !o.files.given() {
		result = o.inContext(result)
	}
	run := render.CheckRun{List: result.ReplicaReportList, Rules: plan.Rules(o.plugins), Version: o.version}
	for _, fault := range result.Broken {
		finding := framework.RuleValidation.Raise("", "document %d: %s", fault.Document, fault.Problem)
		finding.File, finding.Line = fault.File, fault.Line
		run.Broken = append(run.Broken, finding)
	}
	switch {
	case o.output.format() == formatSARIF:
		err = render.SARIF(o.Out, run)
	case o.output.format() == formatGitHub:
		// The runner reads commands from stderr too, so a failure is an annotation and nothing else.
		return errors.Join(render.GitHub(o.Out, run), exitFor(ctx, result.Outcome))
	case o.output.structured():
		err = o.output.print(o.Out, result.ReplicaReportList, false)
	default:
		err = render.Findings(o.Out, result.ReplicaReportList)
	}
	if err != nil {
		return err
	}
	o.printFailures(result)
	return exitFor(ctx, result.Outcome)
}

func (o *checkOptions) audit(ctx context.Context, targets engine.Targets, gate engine.Gate) (result engine.Result, err error) {
	e := o.offline()
	if o.live || !o.files.given() {
		if e, err = o.connect(); err != nil {
			return result, err
		}
	}
	if !o.files.given() {
		return e.Check(ctx, targets, gate), nil
	}
	o.files.Stdin, o.files.Condense = o.In, e.Condenser(o.profileFolder() != "")
	restore := setGCPercent(parsingGCPercent)
	input, err := manifest.Survey(ctx, o.files.Sources, o.skip)
	restore()
	if err != nil {
		return result, err
	}
	return e.CheckInput(ctx, input, gate), nil
}
